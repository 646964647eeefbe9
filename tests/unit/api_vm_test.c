// Making, loading and stepping a VM, and its independence of the host's surroundings.
#include "tests/unit/api_support.h"

#include <fenv.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#ifdef __SSE2__
#include <xmmintrin.h>
#endif

static mt_source source_of(const char *text) { return (mt_source){"test.mt", text, strlen(text)}; }

API_TEST(api_vm, config) {
  mt_config config = mt_default_config();
  cr_expect(config.memory_limit == 1 << 30 && config.budget == 500000000 && config.seed == 0 &&
            config.frame_rate == 60 && mt_user(vm) == &host);
  double bad_rates[] = {0, 0.5, 10001, NAN};
  for (int i = 0; i < 4; i++) {
    config.frame_rate = bad_rates[i];
    cr_expect_null(mt_new(&config));
  }
  cr_expect_null(mt_new(&(mt_config){.frame_rate = 60, .memory_limit = 100}));
  cr_expect_null(mt_new(&(mt_config){.frame_rate = 60, .arg_count = 1}));

  mt_vm *silent = mt_new(nullptr);
  mt_source source = source_of("print(1); error('unheard')");
  cr_expect(mt_load_source(silent, &source, nullptr) == MT_OK && mt_step(silent) == MT_OK);
  cr_expect_eq(mt_get_stats(silent).tasks_failed, 1);
  mt_free(silent);
  mt_free(nullptr);

  host.config.seed = 5;
  host.config.frame_rate = 4;
  host.config.args = (const char *[]){"a", "b"};
  host.config.arg_count = 2;
  start_vm();
  run_script("let first = random(); seed(5); print(first == random(), dt(), args())");
  expect_log("true 0.25 [\"a\", \"b\"]\n");
}

static void log_diagnostic(void *user, const mt_diagnostic *d) {
  log_printf("%s %s:%d:%d %.*s\n", (const char *)user, d->file, d->line, d->column,
             (int)d->span_size, d->line_text + d->span_start);
  cr_expect(d->is_error && *d->message && d->span_start + d->span_size <= d->line_size);
}

API_TEST(api_vm, compiling_and_loading) {
  mt_bytes code;
  mt_source bad = source_of("let é = 1\nprint(é, nope)"), good = source_of("print('hi')");
  mt_compile_options options = {.report = log_diagnostic, .user = "at"};
  expect_result(mt_compile(&bad, &options, &code), MT_ERROR_COMPILE);
  expect_result(mt_load_source(vm, &bad, &options), MT_ERROR_COMPILE);
  expect_log("at test.mt:2:10 nope\nat test.mt:2:10 nope\n");
  cr_expect(strstr(mt_last_error(vm), "test.mt:2:10: error: "));
  expect_result(mt_load_source(vm, nullptr, nullptr), MT_ERROR_VALUE);
  expect_last_error("the source, or its name or text, is NULL");
  expect_result(mt_compile(&(mt_source){nullptr, "", 0}, nullptr, &code), MT_ERROR_VALUE);
  expect_result(mt_compile(&(mt_source){"a.mt", nullptr, 1}, nullptr, &code), MT_ERROR_VALUE);

  expect_ok(mt_compile(&good, nullptr, &code));
  cr_expect(mt_is_bytecode(code.data, code.size) && !mt_is_bytecode(good.text, good.size));
  expect_result(mt_load(vm, good.text, good.size), MT_ERROR_FORMAT);
  expect_result(mt_load(vm, code.data, code.size - 1), MT_ERROR_FORMAT);
  expect_result(mt_load(vm, nullptr, 0), MT_ERROR_VALUE);
  step_frames(1);
  expect_ok(mt_load(vm, code.data, code.size));
  expect_result(mt_load(vm, code.data, code.size), MT_ERROR_STATE);
  mt_bytes_free(&code);
  expect_log("");
  step_frames(1);
  expect_log("hi\n");
}

static void log_places(void *, const mt_error *error) {
  for (int i = 0; i < error->call_count + error->spawn_count; i++) {
    bool is_call = i < error->call_count;
    mt_place at = is_call ? error->calls[i] : error->spawns[i - error->call_count];
    log_printf("%s %s %s:%d\n", is_call ? "in" : "from", at.function, at.file, at.line);
  }
}

