// Host objects, host modules and linking.
#include "tests/unit/api_support.h"

#include <math.h>
#include <stdlib.h>

API_TEST(api_objects, every_field_type_is_read_and_written_in_place) {
  make_ship(1);
  TestShip *ship = host.ships[1];
  *ship = (TestShip){0.1, 0.25F, INT32_MIN, UINT32_MAX, true, 7};
  run_script("let s = ship(1); print(s, type(s), s == ship(1), s == ship(2))\n"
             "s.x = -2.5; s.y = 0.1; s.hp = 2147483647; s.flags = 0x80000000; s.shielded = false");
  expect_log("Ship(x: 0.1, y: 0.25, hp: -2147483648, flags: 4294967295, shielded: true, serial: 7)"
             " Ship true false\n");
  cr_expect(ship->x == -2.5 && ship->y == 0.1F && ship->hp == INT32_MAX &&
            ship->flags == 0x80000000U && !ship->shielded && ship->serial == 7);
  expect_ok(mt_set_field(vm, global("s"), "hp", mt_number(-3)));
  expect_shown(mt_get_field(vm, global("s"), "hp"), "-3");
  expect_result(mt_set_field(vm, global("s"), "serial", mt_number(1)), MT_ERROR_VALUE);
  uint64_t id = 0;
  cr_expect(mt_to_object(vm, global("s"), &id) == ship && id == 1);
  cr_expect_null(mt_to_object(vm, mt_map(vm), nullptr));
}

API_TEST(api_objects, a_store_that_does_not_fit_fails_and_changes_nothing) {
  const char *stores[] = {"x = nil",
                          "x = 's'",
                          "y = true",
                          "hp = 0.5",
                          "hp += 0.5",
                          "hp = 2147483648",
                          "hp = 0 / 0",
                          "hp *= INF",
                          "flags -= 1",
                          "flags = 0.5",
                          "flags = 0x100000000",
                          "shielded = 1",
                          "shielded = nil",
                          "shielded += 1",
                          "serial = 2",
                          "serial += 1",
                          "serial += s.hp",
                          "x += s.shielded"};
  for (size_t i = 0; i < sizeof stores / sizeof *stores; i++) {
    start_vm();
    run_script(text_printf("fn f(s) { s.%s }; spawn f(ship(1)); spawn f(ship(1))", stores[i]));
    cr_expect_eq(count_matches(take_log(), "error: "), 2, "%s", stores[i]);
    expect_shown(make_ship(1), "Ship(x: 0, y: 0, hp: 100, flags: 0, shielded: false, serial: 1)");
  }
}

API_TEST(api_objects, arithmetic_on_fields_matches_c) {
  run_script("struct Twin { hp, serial, y, x, flags }\n"
             "fn move(s) { repeat 50 { s.x += s.y; s.y += 0.1; s.x *= 0.99; s.hp -= 3\n"
             "  s.x = s.x + s.serial / 3; s.y -= s.x / 64; s.flags = s.flags << 1 | 1\n"
             "  if s.hp < s.x { s.flags ^= 2 }; yield } }\n"
             "spawn move(ship(2)); spawn move(Twin(0, 0, 0, 0, 0))");
  step_frames(50);
  TestShip c = {.hp = 100, .serial = 2}, *s = host.ships[2];
  for (int i = 0; i < 50; i++) {
    c.x = (c.x + c.y) * 0.99 + c.serial / 3;
    c.y = (float)(c.y + 0.1);
    c.y = (float)(c.y - c.x / 64);
    c.hp -= 3;
    c.flags = (c.flags << 1 | 1) ^ (c.hp < c.x ? 2 : 0);
  }
  cr_expect(s->x == c.x && s->y == c.y && s->hp == c.hp && s->flags == c.flags);
}

API_TEST(api_objects, any_nan_from_the_host_is_just_nan) {
  run_script(
      "fn f(s) { let x = s.x; let y = s.y; print(x, y, type(x), [s.x + 1, -s.y], s.x == s.x)\n"
      "  s.x += s.y; s.y *= s.serial; return [s.x, s.y, s.serial] }");
  mt_value ship = make_ship(1);
  for (uint64_t top = 0xfff1; top <= 0xffff; top++) {
    uint64_t bits = top << 48 | (top % 2 ? 0xffffffffffff : 0x1230);
    memcpy(&host.ships[1]->x, &bits, sizeof bits);
    memcpy(&host.ships[1]->serial, &bits, sizeof bits);
    memcpy(&host.ships[1]->y, &(uint32_t){0xff800000U | (uint32_t)(bits >> 29)}, sizeof(float));
    expect_shown(mt_call(vm, global("f"), &ship, 1), "[nan, nan, nan]");
    expect_log("nan nan number [nan, nan] false\n");
  }
}

API_TEST(api_objects, an_object_follows_its_struct_when_that_moves) {
  run_script("fn f(s) { loop { s.x += 1; yield } }; spawn f(ship(1))");
  for (int i = 0; i < 5; i++) {
    TestShip *moved = malloc(sizeof *moved);
    *moved = *host.ships[1];
    free(host.ships[1]);
    host.ships[1] = moved;
    make_ship(1);
    step_frames(1);
  }
  cr_expect_eq(host.ships[1]->x, 6);
}

