// What docs/limits.md says of the running VM. compiler_test.c has the limits of source text.
#include "tests/unit/api_support.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A sanitizer makes stack frames several times larger, and everything much slower.
#if defined(__SANITIZE_ADDRESS__) || !defined(NDEBUG)
enum { SMALL_STACK = 2 << 20, MANY = 20000, IS_OPTIMISED = false };
#else
enum { SMALL_STACK = 256 << 10, MANY = 1000000, IS_OPTIMISED = true };
#endif

// Runs it to its end, saved and restored after its first frame, and collected after that.
static void *run_large_script(void *script) {
  mt_bytes saved;
  run_script(script);
  expect_ok(mt_save(vm, nullptr, &saved));
  expect_ok(mt_restore(vm, saved.data, saved.size, nullptr, nullptr));
  mt_bytes_free(&saved);
  for (uint64_t cycles = mt_get_stats(vm).collections; mt_get_stats(vm).collections < cycles + 2;) {
    mt_array(vm, (mt_value[4096]){}, 4096);
    mt_end_loans(vm);
  }
  while (mt_task_count(vm) > 0) expect_ok(mt_step(vm));
  return nullptr;
}

static void expect_on_a_small_stack(const char *script, const char *log) {
  pthread_attr_t attributes;
  pthread_t thread;
  start_vm();
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, SMALL_STACK);
  cr_assert_eq(pthread_create(&thread, &attributes, run_large_script,
                              text_printf("let N = %d\n%s", MANY, script)),
               0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  expect_log(log);
}

// These are too large to run three times over.
#define LARGE_TEST(name)                                                      \
  static void name##_body();                                                  \
  API_TEST(limits, name) {                                                    \
    if (!host.config.unfused && !host.config.stress_collector) name##_body(); \
  }                                                                           \
  static void name##_body(void)

LARGE_TEST(data_may_be_nested_a_million_deep) {
  expect_on_a_small_stack(
      "struct Box { item }\n"
      "var deep = nil; var call = fn() => 0\n"
      "for i in 0..N { deep = i % 3 == 0 ? [deep] : i % 3 == 1 ? Box(deep) : [1: deep] }\n"
      "repeat N { let inner = call; call = fn() => inner }\n"
      "yield\n"
      "var depth = 0\n"
      "while type(call) == 'function' { call = call(); depth += 1 }\n"
      "print(len(str(deep)) > N * 5, depth - N)",
      "true 1\n");
}

LARGE_TEST(a_chain_of_a_million_tasks_is_cancelled) {
  expect_on_a_small_stack("var last = 0; var cleaned = 0\n"
                          "fn link(n) {\n"
                          "  defer { assert(n == last + 1); last = n; cleaned += 1 }\n"
                          "  if n > 1 { join spawn link(n - 1) } else { sleep INF }\n"
                          "}\n"
                          "let top = spawn link(N)\n"
                          "yield; pause(top); resume(top); cancel(top)\n"
                          "print(cleaned == N)",
                          "true\n");
}

LARGE_TEST(calls_nest_200000_deep_and_not_for_ever) {
  expect_on_a_small_stack(
      "fn down(n) { if n > 1 { return down(n - 1) + 1 }; yield; return 1 }\n"
      "print(down(199990)); down(600000)",
      "199990\nerror: stack overflow: calls are nested more than 200000 deep\n");
}

LARGE_TEST(natives_and_scripts_nest_64_deep) {
  expect_on_a_small_stack(
      "var depth = 0; fn again() { depth += 1; if depth < 64 { host_call(again) } }\n"
      "host_call(again); print(depth)",
      "64\n");
  start_vm();
  run_script("var depth = 0; fn again() { depth += 1; host_call(again) }; again()");
  cr_expect_not_null(strstr(take_log(), "called each other more than 64 deep"));
  expect_shown(global("depth"), "65");
}

LARGE_TEST(a_script_of_10_megabytes_loads_and_runs) {
  int count = MANY / 6;
  char *text = nullptr;
  size_t size = 0;
  FILE *out = open_memstream(&text, &size);
  fputs("var total = 0\n", out);
  for (int i = 0; i < count; i++)
    fprintf(out, "fn step%d(x) { return x + %d %% 2 }; total = step%d(total)\n", i, i, i);
  fputs("print(total)", out);
  fclose(out);
  cr_expect(size > 10000000 || !IS_OPTIMISED);
  expect_on_a_small_stack(text, text_printf("%d\n", count / 2));
  free(text);
}

API_TEST(limits, the_budget_allows_just_that_much_work) {
  // The top level's turn costs 1, and each turn of a short loop 1.
  host.config.budget = 1000;
  start_vm();
  run_script("repeat 999 { }; yield; repeat 1000 { }");
  expect_log("");
  step_frames(1);
  expect_log("error: the frame's budget of 1000 is spent: is there a loop with no `yield`?\n");
}

