// mt_evaluate: what an input sees, what it leaves, and what it costs.
#include "bytecode/disassemble.h"
#include "compiler/compiler.h"
#include "tests/unit/api_support.h"

static const char *supply_import(void *, mt_source *source, bool is_module) {
  static const char *const files[][2] = {
      {"boss.mt", "import 'util.mt'; var hp = 9; struct Arm { n; fn len() => self.n }"},
      {"util.mt", "print('util runs'); fn twice(x) => x * 2"},
      {"nosy.mt", "print(secret)"},
      {"audio", "let LOUD = 11"}};
  for (size_t i = 0; i < 4; i++) {
    if (strcmp(source->name, files[i][0]) != 0 || is_module != (i == 3)) continue;
    *source = (mt_source){source->name, files[i][1], strlen(files[i][1])};
    return nullptr;
  }
  return "no such file";
}

static void note_incomplete(void *user, const mt_diagnostic *diagnostic) {
  if (user) *(bool *)user = diagnostic->is_incomplete;
  if (!diagnostic->is_error) log_printf("warning: %s\n", diagnostic->message);
}

static const mt_compile_options importing = {.import = supply_import, .report = note_incomplete};

static mt_source text_source(const char *text) { return (mt_source){"in", text, strlen(text)}; }

static mt_value evaluate(const char *text) {
  mt_source source = text_source(text);
  return mt_evaluate(vm, &source, &importing);
}

#define expect_value(text, expected) expect_shown(evaluate(text), expected)
#define expect_done(text) expect_value(text, "nil")
#define expect_failure(text, result, part)                               \
  do {                                                                   \
    expect_error_value(evaluate(text), result);                          \
    cr_expect(strstr(mt_last_error(vm), part), "%s", mt_last_error(vm)); \
    take_log();                                                          \
  } while (0)

static void move_to_a_new_vm() {
  mt_bytes snapshot;
  expect_ok(mt_save(vm, nullptr, &snapshot));
  char *copy = text_printf("%*s", (int)snapshot.size, "");
  size_t size = snapshot.size;
  memcpy(copy, snapshot.data, size);
  mt_bytes_free(&snapshot);
  start_vm();
  expect_ok(mt_restore(vm, copy, size, nullptr, nullptr));
}

API_TEST(api_evaluate, gives_the_last_value) {
  expect_done("");
  expect_value("1 + 2", "3");
  expect_value("let a = [1]; push(a, 2); a;", "[1, 2]");
  expect_value("fn(x) => x", "<fn anonymous>");
  expect_value("defer { print('last') }\nlen(a) > 1 ? 'long' : 'short'", "long");
  expect_log("last\n");
  expect_value("if a { return 5 }; 6", "5");
  expect_done("a[0] = 3");
  expect_failure("if a { a }", MT_ERROR_COMPILE, "this value is not used");
  expect_error_value(mt_evaluate(vm, nullptr, nullptr), MT_ERROR_VALUE);
  cr_expect(mt_task_count(vm) == 0 && mt_task_status(vm, mt_main_task(vm)) == MT_DONE);
}

API_TEST(api_evaluate, keeps_and_replaces_definitions) {
  expect_done("var n = 1; let k = 2; fn f() => n + k; let held = f; let root_of = sqrt");
  expect_done("n += 10");
  expect_failure("k = 3", MT_ERROR_COMPILE, "it is a 'let'");
  expect_value("var k = k * 2; f()", "15");
  expect_value("k = 0; fn f(x = 7) => x; [held(), held == f, root_of == sqrt]", "[7, true, true]");
  expect_failure("f(1, 2)", MT_ERROR_SCRIPT, "takes at most 1 argument");
  expect_failure("let f = f", MT_ERROR_COMPILE, "before its declaration");
  expect_value("let f = 4; f", "4");
  expect_value("[f, held()]", "[4, 7]");
  expect_value("fn n() => 5; n()", "5");
  expect_shown(global("n"), "<fn n>");
  expect_failure("var n = error('no')", MT_ERROR_SCRIPT, "no");
  expect_failure("n", MT_ERROR_SCRIPT, "`n`");
  for (int i = 0; i < 2; i++)
    expect_value("let s = [1, 2]; sort(s, fn(a, b) => a > b); s", "[2, 1]");
  expect_done("fn abs(x) => 'mine'");
  expect_value("abs(1)", "mine");
}