API_TEST(api_vm, errors_are_structured) {
  host.config.error = log_places;
  start_vm();
  run_script("fn inner() { ship('one') }\n"
             "fn outer() { inner() }\n"
             "spawn {\n join spawn outer() }");
  expect_log("in inner test.mt:1\nin outer test.mt:2\n"
             "from spawn block test.mt:4\nfrom top level test.mt:3\n");
  call_global("inner");
  expect_log("in inner test.mt:1\n");

  start_vm();
  mt_source source = source_of("error('x')");
  expect_ok(mt_load_source(vm, &source, &(mt_compile_options){.strip = true}));
  step_frames(1);
  expect_log("in top level :0\n");
}

API_TEST(api_vm, varying_steps) {
  load_script("spawn { repeat 2 { sleep 1; print('woke', time()) } }\n"
              "repeat 5 { print(frame(), time(), dt()); yield }");
  double steps[] = {9, 0.5, 0, 0.75, 0.75};
  for (int i = 0; i < 5; i++) expect_ok(mt_step_by(vm, steps[i]));
  expect_log("0 0 9\n1 0.5 0.5\n2 0.5 0\n3 1.25 0.75\nwoke 1.25\n4 2 0.75\nwoke 2\n");
  double bad_steps[] = {-1, NAN, INFINITY, 1e300};
  for (int i = 0; i < 4; i++) expect_result(mt_step_by(vm, bad_steps[i]), MT_ERROR_VALUE);
  step_frames(1);
  cr_expect(mt_task_count(vm) == 0 && mt_get_stats(vm).frames == 6);
}

API_TEST(api_vm, idle_frames_can_be_skipped) {
  run_script("sleep 1; print(frame(), time())");
  cr_expect_eq(mt_idle_frames(vm), 59);
  expect_result(mt_skip(vm, 60), MT_ERROR_VALUE);
  expect_ok(mt_skip(vm, 59));
  step_frames(1);
  expect_log("60 1\n");
}

static void log_task(void *, const mt_task_info *task) {
  log_printf("%zu %d %s%s\n", task->depth, task->place.line, task->waiting,
             task->paused ? "!" : "");
  expect_error_value(call_global("f"), MT_ERROR_STATE);
  expect_result(mt_cancel(vm, mt_root_task(vm)), MT_ERROR_STATE);
  if (host.ships[1]) release_ship(1);
}

API_TEST(api_vm, listing_tasks) {
  run_script("fn f() {}; let t = spawn { spawn { park() }\n"
             " wait signal() }\n"
             "spawn { let s = bind(ship(1)); defer { print(s.hp) }; sleep INF }; sleep 1");
  expect_ok(mt_pause(vm, global("t")));
  expect_ok(mt_each_task(vm, log_task, nullptr));
  expect_log("0 3 time to pass\n1 2 a signal!\n2 1 the host!\n1 3 a sleep that never ends\n100\n");
  expect_result(mt_each_task(vm, nullptr, nullptr), MT_ERROR_VALUE);
  mt_stats stats = mt_get_stats(vm);
  cr_expect(stats.tasks_spawned == 4 && stats.peak_tasks == 4 && stats.work > 0);
}

static mt_value stop_now(mt_vm *caller, const mt_value *, void *) {
  mt_stop(caller);
  return mt_nil();
}

API_TEST(api_vm, a_stopped_frame_is_finished_by_the_next_step) {
  define_native("stop", "", stop_now);
  load_script(
      "extern fn stop(); fn spin() { stop(); loop {} }; fn f() { return 1 }\n"
      "spawn { print('child', frame()) }; stop(); repeat 200000 {}; print('main', frame())");
  mt_stop(vm);
  expect_result(mt_step(vm), MT_STOPPED);
  expect_result(mt_step(vm), MT_STOPPED);
  expect_shown(call_global("f"), "1");
  expect_log("");
  step_frames(1);
  expect_log("main 0\nchild 0\n");
  expect_error_value(call_global("spin"), MT_STOPPED);
  expect_log("error: the host asked to stop\n");
  step_frames(1);
}

static void log_wait(void *, const mt_task_info *task) {
  log_printf("%s: %s, %d\n", task->name, task->waiting, (int)task->frames_left);
}

