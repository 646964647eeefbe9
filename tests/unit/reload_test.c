// The rules of hot reload, as docs/snapshots.md gives them.
#include "tests/unit/snapshot_support.h"

static const char *imported; // the text of any import

static const char *import_it(void *, mt_source *source, bool) {
  source->text = imported;
  source->size = strlen(imported);
  return nullptr;
}

static const mt_compile_options with_imports = {.import = import_it};

static void begin(const char *text) {
  mt_source source = {"game.mt", text, strlen(text)};
  cr_assert_eq(mt_load_source(vm, &source, &with_imports), MT_OK, "%s", mt_last_error(vm));
  step_frames(1);
}

static mt_result reload(const char *text) {
  return mt_reload_source(vm, &(mt_source){"game.mt", text, strlen(text)}, &with_imports);
}

// ---- Code

API_TEST(reload, new_calls_run_new_code_and_old_ones_finish) {
  const char *game = "fn say() { print('say %d') }\n"
                     "fn walk() { defer { print('end %d') }; yield; say() }\n"
                     "print('top'); spawn walk(); yield; spawn walk()";
  begin(text_printf(game, 1, 1));
  expect_ok(reload(text_printf(game, 2, 2)));
  step_frames(2);
  expect_log("top\nsay 2\nend 1\nsay 2\nend 2\n");
}

API_TEST(reload, a_held_function_is_the_new_one_but_a_closure_stays) {
  const char *game =
      "fn f() { return %d }; fn make() { return fn() => %d }; struct P { x = %d }\n"
      "var held = [f: f, 'closure': make(), 'struct': P]\n"
      "fn look() { return [held[f](), held['closure'](), make()(), held['struct']()] }";
  begin(text_printf(game, 1, 1, 1));
  mt_value kept = mt_keep(vm, global("f"));
  for (int version = 2; version < 4; version++) {
    expect_ok(reload(text_printf(game, version, version, version)));
    expect_shown(call_global("look"),
                 text_printf("[%d, 1, %d, P(x: %d)]", version, version, version));
    cr_expect_eq(mt_to_number(mt_call(vm, kept, nullptr, 0)), version);
    move_to_new_vm();
  }
}

API_TEST(reload, old_calls_meet_new_parameters) {
  begin("fn f(a) { }; loop { yield; f(1) }");
  expect_ok(reload("fn f(a, b = 2) { let c = [a, b]; let d = [c, c]; print(d) }"));
  step_frames(1);
  expect_log("[[1, 2], [1, 2]]\n");
  expect_ok(reload("fn f() { }"));
  step_frames(1);
  cr_expect(strstr(take_log(), "error: "));
}

API_TEST(reload, old_code_keeps_what_was_removed) {
  begin("var n = 0; fn f() { n += 1; return n }; struct P { x; fn get() { return self.x } }\n"
        "let p = P(7); loop { yield; print(f(), p.get()) }");
  expect_ok(reload("struct P { x }"));
  expect_error_value(global("f"), MT_ERROR_NOT_FOUND);
  step_frames(1);
  move_to_new_vm();
  step_frames(1);
  expect_log("1 7\n2 7\n");
}

API_TEST(reload, methods_change_come_and_go) {
  begin("struct P { x; fn a() { return 1 }; fn b() { } }; let p = P(5)");
  expect_ok(reload("struct P { x; fn a() { return 2 }; fn c() { return self.x } }; let p = P(0)"));
  for (int i = 0; i < 2; i++) {
    expect_shown(mt_call_method(vm, global("p"), "a", nullptr, 0), "2");
    expect_shown(mt_call_method(vm, global("p"), "c", nullptr, 0), "5");
    cr_expect_neq(mt_check(mt_call_method(vm, global("p"), "b", nullptr, 0)), MT_OK);
    move_to_new_vm();
  }
  take_log();
}

API_TEST(reload, a_name_may_change_its_kind) {
  begin("var a = 1; fn b() { return 2 }; loop { yield; print(a, b()) }");
  expect_ok(reload("fn a() { return 3 }; var b = 4; fn look() { print(a(), b) }"));
  move_to_new_vm();
  step_frames(1);
  call_global("look");
  expect_log("1 2\n3 4\n");
}

// ---- Variables

