// Looking inside a VM: calls, variables, events and samples.
#include "tests/unit/api_support.h"

#include <inttypes.h>

static void log_local(void *, const char *name, mt_value value) {
  log_printf(" %s=%s", name, mt_check(value) == MT_ERROR_EXPIRED ? "gone" : shown(value));
}

static bool log_call(void *user, const mt_place *call) {
  log_printf(" [%s:%d", call->function, call->line);
  expect_ok(mt_each_local(vm, log_local, nullptr));
  log_printf("]");
  return !user;
}

static void log_task(void *user, const mt_task_info *task) {
  log_printf("%s from %d", task->name, task->origin.line);
  expect_ok(mt_each_call(vm, log_call, user));
  log_printf("\n");
}

API_TEST(api_inspect, gives_calls_and_their_variables) {
  run_script("fn inner(list, spent) { var n = spent; let bump = fn() { n += 1 }; bump()\n"
             "  yield\n"
             "  print(list, n) }\n"
             "fn outer(word) { inner([1, 2], 5); let later = 1; print(word, later) }\n"
             "spawn outer(\"hi\")\n"
             "join");
  mt_spawn(vm, global("outer"), (mt_value[]){mt_nil()}, 1, mt_nil());
  expect_ok(mt_each_task(vm, log_task, nullptr));
  expect_log("top level from 0 [top level:6]\n"
             "outer from 5 [inner:2 list=[1, 2] spent=gone n=6 bump=gone] [outer:4 word=hi]\n"
             "outer from 0 [outer:4 word=nil]\n");
  expect_ok(mt_each_task(vm, log_task, "only the innermost"));
  cr_expect_eq(count_matches(take_log(), "word=hi"), 0);
  step_frames(1);
  expect_log("[1, 2] 6\nhi 1\n");
}

API_TEST(api_inspect, refuses_when_nothing_is_visited) {
  run_script("yield");
  expect_result(mt_each_call(vm, log_call, nullptr), MT_ERROR_STATE);
  expect_result(mt_each_local(vm, log_local, nullptr), MT_ERROR_STATE);
}

static mt_value log_stack(mt_vm *own, const mt_value *, void *) {
  expect_ok(mt_each_call(own, log_call, nullptr));
  return mt_nil();
}

API_TEST(api_inspect, gives_the_calls_of_the_running_task) {
  define_native("here", "", log_stack);
  run_script("extern fn here()\nfn f(x) { here(); return x }\nf(7)");
  expect_log(" [f:2 x=7] [top level:3]");
}

static void log_event(void *, const mt_event *event) {
  static const char *const kinds[] = {"spawn", "turn", "over", "done", "cancelled", "failed"};
  if (event->kind < MT_EVENT_COLLECT) log_printf("%s%" PRIu64 " ", kinds[event->kind], event->task);
}

API_TEST(api_inspect, traces_until_told_to_stop) {
  load_script("spawn { loop { yield } }; spawn { }; join");
  expect_ok(mt_trace(vm, log_event, nullptr));
  step_frames(2);
  expect_log("turn1 spawn2 spawn3 over1 turn2 over2 turn3 done3 over3 turn2 over2 ");
  expect_ok(mt_trace(vm, nullptr, nullptr));
  step_frames(1);
  expect_log("");
}

static bool log_function(void *, const mt_place *call) {
  log_printf(" %s", call->function);
  return true;
}

static void log_sample(void *, unsigned requests) {
  log_printf("%u", requests);
  expect_ok(mt_each_call(vm, log_function, nullptr));
  expect_error_value(call_global("idle"), MT_ERROR_STATE);
  log_printf("\n");
}

static mt_value tick(mt_vm *own, const mt_value *, void *) {
  mt_request_sample(own);
  return mt_nil();
}

// The sample must come before the function returns, calls or pauses.
API_TEST(api_inspect, samples_the_function_that_was_running) {
  host.config.sample = log_sample;
  start_vm();
  define_native("tick", "", tick);
  load_script("extern fn tick()\n"
              "fn idle() { }\n"
              "fn leaf() { tick() }\n"
              "fn caller() { tick(); idle() }\n"
              "fn pauser() { repeat 2 { tick(); yield } }\n"
              "leaf(); caller(); spawn pauser()\n"
              "fn racer() { let t = spawn { idle() }; tick(); race(t) }\n"
              "spawn racer()");
  mt_request_sample(vm);
  step_frames(1);
  expect_log("1 leaf top level\n1 caller top level\n1 pauser\n1 racer\n");
}
