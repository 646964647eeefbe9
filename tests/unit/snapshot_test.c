// What mtvm.h promises of saving and restoring. replay_test.c saves every script at every frame.
#include "bytecode/wire.h"
#include "tests/unit/snapshot_support.h"

static uint64_t state_hash() {
  uint64_t hash = 0;
  expect_ok(mt_state_hash(vm, &hash));
  return hash;
}

// ---- What is saved

API_TEST(snapshot, keeps_identity_sharing_and_cycles) {
  run_script("struct P { next }\n"
             "let a = [1]; let twin = [1]; let p = P(nil); p.next = p; let m = [a: a, p: twin]\n"
             "fn counter() { var n = 0; return [fn() { n += 1 }, fn() => n] }\n"
             "let c = counter(); let f = counter; let me = current()\n"
             "fn hold(x) { yield; push(x, 2); c[0]() }\n"
             "spawn hold(a); sleep 2 frames\n"
             "print(m[a], m[p], m[twin], p.next == p, c[1](), f == counter, me == current())");
  move_to_new_vm();
  step_frames(2);
  expect_log("[1, 2] [1] nil true 1 true true\n");
}

API_TEST(snapshot, keeps_pending_defers_and_runs_none_of_the_dropped) {
  run_script("fn inner(x) { defer { print('inner', x) }; wait signal() }\n"
             "let t = spawn { for i in 0..2 { defer { print('outer', i) }; inner([i]) } }");
  Saved saved = save();
  expect_ok(restore(saved));
  move_to_new_vm();
  expect_log("");
  expect_ok(mt_cancel(vm, global("t")));
  expect_log("inner [0]\nouter 0\n");
}

API_TEST(snapshot, keeps_what_the_host_did_between_frames) {
  run_script("let s = signal(); let q = queue(); fn late(x) { print('spawned', x) }\n"
             "spawn { print(wait s) }; spawn { print(wait q, wait q) }\n"
             "let t = spawn { sleep 2 frames; print('thawed', frame()) }");
  expect_ok(mt_emit(vm, global("s"), mt_string(vm, "signal")));
  for (int i = 0; i < 2; i++) expect_ok(mt_emit(vm, global("q"), mt_number(i)));
  for (int i = 0; i < 2; i++) expect_ok(mt_pause(vm, global("t")));
  expect_ok(mt_check(mt_spawn(vm, global("late"), (mt_value[]){mt_number(7)}, 1, mt_nil())));
  move_to_new_vm();
  for (int i = 0; i < 2; i++) {
    step_frames(3);
    move_to_new_vm();
    expect_ok(mt_resume(vm, global("t")));
  }
  step_frames(2);
  expect_log("signal\n0 1\nspawned 7\nthawed 8\n");
}

API_TEST(snapshot, brings_its_own_clock_generator_and_arguments) {
  host.config.frame_rate = 8;
  host.config.args = (const char *[]){"hard"};
  host.config.arg_count = 1;
  start_vm();
  run_script("loop { yield; print(frame(), time(), dt(), args(), random()) }");
  expect_ok(mt_step_by(vm, 0.5));
  take_log();
  Saved saved = save();
  step_frames(1);
  const char *expected = take_log();
  cr_expect(strstr(expected, "2 0.625 0.125 [\"hard\"] 0."), "%s", expected);

  host.config.frame_rate = 60;
  host.config.seed = 99;
  host.config.arg_count = 0;
  start_vm();
  run_script("let other = 1; defer { print('never') }; loop { yield }");
  expect_ok(restore(saved));
  cr_expect(mt_get_stats(vm).frame_rate == 8 && mt_get_stats(vm).frames == 2);
  expect_error_value(global("other"), MT_ERROR_NOT_FOUND);
  step_frames(1);
  expect_log(expected);
}

Test(snapshot, follows_deep_data_and_stacks_without_recursing) {
  put_file("a.mt", "var list = nil; repeat 300000 { list = [list] }\n"
                   "fn dive(n) { if n == 0 { yield; return 0 }; return dive(n - 1) + 1 }\n"
                   "var n = dive(90000); while list { list = list[0]; n += 1 }; print(n)");
  expect_output("ulimit -s 256; mtvm --frames 1 --save s a.mt && mtvm s", "390000\n");
}

// ---- The host's things