API_TEST(reload, variables_stay_and_constants_change) {
  const char *game = "import 'tuning.mt'\n"
                     "let A = %d; let B = A * 2 + tuning.C; let NAME = upper('v${max(A, 0)}')\n"
                     "let PICK = A > 1 ? 'big' : 'small'; let F = fn() => %d\n"
                     "var hp = A; let list = [A]; let then = frame(); let half = hp / 2\n"
                     "loop { yield; hp += 10; print(A, B, NAME, PICK, F(), hp, list, then, half) }";
  imported = "let C = 100";
  begin(text_printf(game, 1, 1));
  step_frames(1);
  imported = "let D = 100; let C = D * 2";
  expect_ok(reload(text_printf(game, 2, 2)));
  step_frames(1);
  expect_log("1 102 V1 small 1 11 [1] 0 0.5\n2 204 V2 big 2 21 [1] 0 0.5\n");
}

API_TEST(reload, a_constant_that_stops_being_one_is_initialised_once) {
  begin("let A = 1; let B = A + 1; let C = 3; var d = 4");
  move_to_new_vm();
  const char *game = "let A = [%d]; let B = A[0] + 1; var C = 0; let d = 0\n"
                     "fn look() { return [A, B, C, d] }";
  for (int i = 5; i < 7; i++) {
    expect_ok(reload(text_printf(game, i)));
    expect_shown(call_global("look"), "[[5], 6, 3, 0]");
  }
}

API_TEST(reload, a_constant_not_yet_reached_is_left_to_the_top_level) {
  const char *game = "yield; let A = %d; loop { print(A); yield }";
  begin(text_printf(game, 1));
  for (int i = 0; i < 2; i++) {
    expect_ok(reload(text_printf(game, 2)));
    step_frames(1);
  }
  expect_log("1\n2\n");
}

API_TEST(reload, new_variables_are_initialised_in_order) {
  begin("var a = 1; a = 5");
  imported = "print('never'); var x = [7]";
  expect_ok(reload("import 'new.mt'; var a = 1; var b = [a, new.x]; let c = len(b); var d\n"
                   "let t = spawn { print(b, c, d) }; print('never')"));
  move_to_new_vm();
  step_frames(1);
  expect_log("[5, [7]] 2 nil\n");
}

API_TEST(reload, an_initialiser_may_make_much_garbage) {
  begin("");
  for (int i = 0; i < 20; i++) {
    expect_ok(reload(text_printf("fn work() { var a; repeat 300 { a = array(300, 0) }; return a }\n"
                                 "let v%d = [work(), 'x${len(work())}'][1]",
                                 i)));
    expect_shown(global(text_printf("v%d", i)), "x300");
  }
}

API_TEST(reload, a_failed_initialiser_is_tried_again) {
  begin("let K = 1; fn f() { return 1 }");
  expect_result(reload("let K = 'a' * 2; fn f() { return 2 }; var a = error('no'); var b = [3]"),
                MT_ERROR_SCRIPT);
  cr_expect_eq(count_matches(take_log(), "error: "), 2);
  expect_shown(call_global("f"), "2");
  expect_shown(global("K"), "1");
  expect_shown(global("b"), "[3]");
  cr_expect_neq(mt_check(global("a")), MT_OK);
  move_to_new_vm();
  expect_result(reload("fn slow() { yield }; var a = slow()"), MT_ERROR_SCRIPT);
  cr_expect(strstr(take_log(), "pause"));
  expect_ok(reload("var a = [4]"));
  expect_shown(global("a"), "[4]");
}

API_TEST(reload, a_variable_that_was_set_since_is_not_tried_again) {
  begin("");
  expect_result(reload("var a = error('no'); fn set() { a = 2 }"), MT_ERROR_SCRIPT);
  call_global("set");
  expect_ok(reload("var a = 1"));
  expect_shown(global("a"), "2");
  expect_log("error: no\n");
}

API_TEST(reload, an_endless_initialiser_spends_the_budget) {
  host.config.budget = 10000;
  start_vm();
  begin("loop { yield; print('alive') }");
  expect_result(reload("fn spin() { loop { } }; var a = spin()"), MT_ERROR_SCRIPT);
  cr_expect(strstr(take_log(), "budget"));
  step_frames(1);
  expect_log("alive\n");
}

// ---- Refusals