API_TEST(api_vm, a_stopped_frame_tells_who_has_had_a_turn) {
  define_native("stop", "", stop_now);
  run_script("extern fn stop()\n"
             "fn early() { loop { yield } }\n"
             "fn stopper() { yield; stop(); repeat 200000 {} }\n"
             "fn late() { loop { yield } }\n"
             "fn sleeper() { sleep 1 / 60 }\n"
             "spawn early(); spawn stopper(); spawn late(); spawn sleeper()");
  expect_result(mt_step(vm), MT_STOPPED);
  expect_ok(mt_each_task(vm, log_wait, nullptr));
  expect_log("top level: its children, -1\n"
             "early: a later frame, 1\n"
             "stopper: the rest of its turn, -1\n"
             "late: its turn, -1\n"
             "sleeper: its turn, -1\n");
}

// ---- Memory

API_TEST(api_memory, the_cap_holds_for_scripts_and_for_the_host) {
  host.config.memory_limit = 900000;
  start_vm();
  run_script("spawn { let all = []; loop { push(all, array(500, 0)) } }; join; print('on')");
  expect_log("error: out of memory: the limit is 900000 bytes\non\n");
  const char *text = text_printf("%3000d", 1);
  mt_value string = mt_nil();
  for (int i = 0; i < 400 && mt_check(string) == MT_OK; i++) string = mt_string(vm, text);
  expect_error_value(string, MT_ERROR_MEMORY);
  for (int i = 0; i < 500; i++) {
    expect_ok(mt_end_loans(vm));
    cr_assert_eq(mt_length(vm, mt_string(vm, text)), 3000);
  }
  cr_expect_eq(mt_get_stats(vm).memory, host.held);
  cr_expect(mt_get_stats(vm).peak_memory <= 900000 && host.most_held <= 900000);
}

API_TEST(api_memory, free_runs_nothing_and_leaves_nothing) {
  run_script("defer { print('no') }; host_own(current(), bind(ship(1))); park()");
  expect_ok(mt_check(mt_keep(vm, mt_map(vm))));
}

// Every result is an answer or a want of memory, and `start_vm` checks for leaks.
API_TEST(api_memory, the_allocator_may_refuse_at_any_point) {
  mt_bytes code;
  mt_source source = source_of(
      "extern struct Ship { hp }; extern fn ship(id); extern fn park(); extern fn host_call(f)\n"
      "fn fly(s) { bind(s); defer { print(s.hp) }; print(host_call(fn() => array(900, s.hp))[0])\n"
      "  loop { print(len(park())) } }; fn big() { return array(2000, 0) }");
  expect_ok(mt_compile(&source, nullptr, &code));
  for (long allowed = 0; host.allocations >= host.refuse_from; allowed++) {
    host.refuse_from = 0;
    start_vm();
    take_log();
    host.refuse_from = host.allocations + allowed + 1;
    mt_result loaded = mt_load(vm, code.data, code.size);
    cr_assert(loaded == MT_OK || loaded == MT_ERROR_MEMORY);
    if (loaded != MT_OK) continue;
    mt_value ship = mt_keep(vm, make_ship(1));
    mt_result spawned = mt_check(mt_spawn(vm, global("fly"), &ship, 1, mt_nil()));
    cr_assert(spawned == MT_OK || spawned == MT_ERROR_MEMORY);
    step_frames(1);
    mt_wake(vm, host.ticket, call_global("big"));
    step_frames(1);
    mt_release(vm, "Ship", 1);
    cr_assert_eq(mt_task_count(vm), 0);
  }
  expect_log("100\n2000\n100\nabandoned 2\n");
  mt_bytes_free(&code);
}

// ---- The locale and the floating-point mode

static void round_up() { fesetround(FE_UPWARD); }
static void round_down() { fesetround(FE_DOWNWARD); }
static void round_to_zero() { fesetround(FE_TOWARDZERO); }
static void trap_everything() {
  feclearexcept(FE_ALL_EXCEPT);
  feenableexcept(FE_ALL_EXCEPT);
}
static void leave_alone() {}

static void flush_to_zero() {
#ifdef __SSE2__
  _mm_setcsr(_mm_getcsr() | 0x8040);
#endif
}

static unsigned float_mode() {
  unsigned mode = (unsigned)fegetround() ^ (unsigned)fegetexcept();
#ifdef __SSE2__
  mode |= (_mm_getcsr() & ~0x3fU) << 16;
#endif
  return mode;
}

static void (*disturb)();
static unsigned usual_mode;

static mt_value disturbing_native(mt_vm *caller, const mt_value *args, void *) {
  cr_expect_eq(float_mode(), usual_mode);
  disturb();
  return mt_call(caller, args[0], nullptr, 0);
}

