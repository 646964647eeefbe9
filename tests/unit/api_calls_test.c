// The host calls scripts and controls tasks; scripts call natives; and each calls the other back.
#include "tests/unit/api_support.h"

API_TEST(api_calls, arguments_defaults_and_results) {
  run_script("fn f(a, b = [a]) { return [a, b] }; let most = max; let order = sort\n"
             "fn less(a, b) { return a > b }");
  mt_value args[] = {mt_number(1), mt_number(3), mt_number(2)}, array = mt_array(vm, args, 3);
  expect_shown(mt_call(vm, global("f"), args, 1), "[1, [1]]");
  expect_shown(mt_call(vm, global("f"), args, 2), "[1, 3]");
  expect_shown(mt_call(vm, global("most"), args, 3), "3");
  expect_ok(mt_check(mt_call(vm, global("order"), (mt_value[]){array, global("less")}, 2)));
  expect_shown(array, "[3, 2, 1]");
  int bad_counts[] = {-1, 0, 3, 1000};
  for (int i = 0; i < 4; i++) {
    expect_error_value(mt_call(vm, global("f"), args, bad_counts[i]), MT_ERROR_VALUE);
    expect_error_value(mt_spawn(vm, global("f"), args, bad_counts[i], mt_nil()), MT_ERROR_VALUE);
  }
  expect_error_value(mt_call(vm, global("f"), nullptr, 1), MT_ERROR_VALUE);
  expect_error_value(mt_call(vm, array, nullptr, 0), MT_ERROR_VALUE);
}

API_TEST(api_calls, a_call_that_fails_cleans_up_and_leaves_the_vm_usable) {
  host.config.budget = 100000;
  start_vm();
  run_script("fn bad() { defer { print('clean') }; error('boom') }\n"
             "fn spin() { loop {} }; fn quit() { cancel(current()) }\n"
             "fn deep(n = 5000) { return n == 0 ? 0 : 1 + deep(n - 1) }");
  expect_error_value(call_global("bad"), MT_ERROR_SCRIPT);
  expect_last_error("boom");
  expect_log("error: boom\nclean\n");
  expect_error_value(call_global("spin"), MT_ERROR_SCRIPT);
  expect_log("error: the frame's budget of 100000 is spent: is there a loop with no `yield`?\n");
  expect_error_value(call_global("quit"), MT_ERROR_SCRIPT);
  expect_last_error("the call was cancelled");
  expect_shown(call_global("deep"), "5000");
}

API_TEST(api_calls, a_call_cannot_pause) {
  const char *pauses[] = {"yield",         "yield 1",        "sleep 1",       "sleep 1 frames",
                          "wait signal()", "wait queue()",   "join spawn {}", "race(spawn {})",
                          "park()",        "join [spawn {}]"};
  for (size_t i = 0; i < sizeof pauses / sizeof *pauses; i++) {
    start_vm();
    run_script(text_printf("fn f() { %s }; fn g() { return 1 }", pauses[i]));
    expect_error_value(call_global("f"), MT_ERROR_SCRIPT);
    const char *log = take_log();
    cr_expect(strstr(log, "cannot pause"), "%s: %s", pauses[i], log);
    step_frames(2);
    expect_shown(call_global("g"), "1");
    cr_expect_eq(mt_task_count(vm), 0);
  }
}

API_TEST(api_calls, what_a_call_spawns_belongs_to_the_natives_task_or_the_root) {
  run_script("fn child() { defer { print('end') }; print('start', frame()); sleep INF }\n"
             "fn f() { spawn child() }\n"
             "let t = spawn { host_call(fn() => host_call(f)); print('back'); sleep INF }");
  expect_log("back\nstart 0\n");
  expect_ok(mt_cancel(vm, global("t")));
  expect_log("end\n");
  expect_ok(mt_check(call_global("f")));
  expect_log("");
  step_frames(2);
  expect_log("start 1\n");
  expect_ok(mt_cancel(vm, mt_root_task(vm)));
  expect_log("end\n");
}

API_TEST(api_calls, recursion_through_natives_has_a_limit) {
  run_script("var depth = 0; fn f() { depth += 1; host_call(f) }; spawn f(); yield; print(depth)");
  cr_expect(strstr(take_log(), "error: natives and scripts have called each other more than 64"));
  step_frames(1);
  expect_log("65\n");
}

API_TEST(api_calls, a_loop_of_calls_from_natives_runs_out_of_budget) {
  host.config.budget = 5000;
  start_vm();
  run_script("spawn { loop { host_call(fn() => 1) } }; spawn { print('next') }");
  const char *log = take_log();
  cr_expect(strstr(log, "budget of 5000") && strstr(log, "next\n"), "%s", log);
}