API_TEST(snapshot, tickets_mean_what_they_meant) {
  run_script("let t = spawn park(); let u = spawn { print(park()) }; spawn { print(park()) }\n"
             "yield; spawn park()");
  mt_ticket last = host.ticket;
  expect_ok(mt_wake(vm, last, mt_string(vm, "woken before")));
  expect_ok(mt_pause(vm, global("u")));
  Saved saved = save();
  step_frames(1);
  mt_ticket later = host.ticket;
  expect_log("woken before\n");

  for (int i = 0; i < 2; i++) {
    expect_ok(restore(saved));
    expect_result(mt_wake(vm, later, mt_nil()), MT_ERROR_NOT_FOUND);
    expect_result(mt_wake(vm, last, mt_nil()), MT_ERROR_NOT_FOUND);
    expect_ok(mt_wake(vm, last - 1, mt_string(vm, "woken after")));
    move_to_new_vm();
    expect_ok(mt_resume(vm, global("u")));
    expect_ok(mt_cancel(vm, global("t")));
    step_frames(1);
    expect_log("abandoned 1\nwoken after\nwoken before\n");
    cr_expect_eq(host.ticket, later);
    start_vm();
  }
}

API_TEST(snapshot, kept_values_mean_what_they_meant) {
  run_script("let list = [1]; fn work() { loop { yield frame() } }");
  mt_value list = mt_keep(vm, global("list"));
  mt_value dropped = mt_keep(vm, mt_string(vm, "dropped"));
  mt_value task = mt_keep(vm, mt_spawn(vm, global("work"), nullptr, 0, mt_nil()));
  mt_value text = mt_keep(vm, mt_string(vm, "only the host's"));
  expect_ok(mt_drop(vm, dropped));
  Saved saved = save();
  mt_value later = mt_keep(vm, mt_map(vm));
  expect_ok(mt_drop(vm, text));
  expect_ok(mt_cancel(vm, task));

  for (int i = 0; i < 2; i++) {
    expect_ok(restore(saved));
    cr_expect(mt_equal(vm, list, global("list")));
    cr_expect(mt_type_of(vm, dropped) == MT_TYPE_ERROR && mt_type_of(vm, later) == MT_TYPE_ERROR);
    step_frames(2);
    expect_shown(text, "only the host's");
    expect_shown(mt_task_value(vm, task), "2");
    cr_expect_eq(mt_keep(vm, mt_map(vm)).bits, later.bits);
    start_vm();
  }
}

API_TEST(snapshot, a_loan_does_not_outlast_a_restore) {
  run_script("");
  Saved saved = save();
  mt_value lent = mt_string(vm, "old");
  expect_ok(restore(saved));
  for (int i = 0; i < 4; i++) expect_shown(mt_string(vm, "new"), "new");
  cr_expect_eq(mt_type_of(vm, lent), MT_TYPE_ERROR);
}

API_TEST(snapshot, host_objects_stay_bound_owned_and_released) {
  run_script("let a = ship(1); let gone = ship(3); release(3); let again = ship(3)\n"
             "spawn { defer { print('unbound', a.hp) }; bind(a); wait signal() }\n"
             "let owner = spawn { wait signal() }; host_own(owner, ship(2))\n"
             "fn look() { print(a == ship(1), again == gone, type(gone)); return gone.hp }");
  make_ship(4);
  take_log();
  move_to_new_vm();
  host.ships[1]->hp = 42;
  cr_expect_not_null(host.ships[4]);
  expect_error_value(call_global("look"), MT_ERROR_SCRIPT);
  const char *log = take_log();
  cr_expect(strstr(log, "true false Ship\nerror: ") && strstr(log, "released"), "%s", log);
  release_ship(1);
  expect_ok(mt_cancel(vm, global("owner")));
  expect_log("unbound 42\ndisowned 2\n");
}

static void *find_nothing(void *, const char *, uint64_t) { return nullptr; }

API_TEST(snapshot, finds_present_objects_and_names_a_missing_one) {
  run_script("let a = ship(5); loop { a.x += 1; yield }");
  Saved saved = save();
  make_ship(6);
  expect_ok(restore(saved));
  expect_result(mt_release(vm, "Ship", 6), MT_ERROR_NOT_FOUND);
  step_frames(1);
  cr_expect_eq(host.ships[5]->x, 2);
  expect_result(mt_restore(vm, saved.bytes, saved.size, find_nothing, nullptr), MT_ERROR_NOT_FOUND);
  release_ship(5);
  expect_result(restore(saved), MT_ERROR_NOT_FOUND);
  expect_last_error("the host has no `Ship` with id 5");
}