API_TEST(api_evaluate, replaces_structs) {
  expect_done("struct P { x; fn get() => self.x }; let old = P(1)");
  expect_done("fn make() => P(2)");
  expect_value("old.get() + make().x", "3");
  expect_done("struct P { x, y = 5; fn get() => -self.x }");
  move_to_a_new_vm();
  expect_value("[old, make(), old.get(), make().y]", "[P(x: 1), P(x: 2, y: 5), -1, 5]");
}

API_TEST(api_evaluate, errors_lose_nothing) {
  expect_done("var a = 1; fn f() => 1");
  expect_failure("fn f() => 2; nope", MT_ERROR_COMPILE, "in:1:14: error: unknown name 'nope'");
  expect_failure("fn f() => 2; extern fn missing()", MT_ERROR_LINK, "missing");
  expect_failure("var b = 2; var a = error('no'); var c = 3", MT_ERROR_SCRIPT, "no");
  expect_failure("sleep 1", MT_ERROR_SCRIPT, "spawn a task");
  mt_stop(vm);
  expect_failure("loop {}", MT_STOPPED, "stop");
  expect_value("[a, b, f()]", "[1, 2, 1]");
  expect_value("c = 4; c", "4");
}

API_TEST(api_evaluate, tasks_live_on_and_call_new_code) {
  expect_done("fn word() => 'old'");
  expect_value("let t = spawn { loop { print(word()); yield } }; t", "<task>");
  step_frames(1);
  expect_done("fn word() => 'new'");
  move_to_a_new_vm();
  step_frames(1);
  expect_done("cancel(t)");
  expect_log("old\nnew\n");
  cr_expect_eq(mt_task_count(vm), 0);
}

API_TEST(api_evaluate, sees_a_program_and_its_modules_in_a_snapshot) {
  mt_source game = text_source("import 'boss.mt' as big; import audio; let secret = 3");
  expect_ok(mt_load_source(vm, &game, &importing));
  step_frames(1);
  expect_log("util runs\n");
  for (int i = 0; i < 2; i++) {
    move_to_a_new_vm();
    expect_value("big.hp = 20; big.Arm(big.hp).len() + audio.LOUD + secret", "34");
  }
  expect_failure("big.Arms", MT_ERROR_COMPILE, "did you mean 'Arm'");
  expect_failure("util.twice(1)", MT_ERROR_COMPILE, "unknown name 'util'");
  expect_failure("import 'nosy.mt'", MT_ERROR_COMPILE, "unknown name 'secret'");
  expect_done("import 'util.mt'; import 'boss.mt'; let big = 1");
  expect_value("util.twice(boss.hp) + big", "41");
  expect_done("import audio as secret");
  expect_value("secret.LOUD", "11");
}

API_TEST(api_evaluate, uses_externs) {
  run_script("");
  make_ship(1);
  expect_value("ship(1).hp = 7; ship(1).hp", "7");
  expect_done("extern fn ship(id); extern struct Ship { hp }");
  expect_value("ship(1).hp", "7");
}

API_TEST(api_evaluate, a_reload_follows) {
  mt_source game = text_source("struct P { x }; var hp = 1; fn f() => 1");
  expect_ok(mt_load_source(vm, &game, nullptr));
  step_frames(1);
  expect_failure("hp = 5; fn f() => 2; let extra = 1; var late = error('no')", MT_ERROR_SCRIPT,
                 "no");
  game = text_source("struct P { x, y }");
  expect_result(mt_reload_source(vm, &game, nullptr), MT_ERROR_LINK);
  game = text_source("struct P { x }; var hp = 1; fn f() => 3; var late = 8");
  expect_ok(mt_reload_source(vm, &game, nullptr));
  expect_value("[hp, f(), late]", "[5, 3, 8]");
  expect_failure("extra", MT_ERROR_COMPILE, "unknown name");
}

static void evaluate_within() { expect_error_value(evaluate("1"), MT_ERROR_STATE); }
static void stop_this_vm() { mt_stop(vm); }