API_TEST(api_calls, spawn_pause_resume_cancel_and_status) {
  load_script(
      "fn count(n) { defer { print('end', n) }; for i in 0..n { yield [i] }; return 'ok' }");
  mt_value three = mt_number(3), nine = mt_number(9);
  mt_value parent = mt_keep(vm, mt_spawn(vm, global("count"), &three, 1, mt_nil()));
  mt_value child = mt_keep(vm, mt_spawn(vm, global("count"), &nine, 1, parent));
  cr_expect(mt_task_count(vm) == 3 && mt_is_nil(mt_task_value(vm, parent)));
  step_frames(2);
  expect_ok(mt_pause(vm, parent));
  step_frames(5);
  cr_expect_eq(mt_task_status(vm, child), MT_PAUSED);
  expect_shown(mt_task_value(vm, child), "[1]");
  expect_ok(mt_resume(vm, parent));
  cr_expect_eq(mt_task_status(vm, child), MT_RUNNING);
  step_frames(2);
  expect_log("end 9\nend 3\n");
  expect_shown(mt_task_value(vm, parent), "ok");
  cr_expect(mt_task_status(vm, parent) == MT_DONE && mt_task_status(vm, child) == MT_CANCELLED);
  cr_expect_eq(mt_task_status(vm, mt_spawn(vm, global("count"), &nine, 1, parent)), MT_CANCELLED);
  mt_value bad = mt_keep(vm, mt_spawn(vm, global("count"), &parent, 1, mt_root_task(vm)));
  step_frames(1);
  cr_expect(mt_task_status(vm, bad) == MT_FAILED && strstr(take_log(), "error: "));

  expect_ok(mt_cancel(vm, parent));
  cr_expect_eq(mt_task_status(vm, three), MT_NOT_A_TASK);
  expect_result(mt_cancel(vm, three), MT_ERROR_VALUE);
  expect_result(mt_pause(vm, three), MT_ERROR_VALUE);
  expect_error_value(mt_spawn(vm, global("count"), &three, 1, three), MT_ERROR_VALUE);
  expect_error_value(mt_current_task(vm), MT_ERROR_STATE);
}

API_TEST(api_calls, a_host_loops_until_the_main_task_yields_true) {
  expect_error_value(mt_main_task(vm), MT_ERROR_STATE);
  load_script("repeat 4 { yield false }; yield true; sleep INF");
  for (int i = 0; i < 99 && !mt_to_bool(mt_task_value(vm, mt_main_task(vm))); i++) step_frames(1);
  cr_expect_eq(mt_get_stats(vm).frames, 5);
}

API_TEST(api_calls, signals_and_queues) {
  run_script("fn take(from) { loop { print(wait from) } }");
  mt_value signal = mt_keep(vm, mt_signal(vm)), queue = mt_keep(vm, mt_queue(vm));
  mt_spawn(vm, global("take"), &signal, 1, mt_nil());
  mt_spawn(vm, global("take"), &queue, 1, mt_nil());
  for (int i = 0; i < 4; i++) {
    expect_ok(mt_emit(vm, signal, mt_string(vm, text_printf("s%d", i))));
    expect_ok(mt_emit(vm, queue, mt_string(vm, text_printf("q%d", i))));
    step_frames(i % 2);
  }
  expect_log("q0\nq1\ns2\nq2\nq3\n");
  expect_result(mt_emit(vm, mt_map(vm), mt_nil()), MT_ERROR_VALUE);
}

// ---- Natives

static mt_value first_argument(mt_vm *, const mt_value *args, void *) { return args[0]; }

