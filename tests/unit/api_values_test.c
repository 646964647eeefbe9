// Values in the host's hands, and how long they last.
#include "tests/unit/api_support.h"

#include <math.h>

API_TEST(api_values, plain_values) {
  cr_expect(mt_is_nil(mt_nil()) && !mt_is_nil(mt_bool(false)) && !mt_is_nil(mt_number(0)));
  cr_expect(mt_to_bool(mt_bool(true)) && mt_to_bool(mt_number(0)) && mt_to_bool(mt_string(vm, "")));
  cr_expect(!mt_to_bool(mt_bool(false)) && !mt_to_bool(mt_nil()) && !mt_to_bool(global("none")));
  cr_expect(mt_to_number(mt_number(-INFINITY)) == -INFINITY);
  cr_expect(isnan(mt_to_number(mt_nil())) && isnan(mt_to_number(mt_string(vm, "1"))));
  expect_shown(mt_array(vm, (mt_value[]){mt_nil(), mt_bool(true), mt_bool(false)}, 3),
               "[nil, true, false]");
  for (uint64_t top = 0xfff1; top <= 0xffff; top++) {
    double payload = mt_to_number((mt_value){top << 48 | 0x1230});
    expect_shown(mt_number(payload), "nan");
  }
}

API_TEST(api_values, every_type_is_told_apart) {
  run_script("struct P { x }\n"
             "let all = [nil, true, 1, 's', [], [:], fn() => 1, current(), signal(), queue(),"
             "           P(1), ship(1)]");
  for (int i = 0; i < MT_TYPE_OBJECT; i++) {
    cr_expect_eq(mt_type_of(vm, mt_get(vm, global("all"), mt_number(i))), (mt_type)(i + 1));
  }
  cr_expect_eq(mt_type_of(vm, global("none")), MT_TYPE_ERROR);
  cr_expect(mt_equal(vm, global("all"), mt_keep(vm, global("all"))));
  cr_expect(mt_equal(vm, mt_string(vm, "a"), mt_string(vm, "a")));
  cr_expect_not(mt_equal(vm, mt_map(vm), mt_map(vm)));
  cr_expect_not(mt_equal(vm, global("none"), global("none")));
}

API_TEST(api_values, strings) {
  size_t size = 9;
  mt_value string = mt_string_sized(vm, "é\0z!", 4);
  cr_expect_arr_eq(mt_to_string(vm, string, &size), "é\0z", 5);
  cr_expect(size == 4 && mt_length(vm, string) == 3);
  expect_shown(mt_string_sized(vm, nullptr, 0), "");
  expect_error_value(mt_string(vm, nullptr), MT_ERROR_VALUE);
  expect_error_value(mt_string(vm, "\xff"), MT_ERROR_VALUE);
  cr_expect(!mt_to_string(vm, mt_number(1), &size) && size == 0);
  expect_last_error("the number 1 is not a string");
}

API_TEST(api_values, a_strings_bytes_stay_put_while_the_script_adds_to_it) {
  run_script("var s = ''; repeat 300 { s += 'ab' }; let early = s; s += 'c'\n"
             "loop { yield; let other = early + 'x'; repeat 100 { s += 'd' } }");
  const char *early = mt_to_string(vm, mt_keep(vm, global("early")), nullptr);
  const char *late = mt_to_string(vm, mt_keep(vm, global("s")), nullptr);
  step_frames(20);
  cr_expect(strlen(early) == 600 && strlen(late) == 601 && late[600] == 'c');
}