API_TEST(api_objects, using_a_released_object_is_a_script_error) {
  const char *uses[] = {"print(s.x)", "s.x = 1", "s.x += s.y",
                        "s.hp -= 1",  "bind(s)", "host_own(root(), s)"};
  for (size_t i = 0; i < sizeof uses / sizeof *uses; i++) {
    start_vm();
    run_script(text_printf("let old = ship(1); fn f(s) { loop { %s; yield } }; spawn f(old)\n"
                           "fn use() { f(old) }",
                           uses[i]));
    take_log();
    release_ship(1);
    cr_expect_not(mt_equal(vm, make_ship(1), global("old")));
    cr_expect_null(mt_to_object(vm, global("old"), nullptr));
    cr_expect(strstr(shown(global("old")), "Ship"));
    expect_error_value(mt_get_field(vm, global("old"), "x"), MT_ERROR_VALUE);
    expect_error_value(call_global("use"), MT_ERROR_SCRIPT);
    expect_log("error: the host has released this Ship\n");
    step_frames(1);
    expect_log(strstr(uses[i], "bind") ? "" : "error: the host has released this Ship\n");
  }
}

API_TEST(api_objects, release_cancels_the_bound_tasks) {
  run_script("fn fly(s, name) { bind(bind(s)); defer { print(name, s.hp); s.x += 1 }; sleep INF }\n"
             "spawn fly(ship(1), 'a'); spawn fly(ship(2), 'other'); spawn fly(ship(1), 'b')\n"
             "repeat 40 { join spawn bind(ship(1)) }");
  expect_ok(mt_release(vm, "Ship", 1));
  expect_log("a 100\nb 100\n");
  cr_expect(host.ships[1]->x == 2 && mt_task_count(vm) == 2);
  expect_result(mt_release(vm, "Ship", 1), MT_ERROR_NOT_FOUND);
}

API_TEST(api_objects, a_native_releases_the_object_of_its_own_task_or_an_ancestor) {
  const char *ways[] = {"release(1)", "join spawn release(1)", "host_call(fn() => release(1))"};
  for (int i = 0; i < 3; i++) {
    start_vm();
    run_script(
        text_printf("let s = ship(1); spawn { bind(s); defer { print('parent', s.hp) }\n"
                    "  spawn { defer { s.hp -= 1; print('self', s.hp) }; yield; %s; print('no') }\n"
                    "  spawn { defer { s.hp -= 1; print('younger', s.hp) }; sleep INF }\n"
                    "  join }; join; print(s.hp)",
                    ways[i]));
    step_frames(1);
    // A task that is spawned for the purpose is the youngest of all.
    expect_log(text_printf("%sself 98\nparent 98\nerror: the host has released this Ship\n",
                           i == 1 ? "released\nyounger 99\n" : "younger 99\nreleased\n"));
  }
}

API_TEST(api_objects, a_defer_block_releases_another_object) {
  run_script("fn fly(id) { let s = bind(ship(id))\n"
             "  defer { if id < 3 { release(id + 1) }; print(s.serial) }; sleep INF }\n"
             "for id in 1..4 { spawn fly(id) }");
  release_ship(1);
  expect_log("3\nreleased\n2\nreleased\n1\n");
}

API_TEST(api_objects, a_bound_task_that_is_already_ending_can_still_read_its_object) {
  run_script("let t = spawn { let s = bind(ship(1)); defer { print(s.hp) }\n"
             "  spawn { defer { release(1) }; sleep INF }; sleep INF }");
  expect_ok(mt_cancel(vm, global("t")));
  expect_log("released\n100\n");
}

API_TEST(api_objects, a_task_owns_an_object) {
  run_script(
      "fn fly(id) { let s = host_own(current(), ship(id)); defer { print('owner', s.hp) }\n"
      "  spawn { bind(s); defer { print('bound', s.hp) }; sleep INF } in root(); sleep id frames "
      "}\n"
      "spawn fly(1); let second = spawn fly(2); let third = spawn fly(3); let done = spawn {}");
  step_frames(1);
  expect_log("owner 100\nbound 100\ndisowned 1\n");
  expect_result(mt_release(vm, "Ship", 1), MT_ERROR_NOT_FOUND);
  expect_ok(mt_own(vm, global("third"), make_ship(2)));
  expect_ok(mt_cancel(vm, global("second")));
  expect_log("owner 100\n");
  release_ship(2);
  expect_ok(mt_cancel(vm, global("third")));
  expect_log("bound 100\nowner 100\nbound 100\ndisowned 3\n");
  expect_ok(mt_own(vm, global("done"), make_ship(4)));
  step_frames(1);
  expect_log("disowned 4\n");
  expect_result(mt_own(vm, make_ship(5), make_ship(5)), MT_ERROR_VALUE);
  expect_result(mt_own(vm, mt_root_task(vm), mt_map(vm)), MT_ERROR_VALUE);
}