static const char *disturbing_import(void *, mt_source *source, bool) {
  cr_expect_eq(float_mode(), usual_mode);
  disturb();
  *source = (mt_source){"third", "let it = 1 / 3 + 0.1", 20};
  return nullptr;
}

static void check_usual_mode(void *, const mt_task_info *) {
  cr_expect_eq(float_mode(), usual_mode);
  disturb();
}

// Everything that reads, writes or computes a number, as text.
static const char *numbers_under(void (*setting)()) {
  mt_source source = source_of(
      "import third; extern fn disturb(f); extern struct Ship { y }; extern fn ship(id)\n"
      "fn sums() { let n = num('0.1'); let s = ship(1); s.y = n; let tiny = 5e-324\n"
      "  return [n + 0.2, 1 / 3, -n / 3, third.it, tiny * 3, 1e-308 * n, n / 0, 0 / 0, s.y, sin(n),"
      "    sqrt(n), pow(n, n), fixed(2.675, 2), 1e308 / n, random(), time(), dt()] }\n"
      "spawn { defer { print(sums()) }; bind(ship(2)); sleep INF }\n"
      "defer { print(sums()) }; print(disturb(sums), sums()); sleep 0.1; print(sums()); sleep INF");
  usual_mode = float_mode();
  disturb = setting == trap_everything ? leave_alone : setting; // as the header asks
  host.config.frame_rate = 59.94;
  start_vm();
  make_ship(1), make_ship(2);
  setting();
  unsigned hosts_mode = float_mode();
  cr_expect_null(mt_new(&(mt_config){.frame_rate = NAN}));
  mt_free(mt_new(&host.config));
  expect_ok(mt_define_struct(vm, &(mt_struct){.name = "Late"}));
  define_native("disturb", "function", disturbing_native);
  expect_ok(mt_load_source(vm, &source, &(mt_compile_options){.import = disturbing_import}));
  step_frames(2);
  expect_ok(mt_step_by(vm, 0.07));
  expect_ok(mt_skip(vm, mt_idle_frames(vm)));
  step_frames(1);
  expect_ok(mt_each_task(vm, check_usual_mode, nullptr));
  log_printf("%s\n", shown(call_global("sums")));
  log_printf("%d\n", mt_equal(vm, mt_number(5e-324), mt_number(0)));
  mt_to_string(vm, mt_number(1.5e-320), nullptr);
  log_printf("%s\n", mt_last_error(vm));
  mt_cancel(vm, mt_number(0.1 + 0.2));
  log_printf("%s\n", mt_last_error(vm));
  expect_result(mt_wake(vm, UINT64_MAX - 1, mt_nil()), MT_ERROR_NOT_FOUND);
  expect_result(mt_release(vm, "Ship", UINT64_MAX - 1), MT_ERROR_NOT_FOUND);
  expect_last_error("there is no `Ship` with id 18446744073709551614");
  expect_ok(mt_drop(vm, mt_keep(vm, make_ship(3))));
  release_ship(2);
  expect_ok(mt_cancel(vm, mt_main_task(vm)));
  unsigned mode_left = float_mode();
  fesetenv(FE_DFL_ENV);
  cr_expect_eq(mode_left, hosts_mode);
  return take_log();
}

API_TEST(api_surroundings, no_floating_point_mode_changes_a_result) {
  const char *usual = numbers_under(leave_alone);
  cr_assert_eq(count_matches(usual, "[0.30000000000000004, 0.3333333333333333, "), 6, "%s", usual);
  void (*settings[])() = {round_up, round_down, round_to_zero, flush_to_zero, trap_everything};
  for (int i = 0; i < 5; i++) expect_text(numbers_under(settings[i]), usual);
}

API_TEST(api_surroundings, a_decimal_comma_changes_no_result) {
  const char *usual = numbers_under(leave_alone);
  put_file("comma.txt", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\n"
                        "END LC_NUMERIC\n");
  // It warns of the categories that are left out.
  setenv("LOCPATH", shell("localedef -c -i ./comma.txt ./comma; printf %s \"$PWD\"").out, 1);
  cr_assert_not_null(setlocale(LC_NUMERIC, "comma"));
  expect_text(text_printf("%.1f", 0.5), "0,5");
  expect_text(numbers_under(leave_alone), usual);
  setlocale(LC_NUMERIC, "C");
}