API_TEST(api_natives, arguments_are_checked) {
  static const char *const cases[][4] = {
      {"number", "0.5", "'1'", "a number as argument 1, not the string \"1\""},
      {"int", "-2147483648", "2147483648",
       "a whole number as argument 1, not the number 2147483648"},
      {"int", "7", "0.5", "a whole number as argument 1, not the number 0.5"},
      {"int?", "nil", "true", "a whole number or nil as argument 1, not the bool true"},
      {"bool", "false", "nil", "a bool as argument 1, not nil"},
      {"string", "'s'", "1", "a string as argument 1, not the number 1"},
      {"array", "[]", "[:]", "an array as argument 1, not a map"},
      {"map", "[:]", "[]", "a map as argument 1, not an array"},
      {"function", "abs", "root()", "a function as argument 1, not a task"},
      {"task", "root()", "signal()", "a task as argument 1, not a signal"},
      {"signal", "signal()", "queue()", "a signal as argument 1, not a queue"},
      {"queue", "queue()", "ship(1)", "a queue as argument 1, not a Ship"},
      {"Ship?", "ship(1)", "P(1)", "a Ship or nil as argument 1, not a P"}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    start_vm();
    define_native("f", text_printf("%s, any", cases[i][0]), first_argument);
    run_script(text_printf("extern fn f(a, b = 1); struct P { x }; let good = %s\n"
                           "print(f(good) == good, join spawn f(good, [])); f(%s)",
                           cases[i][1], cases[i][2]));
    const char *log = take_log(), *error = strstr(log, "error: ");
    cr_assert(error && strncmp(log, "true ", 5) == 0, "%s", log);
    expect_text(error, text_printf("error: `f` needs %s\n", cases[i][3]));
  }
}

API_TEST(api_natives, bad_definitions_are_refused) {
  const char *many = "";
  for (int i = 0; i < MT_MAX_PARAMETERS; i++) many = text_printf("%s any,", many);
  define_native("most", many, first_argument);
  expect_result(mt_define_function(vm, "f", text_printf("%s any", many), first_argument, nullptr),
                MT_ERROR_VALUE);
  expect_result(mt_define_function(vm, "f", "Boat", first_argument, nullptr), MT_ERROR_VALUE);
  expect_result(mt_define_function(vm, "f", "", nullptr, nullptr), MT_ERROR_VALUE);
  expect_result(mt_define_function(vm, nullptr, "", first_argument, nullptr), MT_ERROR_VALUE);
  expect_result(mt_define_function(vm, "most", "", first_argument, nullptr), MT_ERROR_STATE);
}

static mt_value complain(mt_vm *caller, const mt_value *args, void *) {
  return mt_raise(caller, "100%% bad: %s", mt_to_string(caller, args[0], nullptr));
}

API_TEST(api_natives, raise_fails_only_the_calling_task) {
  define_native("complain", "string", complain);
  run_script("extern fn complain(s); let f = complain\n"
             "join spawn { defer { print('clean') }; f('%v'); print('no') }; print('on')");
  expect_log("error: 100% bad: %v\nclean\non\n");
}

API_TEST(api_natives, cancelling_its_own_task) {
  run_script("spawn { defer { print('self') }; spawn { defer { print('child') }; sleep 1 }; yield\n"
             "  host_cancel(current()); print('no') }; join; print('on')");
  step_frames(1);
  expect_log("child\ncancelled\nself\non\n");
}

API_TEST(api_natives, cancelling_an_ancestor_keeps_the_order_of_defer_blocks) {
  const char *ways[] = {"host_cancel(top)", "host_cancel(root())",
                        "host_call(fn() => host_cancel(top))"};
  for (int i = 0; i < 3; i++) {
    start_vm();
    run_script(text_printf("fn idle(name) { defer { print(name) }; sleep INF }\n"
                           "let top = current(); defer { print('top') }; spawn idle('older')\n"
                           "spawn { defer { print('self') }; yield; %s; print('no') }\n"
                           "spawn idle('younger')",
                           ways[i]));
    step_frames(1);
    expect_log("younger\ncancelled\nself\nolder\ntop\n");
    cr_expect_eq(mt_task_count(vm), 0);
  }
}

API_TEST(api_natives, a_called_function_cancels_the_natives_task) {
  run_script("let top = current(); defer { print('top') }\n"
             "host_call(fn() { defer { print('call') }; cancel(top) }); print('no')");
  expect_log("call\ntop\n");
}

API_TEST(api_natives, pausing_its_own_task_or_an_ancestor) {
  run_script(
      "let top = current()\n"
      "let t = spawn { print(host_pause(current()), frame()); print(host_pause(top), frame()) }");
  step_frames(2);
  expect_ok(mt_resume(vm, global("t")));
  step_frames(2);
  expect_log("thawed 3\n");
  expect_ok(mt_resume(vm, global("top")));
  step_frames(1);
  expect_log("thawed 5\n");
}

static mt_value spawn_here(mt_vm *caller, const mt_value *args, void *) {
  return mt_spawn(caller, args[0], nullptr, 0, mt_current_task(caller));
}

API_TEST(api_natives, spawning_under_the_current_task) {
  define_native("start", "function", spawn_here);
  run_script("extern fn start(f); print(join start(fn() => frame()))\n"
             "fn f() { return start(fn() { print('child') }) }");
  expect_log("0\n");
  expect_ok(mt_check(call_global("f")));
  step_frames(1);
  expect_log("child\n");
}