API_TEST(reload, a_refused_version_changes_nothing) {
  expect_result(reload(""), MT_ERROR_STATE);
  begin("struct P { x, y }; let K = 1; let p = P(1, 2); fn f() { return 1 }\n"
        "loop { yield; print(K, f(), p) }");
  Saved before = save();
  static const struct {
    const char *text, *reason;
    mt_result result;
  } versions[] = {
      {"print(", "game.mt:1:", MT_ERROR_COMPILE},
      {"extern fn play()", "`play` is not supplied", MT_ERROR_LINK},
      {"extern struct Ship { mass }", "no field `mass`", MT_ERROR_LINK},
      {"struct P { x }", "struct `P`", MT_ERROR_LINK},
      {"struct P { y, x }", "struct `P`", MT_ERROR_LINK},
      {"struct P { x, y, z = 0 }", "struct `P`", MT_ERROR_LINK},
      {"struct P { x, y; fn m() { } }; extern fn play()", "`play`", MT_ERROR_LINK},
  };
  for (size_t i = 0; i < sizeof versions / sizeof *versions; i++) {
    expect_result(reload(text_printf("let K = 2; fn f() { }; %s", versions[i].text)),
                  versions[i].result);
    cr_expect(strstr(mt_last_error(vm), versions[i].reason), "%s", mt_last_error(vm));
  }
  expect_result(mt_reload(vm, before.bytes, before.size), MT_ERROR_FORMAT);
  expect_result(mt_reload(vm, nullptr, 0), MT_ERROR_VALUE);
  cr_expect(is_same_snapshot(save(), before));
  cr_expect_neq(mt_check(mt_call_method(vm, global("p"), "m", nullptr, 0)), MT_OK);
  take_log();
  step_frames(1);
  expect_log("1 1 P(x: 1, y: 2)\n");
}

API_TEST(reload, survives_any_allocation_being_refused) {
  const char *next =
      "struct P { x; fn m() { } }; let K = 'v${2}'; fn f() { return 2 }; var n = [K]";
  mt_bytes code;
  expect_ok(mt_compile(&(mt_source){"game.mt", next, strlen(next)}, nullptr, &code));
  mt_result result = MT_ERROR_MEMORY;
  for (long allowed = 0; result != MT_OK; allowed++) {
    start_vm();
    begin("struct P { x }; let K = 1; fn f() { return 1 }");
    Saved before = save();
    host.refuse_from = host.allocations + 1 + allowed;
    result = mt_reload(vm, code.data, code.size);
    host.refuse_from = 0;
    cr_assert(result == MT_OK || result == MT_ERROR_SCRIPT || result == MT_ERROR_MEMORY);
    cr_assert_eq(is_same_snapshot(save(), before), result == MT_ERROR_MEMORY);
    expect_ok(mt_reload(vm, code.data, code.size));
    expect_shown(global("K"), "v2");
    take_log();
  }
  mt_bytes_free(&code);
}

// ---- With snapshots

API_TEST(reload, a_snapshot_holds_every_version_in_use) {
  const char *game = "let K = %d; fn work() { wait go; print(%d, K); error('line') }\n"
                     "let go = signal(); fn start() { spawn work() }; start()";
  begin(text_printf(game, 1, 1));
  Saved first = save();
  for (int version = 2; version < 5; version++) {
    expect_ok(reload(text_printf(game, version, version)));
    if (version != 3) call_global("start");
    step_frames(1);
  }
  Saved small = save_with((mt_save_options){.without_code = true});
  move_to_new_vm();
  for (int i = 0; i < 2; i++) {
    expect_ok(restore(small));
    expect_ok(mt_emit(vm, global("go"), mt_nil()));
    step_frames(1);
    expect_log("1 4\nerror: line\n2 4\nerror: line\n4 4\nerror: line\n");
  }
  expect_ok(restore(first));
  expect_shown(global("K"), "1");
}

API_TEST(reload, a_patched_game_opens_an_old_save) {
  const char *patched = "let PAY = 10; var gold = 0; var gems = [gold]\n"
                        "fn earn() { gold += PAY; print(gold, gems) }; loop { earn(); yield }";
  begin("let PAY = 1; var gold = 0; fn earn() { gold += PAY }; loop { earn(); yield }");
  Saved old = save();
  start_vm();
  begin(patched);
  for (int i = 0; i < 2; i++) {
    expect_ok(restore(old));
    expect_ok(reload(patched));
    step_frames(1);
  }
  expect_log("10 [0]\n11 [1]\n11 [1]\n");
}

// ---- Memory

API_TEST(reload, old_code_is_freed) {
  // Each version has a function and a variable that the next one drops.
  const char *game = "fn f%d() { return '%20000d' }; let v%d = 0\n"
                     "fn work() { sleep 3 frames }; loop { spawn work(); yield }";
  begin(text_printf(game, 0, 0, 0));
  size_t early = 0;
  for (int i = 1; i <= 400; i++) {
    expect_ok(reload(text_printf(game, i, i, i)));
    step_frames(1);
    if (i == 200) early = host.most_held;
  }
  // Names stay, but the 200 programs would be 8 MB.
  cr_expect_lt(host.most_held - early, 1 << 20);
  cr_expect_lt(save().size, 8 * 20000);
}