API_TEST(limits, long_code_costs_more_than_short) {
  const char *body = "";
  for (int i = 0; i < 640; i++) body = text_printf("%sx += 1\n", body);
  host.config.budget = 1000;
  start_vm();
  run_script(text_printf("fn f(x) { %s }; fn g(x) { repeat 100 { %s } }\n"
                         "spawn { repeat 100 { f(0) } }; yield; spawn g(0)",
                         body, body));
  step_frames(2);
  cr_expect_eq(count_matches(take_log(), "budget"), 2);
}

static mt_value ignore_failure(mt_vm *caller, const mt_value *args, void *) {
  mt_call(caller, args[0], nullptr, 0);
  return mt_nil();
}

API_TEST(limits, a_native_cannot_hide_a_runaway) {
  host.config.budget = 10000;
  start_vm();
  define_native("attempt", "function", ignore_failure);
  run_script("extern fn attempt(f); loop { attempt(fn() { loop { } }) }");
  cr_expect_eq(mt_task_status(vm, mt_main_task(vm)), MT_FAILED);
  cr_expect_lt(count_matches(take_log(), "budget"), 20);
}

LARGE_TEST(collecting_at_the_cap_is_paid_for_from_the_budget) {
  host.config.memory_limit = 4 << 20;
  host.config.budget = 20000000;
  start_vm();
  // Each array leaves no room for the next.
  run_script("var list = nil; repeat 60000 { list = [list] }\n"
             "loop { array(150000, 0) }");
  cr_expect_not_null(strstr(take_log(), "budget"));
  cr_expect_lt(mt_get_stats(vm).collections, 150);
  cr_expect_leq(host.most_held, host.config.memory_limit);
}

API_TEST(limits, the_clock_runs_for_63_billion_frames) {
  run_script("spawn { sleep 62999999990 frames; print(frame()) }; sleep 63000000001 frames");
  while (mt_idle_frames(vm) != MT_FOREVER) {
    expect_ok(mt_skip(vm, mt_idle_frames(vm)));
    expect_ok(mt_step(vm));
  }
  expect_log("62999999990\n");
  step_frames(9);
  expect_result(mt_step(vm), MT_ERROR_VALUE);
  expect_last_error("the clock has run out");
}

API_TEST(limits, frame_rates_are_from_1_to_10000) {
  static const double rates[] = {0.99, 1, 10000, 10001};
  for (int i = 0; i < 4; i++) {
    mt_config config = host.config;
    config.frame_rate = rates[i];
    mt_vm *made = mt_new(&config);
    cr_expect_eq(made != nullptr, i == 1 || i == 2);
    mt_free(made);
  }
}

API_TEST(limits, natives_take_32_arguments_and_fixed_100_digits) {
  const char *types = "";
  for (int i = 0; i < MT_MAX_PARAMETERS; i++) types = text_printf("%s any", types);
  expect_ok(mt_define_function(vm, "wide", types, ignore_failure, nullptr));
  expect_result(
      mt_define_function(vm, "wider", text_printf("%s any", types), ignore_failure, nullptr),
      MT_ERROR_VALUE);
  run_script("print(len(fixed(1, 100))); fixed(1, 101)");
  cr_expect_not_null(strstr(take_log(), "102\nerror: "));
}

// ---- Runaways, under the default settings

typedef struct {
  char script[120];
  bool runs_out_of_memory;
} Runaway;

ParameterizedTestParameters(limits, runaways) {
  static Runaway runaways[] = {
      {"loop { }", false},
      {"defer { loop { } }", false},
      {"loop { join spawn { } }", false},
      {"var a = [1]; repeat 100 { a = [a, a] }; print(a)", false},
      {"loop { let s = str(random()) }", false},
      {"var x = 1e300; loop { let y = x % 1e-300 }", false},
      {"loop { let m = [1: 2, 3: 4] }", false},
      {"fn f() { spawn f(); spawn f(); join }; f()", true},
      {"var s = 'x'; loop { s += s }", true},
      {"array(1e15, 0)", true},
      {"let m = [:]; for i in 0..INF { m[i * 4294967296] = i }", true},
  };
  return cr_make_param_array(Runaway, runaways, sizeof runaways / sizeof *runaways);
}

ParameterizedTest(Runaway *runaway, limits, runaways) {
  put_file("a.mt", runaway->script);
  Outcome outcome =
      shell(IS_OPTIMISED ? "mtvm --fast a.mt" : "mtvm --fast --budget 2000000 --memory 4M a.mt");
  expect_outcome(outcome, 1, "");
  cr_expect_not_null(strstr(outcome.err, runaway->runs_out_of_memory ? "--memory" : "--budget"),
                     "%s: %s", runaway->script, outcome.err);
  cr_expect_lt(strlen(outcome.err), 1000);
}