API_TEST(snapshot, names_an_object_by_its_exact_id) {
  run_script("");
  expect_ok(mt_check(mt_object(vm, "Ship", UINT64_MAX - 1, &(TestShip){})));
  Saved saved = save();
  expect_ok(restore(saved));
  start_vm();
  expect_result(restore(saved), MT_ERROR_NOT_FOUND);
  expect_last_error("the host has no `Ship` with id 18446744073709551614");
}

static mt_value native_nothing(mt_vm *, const mt_value *, void *) { return mt_nil(); }

API_TEST(snapshot, names_a_missing_extern) {
  define_native("play", "", native_nothing);
  expect_ok(mt_define_struct(vm, &(mt_struct){.name = "Door"}));
  run_script("extern fn play(); play()");
  Saved without_door = save();
  expect_ok(mt_check(mt_object(vm, "Door", 1, &host)));
  Saved with_door = save();
  start_vm();
  expect_result(restore(without_door), MT_ERROR_LINK);
  expect_last_error("extern fn `play` is not supplied by the host");
  expect_result(restore(with_door), MT_ERROR_LINK);
  expect_last_error("extern struct `Door` is not supplied by the host");
  run_script("print('still usable')");
  expect_log("still usable\n");
}

API_TEST(snapshot, carries_the_hosts_own_bytes) {
  run_script("");
  Saved saved = save_with((mt_save_options){.extra = "a\0b", .extra_size = 3});
  size_t size = 0;
  char *extra = (char *)mt_snapshot_extra(saved.bytes, saved.size, &size);
  cr_assert(size == 3 && memcmp(extra, "a\0b", 3) == 0);
  cr_expect(mt_is_snapshot(saved.bytes, saved.size) && !mt_is_bytecode(saved.bytes, saved.size));
  expect_ok(restore(saved));
  extra[0] = 'x';
  cr_expect_null(mt_snapshot_extra(saved.bytes, saved.size, &size));
  expect_result(restore(saved), MT_ERROR_FORMAT);
  cr_expect(!mt_is_snapshot(nullptr, 0) && !mt_snapshot_extra(nullptr, 0, &size));
}

// ---- Refusals

API_TEST(snapshot, without_code_needs_the_same_program) {
  load_script("yield; print(1)");
  Saved saved = save_with((mt_save_options){.without_code = true});
  cr_expect_lt(saved.size, save().size);
  start_vm();
  expect_result(restore(saved), MT_ERROR_NOT_FOUND);
  load_script("yield; print(2)");
  expect_result(restore(saved), MT_ERROR_NOT_FOUND);
  start_vm();
  load_script("yield; print(1)");
  expect_ok(restore(saved));
}

static Saved saved_earlier;

static void expect_all_refused() {
  mt_bytes bytes;
  uint64_t hash;
  expect_result(mt_save(vm, nullptr, &bytes), MT_ERROR_STATE);
  expect_result(mt_state_hash(vm, &hash), MT_ERROR_STATE);
  expect_result(restore(saved_earlier), MT_ERROR_STATE);
  expect_result(mt_reload_source(vm, &(mt_source){"a.mt", "", 0}, nullptr), MT_ERROR_STATE);
}

static void stop_the_step() { mt_stop(vm); }

static void *find_and_meddle(void *user, const char *struct_name, uint64_t id) {
  expect_all_refused();
  expect_result(mt_step(vm), MT_ERROR_STATE);
  return find_or_make_ship(user, struct_name, id);
}

API_TEST(snapshot, is_only_for_between_frames) {
  mt_bytes bytes;
  expect_result(mt_save(vm, nullptr, &bytes), MT_ERROR_STATE);
  load_script("print(1); yield; print(2); repeat 200000 { }; ship(1)");
  saved_earlier = save();
  host.hook = "print", host.on_hook = expect_all_refused;
  step_frames(1);
  host.hook = "print", host.on_hook = stop_the_step;
  expect_result(mt_step(vm), MT_STOPPED);
  expect_all_refused();
  step_frames(1);
  Saved saved = save();
  expect_ok(mt_restore(vm, saved.bytes, saved.size, find_and_meddle, &host));
  expect_log("1\n2\n");
}

static const char busy_game[] =
    "struct P { x; fn get() { return self.x } }\n"
    "let s = signal(); let q = queue(); let m = ['k': P([1, 'é']), 2: ship(1)]; var n = 0\n"
    "fn deep(d) { defer { n += 1 }; if d > 0 { deep(d - 1) } else { sleep 0.04 } }\n"
    "spawn deep(3); spawn { bind(ship(1)); wait s }; spawn { wait q }; spawn park()\n"
    "spawn { race(spawn deep(0), spawn { yield 1; yield 2 }) }; spawn { join [spawn deep(1)] }\n"
    "host_own(spawn { sleep 99 }, ship(2)); pause(spawn deep(0))\n"
    "spawn { var c = 0; let f = fn() { c += 1 }; for k, v in m { f(); yield } }\n"
    "sleep 5 frames; print(n, m['k'].get())";