API_TEST(api_evaluate, works_in_a_stopped_frame_but_not_in_a_callback) {
  host.hook = "print";
  host.on_hook = evaluate_within;
  expect_done("print(1)");
  expect_log("1\n");
  expect_done("var n = 0; let t = spawn { print(2); loop { n += 1 } }");
  host.hook = "print";
  host.on_hook = stop_this_vm;
  expect_result(mt_step(vm), MT_STOPPED);
  expect_value("cancel(t); n > 0", "true");
  expect_ok(mt_step(vm));
  expect_log("2\n");
}

Test(api_evaluate, tells_incomplete_from_wrong) {
  static const char *const incomplete[] = {
      "fn f() {", "[1,",          "1 +",     "f(", "if a",
      "/* a",     "struct P { x", "let x =", "a.", "loop { nope()"};
  static const char *const wrong[] = {"nope", "1 + )", "}", "'open", "f(1 2", "let 3"};
  vm = mt_new(nullptr);
  for (size_t i = 0; i < COUNT_OF(incomplete) + COUNT_OF(wrong); i++) {
    bool expected = i < COUNT_OF(incomplete), found = !expected;
    mt_source source = text_source(expected ? incomplete[i] : wrong[i - COUNT_OF(incomplete)]);
    mt_compile_options options = {.report = note_incomplete, .user = &found};
    expect_error_value(mt_evaluate(vm, &source, &options), MT_ERROR_COMPILE);
    cr_expect_eq(found, expected, "%s", source.text);
  }
  mt_free(vm);
}

API_TEST(api_evaluate, an_input_cannot_be_loaded_alone) {
  mt_source first = text_source("import audio; fn f() {}"), second = text_source("f()");
  mt_bytes program, input;
  expect_ok(mt_compile(&first, &importing, &program));
  expect_ok(mt_compile_input(&second, nullptr, (Text){program.data, program.size}, &input));
  expect_result(mt_load(vm, input.data, input.size), MT_ERROR_LINK);
  expect_ok(mt_load(vm, program.data, program.size));
  expect_result(mt_reload(vm, input.data, input.size), MT_ERROR_LINK);
  expect_last_error("it borrows `audio:LOUD` from a program that it does not follow");

  Memory memory = mt_memory_new((mt_allocator){}, 0);
  Buffer listing = {.memory = &memory};
  expect_ok(mt_disassemble((Text){input.data, input.size}, (SourceFinder){}, &listing).result);
  const char *text = mt_buffer_text(&listing).bytes;
  cr_expect(strstr(text, "fn @f = borrowed") && strstr(text, "import module audio as audio"), "%s",
            text);
  mt_buffer_free(&listing);
  mt_bytes_free(&program);
  mt_bytes_free(&input);
}

API_TEST(api_evaluate, earlier_inputs_cost_nothing) {
  size_t peaks[2], sizes[2];
  for (int round = 0; round < 2; round++) {
    for (int i = 0; i < (round == 0 ? 500 : 1500); i++) {
      expect_done("import audio; struct P { x }; fn f() => P(1); var v = f()");
      expect_value("v.x", "1");
      expect_ok(mt_end_loans(vm));
    }
    mt_bytes snapshot;
    expect_ok(mt_save(vm, nullptr, &snapshot));
    sizes[round] = snapshot.size;
    mt_bytes_free(&snapshot);
    peaks[round] = mt_get_stats(vm).peak_memory;
  }
  cr_expect_eq(sizes[0], sizes[1]);
  cr_expect_lt(peaks[1], peaks[0] * 3 / 2);
}

API_TEST(api_evaluate, survives_any_refused_allocation) {
  for (long allowed = 0;; allowed++) {
    host.refuse_from = 0;
    start_vm();
    expect_done("import 'boss.mt'; struct P { x }; var n = 1; fn f() => n");
    host.refuse_from = host.allocations + allowed + 1;
    mt_result result =
        mt_check(evaluate("import audio; fn g() => P(f()); let m = [g(), boss.hp]; m"));
    cr_assert(result == MT_OK || result == MT_ERROR_MEMORY || result == MT_ERROR_SCRIPT);
    long refused_from = host.refuse_from, allocations = host.allocations;
    host.refuse_from = 0;
    expect_value("f() + boss.hp", "10");
    take_log();
    if (allocations < refused_from) break;
  }
}