// ---- Parking

API_TEST(api_parking, a_task_waits_until_it_is_woken) {
  run_script("loop { print(park(), frame()) }");
  step_frames(2);
  cr_expect_eq(mt_idle_frames(vm), MT_FOREVER);
  mt_ticket first = host.ticket;
  expect_ok(mt_wake(vm, first, mt_string(vm, "loaded")));
  expect_result(mt_wake(vm, first, mt_nil()), MT_ERROR_NOT_FOUND);
  expect_result(mt_wake(vm, 0, mt_nil()), MT_ERROR_NOT_FOUND);
  cr_expect_eq(mt_idle_frames(vm), 0);
  step_frames(1);
  expect_log("loaded 3\n");
  cr_expect_neq(host.ticket, first);

  expect_ok(mt_pause(vm, mt_main_task(vm)));
  expect_ok(mt_wake(vm, host.ticket, mt_map(vm)));
  step_frames(3);
  expect_ok(mt_resume(vm, mt_main_task(vm)));
  step_frames(1);
  expect_log("[:] 7\n");
  cr_expect_eq(mt_park(vm), 0);
}

// As when an asset is already in the cache.
static mt_value wake_at_once(mt_vm *caller, const mt_value *args, void *) {
  double number = mt_to_number(args[0]);
  mt_ticket ticket = mt_park(caller);
  cr_expect(ticket != 0 && mt_park(caller) == 0);
  if (number == 3) expect_ok(mt_pause(caller, mt_current_task(caller)));
  expect_ok(mt_wake(caller, ticket, mt_string(caller, text_printf("got %g", number))));
  cr_expect_eq(mt_park(caller), 0);
  expect_ok(mt_check(call_global("churn")));
  cr_expect_eq(mt_to_number(args[0]), number);
  expect_result(mt_wake(caller, ticket, mt_nil()), MT_ERROR_NOT_FOUND);
  return number == 4 ? mt_raise(caller, "late") : mt_nil();
}

API_TEST(api_parking, waking_before_the_native_returns) {
  define_native("load", "number", wake_at_once);
  run_script("extern fn load(n); fn churn() { repeat 20 { array(9, 0) } }\n"
             "spawn { print('younger') } in root(); print(load(1), load(2), frame())\n"
             "load(0); ship(1); print(load(3), frame()); load(4); print('no')");
  expect_log("got 1 got 2 0\nyounger\n");
  step_frames(1);
  expect_ok(mt_resume(vm, mt_main_task(vm)));
  step_frames(2);
  expect_log("got 3 2\nerror: late\n");
}

static mt_value park_twice(mt_vm *caller, const mt_value *, void *) {
  expect_ok(mt_wake(caller, mt_park(caller), mt_nil()));
  log_printf("%d\n", (int)mt_park(caller));
  return mt_nil();
}

API_TEST(api_parking, a_woken_task_cannot_be_parked_in_its_next_call) {
  define_native("twice", "", park_twice);
  run_script("extern fn twice(); twice(); twice(); print('on')");
  expect_log("0\n0\non\n");
}

static mt_value park_and_fail(mt_vm *caller, const mt_value *, void *) {
  mt_park(caller);
  return mt_raise(caller, "no such file");
}

API_TEST(api_parking, the_host_hears_of_a_task_that_ends_first) {
  define_native("fail", "", park_and_fail);
  run_script("extern fn fail(); let t = spawn { defer { print('clean') }; park() }\n"
             "race(spawn park(), spawn { yield }); spawn fail(); spawn park()");
  expect_ok(mt_cancel(vm, global("t")));
  expect_log("clean\nabandoned 1\n");
  expect_result(mt_wake(vm, 1, mt_nil()), MT_ERROR_NOT_FOUND);
  step_frames(1);
  expect_log("abandoned 2\nerror: no such file\nabandoned 3\n");
  expect_ok(mt_wake(vm, host.ticket, mt_nil()));
  expect_ok(mt_cancel(vm, mt_root_task(vm)));
  step_frames(1);
}

API_TEST(api_parking, a_defer_block_cannot_park) {
  run_script("defer { park() }");
  cr_expect(strstr(take_log(), "error: cannot park: ") && host.ticket == 0);
}

// ---- The other callbacks may call back too