API_TEST(api_values, containers) {
  mt_value array = mt_array(vm, nullptr, 0), map = mt_map(vm), key = mt_string(vm, "k");
  expect_ok(mt_push(vm, array, mt_number(1)));
  expect_ok(mt_push(vm, array, key));
  expect_ok(mt_set(vm, array, mt_number(0), mt_number(2)));
  expect_ok(mt_set(vm, map, key, array));
  expect_ok(mt_set(vm, map, mt_number(7), mt_nil()));
  expect_shown(map, "[\"k\": [2, \"k\"], 7: nil]");
  expect_shown(mt_keys(vm, map), "[\"k\", 7]");
  expect_shown(mt_remove(vm, mt_get(vm, map, key), mt_number(0)), "2");
  cr_expect(mt_length(vm, array) == 1 && mt_is_nil(mt_get(vm, map, array)));

  expect_error_value(mt_get(vm, array, mt_number(1)), MT_ERROR_VALUE);
  expect_result(mt_set(vm, map, mt_nil(), key), MT_ERROR_VALUE);
  expect_result(mt_push(vm, map, key), MT_ERROR_VALUE);
  expect_last_error("`push(a, x)` needs an array as argument 1, not a map");
  expect_error_value(mt_keys(vm, array), MT_ERROR_VALUE);
  expect_error_value(mt_array(vm, nullptr, 1), MT_ERROR_VALUE);
  cr_expect_eq(mt_length(vm, mt_nil()), -1);
}

API_TEST(api_values, globals_and_fields) {
  load_script("struct P { x, y = 2; fn sum(z) { return self.x + self.y + z } }\n"
              "var speed = 1; let top = 9; fn get() { return speed }");
  cr_expect_eq(mt_type_of(vm, global("get")), MT_TYPE_FUNCTION);
  expect_error_value(global("speed"), MT_ERROR_STATE);
  step_frames(1);
  expect_ok(mt_set_global(vm, "speed", mt_string(vm, "fast")));
  step_frames(2);
  expect_shown(call_global("get"), "fast");
  expect_result(mt_set_global(vm, "top", mt_nil()), MT_ERROR_VALUE);
  expect_result(mt_set_global(vm, "get", mt_nil()), MT_ERROR_VALUE);
  expect_result(mt_set_global(vm, "none", mt_nil()), MT_ERROR_NOT_FOUND);
  expect_error_value(global(nullptr), MT_ERROR_NOT_FOUND);

  mt_value one = mt_number(1), point = mt_call(vm, global("P"), &one, 1);
  expect_ok(mt_set_field(vm, point, "x", mt_number(10)));
  expect_shown(mt_get_field(vm, point, "y"), "2");
  expect_shown(mt_call_method(vm, point, "sum", &one, 1), "13");
  expect_error_value(mt_call_method(vm, point, "x", nullptr, 0), MT_ERROR_VALUE);
  expect_ok(mt_set_field(vm, point, "x", global("get")));
  expect_shown(mt_call_method(vm, point, "x", nullptr, 0), "fast");
  expect_error_value(mt_get_field(vm, point, "hp"), MT_ERROR_NOT_FOUND);
  expect_error_value(mt_get_field(vm, point, "sum"), MT_ERROR_VALUE);
  expect_error_value(mt_get_field(vm, point, nullptr), MT_ERROR_VALUE);
  expect_result(mt_set_field(vm, one, "x", one), MT_ERROR_VALUE);
}

// Passes a value that is no good in each place that takes one.
static void expect_refused_everywhere(mt_value bad, mt_result why) {
  mt_value array = mt_array(vm, nullptr, 0), f = global("f"), root = mt_root_task(vm);
  mt_value values[] = {mt_keep(vm, bad),
                       mt_str(vm, bad),
                       mt_array(vm, &bad, 1),
                       mt_get(vm, bad, f),
                       mt_get(vm, array, bad),
                       mt_remove(vm, bad, f),
                       mt_keys(vm, bad),
                       mt_get_field(vm, bad, "x"),
                       mt_call(vm, bad, nullptr, 0),
                       mt_call(vm, f, &bad, 1),
                       mt_call_method(vm, bad, "x", nullptr, 0),
                       mt_spawn(vm, bad, nullptr, 0, root),
                       mt_spawn(vm, f, &bad, 1, root),
                       mt_spawn(vm, f, &f, 1, bad),
                       mt_task_value(vm, bad)};
  mt_result results[] = {mt_drop(vm, bad),
                         mt_set(vm, mt_map(vm), f, bad),
                         mt_push(vm, array, bad),
                         mt_set_field(vm, make_ship(1), "x", bad),
                         mt_set_global(vm, "v", bad),
                         mt_cancel(vm, bad),
                         mt_pause(vm, bad),
                         mt_resume(vm, bad),
                         mt_emit(vm, mt_queue(vm), bad),
                         mt_wake(vm, 1, bad),
                         mt_own(vm, root, bad)};
  for (size_t i = 0; i < sizeof values / sizeof *values; i++) expect_error_value(values[i], why);
  for (size_t i = 0; i < sizeof results / sizeof *results; i++) expect_result(results[i], why);
  cr_expect(mt_type_of(vm, bad) == MT_TYPE_ERROR && mt_task_status(vm, bad) == MT_NOT_A_TASK &&
            !mt_to_string(vm, bad, nullptr) && !mt_to_object(vm, bad, nullptr) &&
            mt_length(vm, bad) == -1 && !mt_equal(vm, bad, bad));
}