API_TEST(snapshot, a_restore_that_runs_out_of_memory_changes_nothing) {
  run_script(busy_game);
  Saved saved = save();
  for (long allowed = 0;; allowed++) {
    start_vm();
    run_script("let mine = [1]; spawn { print(park()) }; yield; print(mine)");
    mt_value lent = global("mine"), kept = mt_keep(vm, lent);
    Saved before = save();
    host.refuse_from = host.allocations + 1 + allowed;
    mt_result result = mt_restore(vm, saved.bytes, saved.size, find_or_make_ship, &host);
    host.refuse_from = 0;
    if (result == MT_OK) {
      cr_expect_gt(allowed, 5);
      break;
    }
    cr_assert_eq(result, MT_ERROR_MEMORY, "%s", mt_last_error(vm));
    cr_assert(is_same_snapshot(save(), before) && mt_equal(vm, lent, kept));
    expect_ok(mt_wake(vm, host.ticket, kept));
    step_frames(1);
    expect_log("[1]\n[1]\n");
  }
  step_frames(5);
  expect_log("7 [1, \"é\"]\n");
}

API_TEST(snapshot, a_save_that_runs_out_of_memory_says_so) {
  run_script(busy_game);
  Saved saved = save();
  mt_bytes bytes;
  mt_result result = MT_ERROR_MEMORY;
  for (long allowed = 0; result == MT_ERROR_MEMORY; allowed++) {
    host.refuse_from = host.allocations + 1 + allowed;
    result = mt_save(vm, nullptr, &bytes);
    cr_assert_eq(bytes.data != nullptr, result == MT_OK);
  }
  cr_expect(is_same_snapshot(saved, (Saved){bytes.data, bytes.size}));
  mt_bytes_free(&bytes);
}

API_TEST(snapshot, damage_is_refused_and_changes_nothing) {
  run_script(busy_game);
  Saved saved = save();
  step_frames(1);
  Saved present = save();
  for (size_t at = 0; at < saved.size; at += at < ENVELOPE_SIZE ? 1 : 13) {
    expect_result(restore((Saved){saved.bytes, at}), MT_ERROR_FORMAT);
    saved.bytes[at] ^= 0x10;
    expect_result(restore(saved), MT_ERROR_FORMAT);
    saved.bytes[at] ^= 0x10;
  }
  saved.bytes[MAGIC_SIZE]++;
  expect_result(restore(saved), MT_ERROR_FORMAT);
  cr_expect(strstr(mt_last_error(vm), "newer"), "%s", mt_last_error(vm));
  expect_result(mt_restore(vm, nullptr, 0, nullptr, nullptr), MT_ERROR_VALUE);
  cr_expect(is_same_snapshot(save(), present));
}

// With the checksum put right, the reader's own checks are all that stand in the way.
API_TEST(snapshot, a_wrong_byte_is_refused_whole_or_runs_safely) {
  host.config.budget = 10000;
  host.config.memory_limit = 16 << 20;
  start_vm();
  run_script(busy_game);
  Saved good = save(), saved = save_with((mt_save_options){.without_code = true});
  for (size_t turn = (size_t)ENVELOPE_SIZE * 3; turn < saved.size * 3; turn++) {
    char *byte = &saved.bytes[turn / 3], original = *byte;
    *byte = (char)(turn % 3 == 0 ? original + 1 : turn % 3 == 1 ? original - 1 : original ^ 4);
    set_word_at(saved.bytes + ENVELOPE_CHECKSUM_AT,
                mt_checksum((Text){saved.bytes + ENVELOPE_SIZE, saved.size - ENVELOPE_SIZE}));
    if (restore(saved) == MT_OK) {
      for (int i = 0; i < 6; i++) mt_step(vm);
      expect_ok(mt_cancel(vm, mt_root_task(vm)));
      take_log();
      expect_ok(mt_restore(vm, good.bytes, good.size, find_or_make_ship, &host));
    }
    cr_assert(is_same_snapshot(save(), good), "byte %zu", turn / 3);
    *byte = original;
  }
}

// ---- Equal states