static const char *const callback_cases[][3] = {
    {"print", "print('text', [1])", "text [1]\n"},
    {"error", "join spawn { error('boom') }", "error: boom\n"},
    {"error", "join spawn ship(0.5)",
     "error: `ship` needs a whole number as argument 1, not the number 0.5\n"},
    {"abandoned", "race(spawn park(), spawn {}); join spawn {}", "abandoned 1\n"},
    {"disown", "join spawn { host_own(current(), ship(1)) }", "disowned 1\n"}};

static void each_callback(void (*hook)(), const char *before, const char *after) {
  for (size_t i = 0; i < sizeof callback_cases / sizeof *callback_cases; i++) {
    start_vm();
    host.hook = callback_cases[i][0];
    host.on_hook = hook;
    run_script(text_printf("fn f() { print('inner', [2]); error('inner') }\n"
                           "fn g() { print('spawned') }; defer { print('end') }; %s; print('on')",
                           callback_cases[i][1]));
    expect_log(text_printf("%s%s%s", before, callback_cases[i][2], after));
    cr_expect_eq(mt_task_count(vm), 0);
  }
}

static void call_and_misuse() {
  cr_expect_eq(mt_park(vm), 0);
  expect_error_value(call_global("f"), MT_ERROR_SCRIPT);
  expect_shown(mt_array(vm, (mt_value[]){mt_number(3)}, 1), "[3]");
  expect_ok(mt_check(mt_spawn(vm, global("g"), nullptr, 0, mt_nil())));
  expect_result(mt_step(vm), MT_ERROR_STATE);
  expect_result(mt_skip(vm, 1), MT_ERROR_STATE);
  expect_result(mt_end_loans(vm), MT_ERROR_STATE);
  expect_result(try_script(""), MT_ERROR_STATE);
  mt_free(vm);
}

API_TEST(api_callbacks, may_call_and_spawn_but_not_step) {
  each_callback(call_and_misuse, "inner [2]\nerror: inner\n", "on\nend\nspawned\n");
}

static void cancel_everything() { expect_ok(mt_cancel(vm, mt_root_task(vm))); }

API_TEST(api_callbacks, may_cancel_every_task) {
  for (size_t i = 0; i < sizeof callback_cases / sizeof *callback_cases; i++) {
    start_vm();
    host.hook = callback_cases[i][0];
    host.on_hook = cancel_everything;
    run_script(text_printf("defer { print('end') }; %s; print('no')", callback_cases[i][1]));
    // The first three are made by a task, which the older main task must wait for.
    expect_log(text_printf(i < 3 ? "%send\n" : "end\n%s", callback_cases[i][2]));
    cr_expect_eq(mt_task_count(vm), 0);
  }
}

static void pause_main_task() { expect_ok(mt_pause(vm, mt_main_task(vm))); }

API_TEST(api_callbacks, may_pause_the_game) {
  for (size_t i = 0; i < sizeof callback_cases / sizeof *callback_cases; i++) {
    start_vm();
    host.hook = callback_cases[i][0];
    host.on_hook = pause_main_task;
    run_script(text_printf("%s; print('on')", callback_cases[i][1]));
    step_frames(1);
    expect_log(callback_cases[i][2]);
    expect_ok(mt_resume(vm, mt_main_task(vm)));
    step_frames(1);
    expect_log("on\n");
  }
}

API_TEST(api_callbacks, a_call_may_end_the_owner_of_an_object_that_has_a_bound_task) {
  run_script("let owner = spawn { host_own(current(), ship(1)); sleep 9 }\n"
             "spawn { bind(ship(1)); defer { print('unbound') }; sleep 9 }\n"
             "fn f() { cancel(owner); print('once'); return 7 }");
  expect_shown(call_global("f"), "7");
  expect_log("once\nunbound\ndisowned 1\n");
}

static void churn_and_fail() { expect_error_value(call_global("churn"), MT_ERROR_SCRIPT); }

API_TEST(api_callbacks, do_not_spoil_the_result_of_the_call_that_set_them_off) {
  run_script("let a = spawn park(); let b = spawn park()\n"
             "fn churn() { repeat 50 { copy([array(9, 0)]) }; error('other') }\n"
             "fn good() { cancel(a); return ['result'] }; fn bad() { cancel(b); error('mine') }");
  host.hook = "abandoned";
  host.on_hook = churn_and_fail;
  expect_shown(call_global("good"), "[\"result\"]");
  expect_log("error: other\nabandoned 1\n");
  host.hook = "abandoned";
  expect_error_value(call_global("bad"), MT_ERROR_SCRIPT);
  expect_last_error("mine");
  expect_log("error: mine\nerror: other\nabandoned 2\n");
}