API_TEST(api_values, expired_dropped_forged_and_error_values_are_refused) {
  load_script("var v; fn f(x) {}");
  mt_value lent = mt_string(vm, "lent"), kept = mt_keep(vm, lent);
  expect_result(mt_drop(vm, lent), MT_ERROR_VALUE);
  step_frames(3);
  expect_refused_everywhere(lent, MT_ERROR_EXPIRED);
  expect_shown(kept, "lent");
  expect_ok(mt_drop(vm, kept));
  mt_value in_its_place = mt_keep(vm, mt_map(vm));
  expect_refused_everywhere(kept, MT_ERROR_EXPIRED);
  expect_shown(in_its_place, "[:]");
  expect_ok(mt_drop(vm, mt_keep(vm, mt_number(1))));

  expect_refused_everywhere(global("none"), MT_ERROR_NOT_FOUND);
  expect_error_value(mt_get(vm, mt_get_field(vm, global("none"), "x"), lent), MT_ERROR_NOT_FOUND);
  for (uint64_t i = 3; i <= 16; i++) expect_refused_everywhere((mt_value){~i}, MT_ERROR_EXPIRED);
  for (uint64_t top = 0xfff9; top <= 0xffff; top++) {
    expect_refused_everywhere((mt_value){top << 48 | (uintptr_t)&host}, MT_ERROR_EXPIRED);
  }
  lent = mt_map(vm);
  expect_ok(mt_end_loans(vm));
  expect_refused_everywhere(lent, MT_ERROR_EXPIRED);
}

API_TEST(api_values, an_error_keeps_its_message_through_nested_calls) {
  run_script("fn f(x) {}");
  mt_value missing = global("boss");
  expect_error_value(mt_call(vm, global("f"), (mt_value[]){mt_get_field(vm, missing, "x")}, 1),
                     MT_ERROR_NOT_FOUND);
  expect_last_error("the program has no global `boss`");
}

static mt_value hoarded;

static mt_value hoard(mt_vm *caller, const mt_value *args, void *) {
  expect_result(mt_end_loans(caller), MT_ERROR_STATE);
  mt_value last = hoarded;
  hoarded = args[0];
  return last;
}

API_TEST(api_values, a_natives_loans_end_when_it_returns) {
  hoarded = mt_nil();
  define_native("hoard", "any", hoard);
  run_script("extern fn hoard(x); hoard([1]); hoard([2])");
  expect_log("error: the value has expired: to hold on to one, use mt_keep\n");
}

API_TEST(api_values, kept_values_outlive_collections_and_dropped_ones_do_not) {
  run_script("loop { repeat 10 { array(2000, 0) }; yield }");
  mt_value kept[16];
  for (int i = 0; i < 400; i++) {
    if (i >= 16) {
      expect_shown(mt_get(vm, kept[i % 16], mt_number(0)), text_printf("%8000d", i - 16));
      expect_ok(mt_drop(vm, kept[i % 16]));
    }
    kept[i % 16] =
        mt_keep(vm, mt_array(vm, (mt_value[]){mt_string(vm, text_printf("%8000d", i))}, 1));
    step_frames(1);
  }
  cr_expect_gt(mt_get_stats(vm).collections, 2);
  cr_expect_lt(host.held, 400 * 8000);
}