API_TEST(snapshot, is_the_same_in_every_mode) {
  static Saved first[5];
  load_script(busy_game);
  for (int i = 0; i < 5; i++) {
    if (!first[i].bytes) first[i] = save();
    cr_expect(is_same_snapshot(save(), first[i]), "frame %d", i);
    step_frames(1);
  }
}

// The state after `act(0)` and a step, against that after `act(1)` and a step.
static bool ends_alike(const char *script) {
  Saved states[2];
  uint64_t hashes[2];
  for (int way = 0; way < 2; way++) {
    start_vm();
    run_script(text_printf("var x = nil; %s", script));
    expect_ok(mt_check(mt_call(vm, global("act"), (mt_value[]){mt_bool(way)}, 1)));
    step_frames(1);
    states[way] = save();
    hashes[way] = state_hash();
  }
  cr_expect_eq(hashes[0] == hashes[1], is_same_snapshot(states[0], states[1]));
  return hashes[0] == hashes[1];
}

API_TEST(snapshot, forgets_how_a_state_was_reached) {
  const char *const scripts[] = {
      "fn act(way) { if way { repeat 3000 { x = [x] } }; x = 1 }",
      "fn act(way) { if way { repeat 9 { cancel(spawn act(false)) } }; spawn { sleep 9 } }",
      "fn act(way) { let a = 'ab'; x = [a, way ? a : 'a' + chr(98)] }",
      "fn act(way) { x = []; if way { repeat 99 { push(x, 0) }; clear(x) }; push(x, 1) }",
      "fn act(way) { x = queue(); emit(x, 1); spawn { if way { emit(x, wait x) } } }",
      "fn act(way) { x = way ? 0 / 0 : -(INF - INF) }",
      "fn act(way) { let t = spawn { sleep 9 }; if way { pause(t); resume(t) } }",
      "fn act(way) { spawn { let dead = [way]; sleep 9 } }",
      "fn act(way) { spawn { sleep (way ? 1 : 0.5) frames } }",
      "fn f(n) { if n > 0 { f(n - 1) } }; fn act(way) { spawn { f(way ? 500 : 0); sleep 9 } }",
  };
  for (size_t i = 0; i < sizeof scripts / sizeof *scripts; i++) {
    cr_expect(ends_alike(scripts[i]), "%s", scripts[i]);
  }
}

// The scheduler holds a short sleep as it does a `yield`, and the end of a long one on a timer.
API_TEST(snapshot, the_last_frame_of_a_sleep_is_a_yield) {
  load_script("fn nap(n) { sleep n frames }");
  Saved start = save(), states[2];
  for (int way = 0; way < 2; way++) {
    expect_ok(restore(start));
    step_frames(way ? 1 : 100);
    expect_ok(
        mt_check(mt_spawn(vm, global("nap"), (mt_value[]){mt_number(way ? 100 : 1)}, 1, mt_nil())));
    step_frames(way ? 100 : 1);
    states[way] = save();
  }
  cr_expect(is_same_snapshot(states[0], states[1]));
}

API_TEST(snapshot, the_hash_notices_small_differences) {
  const char *const scripts[] = {
      "fn act(way) { x = way ? 1 : 1.0000000000000002 }",
      "fn act(way) { x = way ? 0 : -0 }",
      "fn act(way) { x = way ? nil : false }",
      "fn act(way) { let a = []; x = [a, way ? a : []] }",
      "fn act(way) { x = way ? ['a': 1, 'b': 1] : ['b': 1, 'a': 1] }",
      "fn act(way) { if way { random() } }",
      "fn act(way) { spawn { sleep way ? 1 : 1.001 } }",
      "fn act(way) { spawn { yield way } }",
      "fn act(way) { x = spawn { sleep 9 }; pause(x); if way { pause(x) } }",
      "fn act(way) { x = spawn { }; if way { cancel(x) } }",
      "fn act(way) { let s = ship(1); spawn { if way { bind(s) }; sleep 9 } }",
      "fn f(n) { sleep 9; x = n }; fn act(way) { spawn f(way); spawn f(!way) }",
  };
  for (size_t i = 0; i < sizeof scripts / sizeof *scripts; i++) {
    cr_expect(!ends_alike(scripts[i]), "%s", scripts[i]);
  }
}

API_TEST(snapshot, rolling_back_for_ever_takes_no_more_memory) {
  run_script(busy_game);
  Saved saved = save();
  size_t early = 0;
  for (int i = 0; i < 1000; i++) {
    expect_ok(restore(saved));
    if (i == 500) early = host.most_held;
  }
  cr_expect_leq(host.most_held, early + early / 8);
}