API_TEST(api_objects, ids_are_64_bits_and_belong_to_their_struct) {
  static TestShip pool[300];
  expect_ok(mt_define_struct(vm, &(mt_struct){.name = "Sound"}));
  for (uint64_t i = 0; i < 300; i++)
    mt_object(vm, i % 2 ? "Ship" : "Sound", ~(i / 2 << 40), pool + i);
  for (uint64_t i = 0; i < 150; i++) {
    expect_ok(mt_release(vm, "Ship", ~(i << 40)));
    expect_result(mt_release(vm, "Ship", ~(i << 40)), MT_ERROR_NOT_FOUND);
    expect_ok(mt_release(vm, "Sound", ~(i << 40)));
  }
}

API_TEST(api_objects, misuse) {
  mt_field fields[][2] = {{{"a", MT_BOOL, 0, false}, {"a", MT_BOOL, 1, false}},
                          {{"a", MT_BOOL, 0, false}, {"b", MT_BOOL, 65536, false}},
                          {{"a", MT_BOOL, 0, false}, {"b", MT_BOOL + 1, 1, false}},
                          {{"a", MT_BOOL, 0, false}, {nullptr, MT_BOOL, 1, false}}};
  for (int i = 0; i < 4; i++) {
    expect_result(mt_define_struct(vm, &(mt_struct){"B", fields[i], 2, nullptr, nullptr}),
                  MT_ERROR_VALUE);
  }
  expect_result(mt_define_struct(vm, nullptr), MT_ERROR_VALUE);
  expect_result(mt_define_struct(vm, &(mt_struct){.name = "B", .field_count = 1}), MT_ERROR_VALUE);
  expect_result(mt_define_struct(vm, &(mt_struct){.name = "Ship"}), MT_ERROR_STATE);
  expect_error_value(mt_object(vm, "B", 1, &host), MT_ERROR_NOT_FOUND);
  expect_error_value(mt_object(vm, "Ship", 1, nullptr), MT_ERROR_VALUE);
  expect_result(mt_release(vm, nullptr, 1), MT_ERROR_NOT_FOUND);
}

// ---- Linking

static mt_value make_sprite(mt_vm *caller, const mt_value *, void *) {
  static double x = 4;
  return mt_object(caller, "stage.Sprite", 1, &x);
}

static const char *from_archive(void *, mt_source *source, bool is_module) {
  if (is_module && strcmp(source->name, "stage") == 0) {
    source->text = "extern struct Sprite { x; fn twice() { return self.x * 2 } }\n"
                   "extern fn sprite(like = nil); let WIDTH = 320";
  } else if (!is_module && strcmp(source->name, "enemies/boss.mt") == 0) {
    source->text = "import stage; var speed = stage.WIDTH";
  } else {
    return "not in the archive";
  }
  source->size = strlen(source->text);
  return nullptr;
}

static mt_result load_with_imports(const char *text) {
  return mt_load_source(vm, &(mt_source){"main.mt", text, strlen(text)},
                        &(mt_compile_options){.import = from_archive});
}

static void define_stage() {
  mt_field x = {"x", MT_DOUBLE, 0, false};
  expect_ok(mt_define_struct(vm, &(mt_struct){"stage.Sprite", &x, 1, nullptr, nullptr}));
  define_native("stage.sprite", "stage.Sprite?", make_sprite);
}

API_TEST(api_linking, host_modules_and_imported_files) {
  define_stage();
  expect_result(load_with_imports("import audio"), MT_ERROR_COMPILE);
  cr_expect(strstr(mt_last_error(vm), "not in the archive"));
  expect_ok(load_with_imports("import stage; import 'enemies/boss.mt'\n"
                              "let s = stage.sprite(stage.sprite()); print(s, s.twice())"));
  step_frames(1);
  expect_log("Sprite(x: 4) 8\n");
  expect_shown(global("enemies/boss.mt:speed"), "320");
  expect_shown(mt_call_method(vm, global("s"), "twice", nullptr, 0), "8");
}

API_TEST(api_linking, every_problem_is_named_at_once_and_can_be_put_right) {
  expect_result(load_with_imports("import stage; extern struct Ship { x, fuel, mass }\n"
                                  "extern fn ship(a, b); extern fn play(sound)\n"
                                  "ship(play(1), stage.sprite())"),
                MT_ERROR_LINK);
  expect_last_error("extern struct `stage.Sprite` is not supplied by the host\n"
                    "extern struct `Ship` has no field `fuel` in the host\n"
                    "extern struct `Ship` has no field `mass` in the host\n"
                    "extern fn `stage.sprite` is not supplied by the host\n"
                    "extern fn `ship` has 2 parameters, but the host's has 1\n"
                    "extern fn `play` is not supplied by the host");
  define_stage();
  expect_ok(load_with_imports("import stage; extern struct Ship { hp, x }; extern fn ship(id)\n"
                              "print(ship(1).hp, stage.sprite().x)"));
  step_frames(1);
  expect_log("100 4\n");
}
