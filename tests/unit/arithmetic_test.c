// The operators on numbers, and UTF-8.
#include "base/arithmetic.h"

#include "base/utf8.h"
#include "seeded.h"

#include <criterion/criterion.h>

Test(arithmetic, remainder_has_the_sign_of_its_right_side) {
  static const double rows[][3] = {
      {7, 3, 1},        {-7, 3, 2},
      {7, -3, -2},      {-7, -3, -1},
      {5.5, 2, 1.5},    {-0.25, 1, 0.75},
      {4, 1.5, 1},      {-6, 3, 0},
      {6, -3, -0.0},    {-0.0, 3, 0},
      {0x1p53, 3, 2},   {0x1p100, 7, 2},
      {5, INFINITY, 5}, {-5, INFINITY, INFINITY},
  };
  for (size_t i = 0; i < COUNT_OF(rows); i++) {
    double rest = mt_number_remainder(rows[i][0], rows[i][1]);
    cr_assert(rest == rows[i][2] && !signbit(rest) == !signbit(rows[i][2]), "%g %% %g is %g",
              rows[i][0], rows[i][1], rest);
  }
  cr_assert(isnan(mt_number_remainder(1, 0)));
  cr_assert(isnan(mt_number_remainder(INFINITY, 2)));
}

Test(arithmetic, whole_remainders_agree_with_integers) {
  uint64_t seed = 1;
  for (int i = 0; i < 10000; i++) {
    int64_t a = (int64_t)seeded_between(&seed, -0x1p53, 0x1p53);
    int64_t b = (int64_t)ldexp(seeded_between(&seed, 1, 2), i % 52) * (i % 3 ? 1 : -1);
    double rest = mt_number_remainder((double)a, (double)b);
    if (rest != (double)((a % b + b) % b)) cr_assert_fail("%a %% %a", (double)a, (double)b);
  }
}

static void expect_remainder_of_fmod(double a, double b) {
  double rest = fmod(a, b);
  double expected = rest == 0 ? 0 : rest < 0 ? rest + b : rest;
  double quick = number_remainder_if_quick(a, b);
  if (quick != expected || signbit(quick)) cr_assert_fail("%a %% %a is %a", a, b, quick);
}

// The quotient is rounded, so the hard cases lie beside multiples of half the divisor.
Test(arithmetic, quick_remainders_are_exact) {
  uint64_t seed = 2;
  for (int i = 0; i < 100000; i++) {
    double b = floor(ldexp(seeded_between(&seed, 1, 2), i % 53));
    double a = ldexp(seeded_between(&seed, -1, 1), i % 61 - 8);
    double edge = floor(a / b * 2) * b / 2;
    const double cases[] = {a, floor(a), edge, nextafter(edge, INFINITY),
                            nextafter(edge, -INFINITY)};
    for (size_t k = 0; k < COUNT_OF(cases); k++) expect_remainder_of_fmod(cases[k], b);
  }
  expect_remainder_of_fmod(-0.0, 3);
}

Test(arithmetic, floor_is_that_of_the_c_library) {
  static const double numbers[] = {0,      0.5,    1,     1.5,    0x1p52 - 0.5,
                                   0x1p53, 0x1p63, 1e300, 5e-324, INFINITY};
  for (size_t i = 0; i < 2 * COUNT_OF(numbers); i++) {
    double x = numbers[i / 2] * (i % 2 ? -1 : 1);
    cr_assert(number_floor(x) == floor(x) && !signbit(number_floor(x)) == !signbit(x), "%g", x);
  }
}

Test(arithmetic, bit_operators_work_modulo_2_to_the_32) {
  cr_assert_eq(number_bit_and(12, 10), 8);
  cr_assert_eq(number_bit_or(12, 10), 14);
  cr_assert_eq(number_bit_xor(12, 10), 6);
  cr_assert_eq(number_bit_not(0), UINT32_MAX);
  cr_assert_eq(number_bit_or(-1, 0), UINT32_MAX);
  cr_assert_eq(number_bit_or(0x1p32 + 5, 0), 5);
  cr_assert_eq(number_bit_or(0x1p63 + 0x1p11, 0), 0x1p11);
  cr_assert_eq(number_bit_or(-0x1p63 - 0x1p11, 0), 0x1p32 - 0x1p11);
  cr_assert_eq(number_bit_or(1e300, 0), 0);
  cr_assert_eq(number_shift_left(3, 31), 0x1p31);
  cr_assert_eq(number_shift_left(1, 33), 2);
  cr_assert_eq(number_shift_right(-1, -1), 1);
}

Test(arithmetic, bit_operators_need_whole_numbers) {
  static const double others[] = {0.5, -1.5, INFINITY, -INFINITY, NAN};
  for (size_t i = 0; i < COUNT_OF(others); i++) {
    cr_assert(isnan(number_bit_and(others[i], 1)));
    cr_assert(isnan(number_shift_left(1, others[i])));
    cr_assert(isnan(number_bit_not(others[i])));
  }
}

Test(arithmetic, every_operator_passes_nan_on) {
  double (*const operators[])(double, double) = {
      number_add,     number_subtract, number_multiply, number_divide,     mt_number_remainder,
      number_bit_and, number_bit_or,   number_bit_xor,  number_shift_left, number_shift_right};
  for (size_t i = 0; i < COUNT_OF(operators); i++) {
    cr_assert(isnan(operators[i](NAN, 1)) && isnan(operators[i](0, NAN)), "operator %zu", i);
  }
}

Test(utf8, every_code_point_reads_back) {
  for (uint32_t code = 0; code <= 0x10ffff; code++) {
    if (!is_code_point(code)) continue;
    char bytes[UTF8_MAX_SIZE];
    Text text = {bytes, mt_utf8_encode(code, bytes)};
    bool sound = mt_utf8_decode(bytes) == code && utf8_size(bytes[0]) == text.size &&
                 mt_utf8_valid_size(text) == text.size &&
                 mt_utf8_valid_size((Text){bytes, text.size - 1}) == 0 && mt_utf8_length(text) == 1;
    if (!sound) cr_assert_fail("U+%X", code);
  }
}

Test(utf8, encodes_the_standard_bytes) {
  char bytes[UTF8_MAX_SIZE];
  cr_assert(text_equals((Text){bytes, mt_utf8_encode(0xe9, bytes)}, text_of("é")));
  cr_assert(text_equals((Text){bytes, mt_utf8_encode(0x5f3e, bytes)}, text_of("弾")));
  cr_assert(text_equals((Text){bytes, mt_utf8_encode(0x1f600, bytes)}, text_of("😀")));
}

Test(utf8, validity_ends_at_the_first_fault) {
  static const char *const faults[] = {
      "\x80",
      "\xc3(",
      "\xe5\xbc",
      "\xc0\x80",
      "\xe0\x9f\xbf",
      "\xf0\x8f\xbf\xbf",
      "\xed\xa0\x80",
      "\xed\xbf\xbf",
      "\xf4\x90\x80\x80",
      "\xf8\x90\x80\x80",
      "\xff",
  };
  for (size_t i = 0; i < COUNT_OF(faults); i++) {
    for (size_t at = 0; at < 20; at++) {
      char bytes[32];
      memset(bytes, 'a', sizeof bytes);
      memcpy(bytes + at, faults[i], strlen(faults[i]));
      cr_assert_eq(mt_utf8_valid_size((Text){bytes, sizeof bytes}), at, "fault %zu at %zu", i, at);
    }
  }
}

Test(utf8, length_counts_code_points) {
  cr_assert_eq(mt_utf8_length(text_of("")), 0);
  cr_assert_eq(mt_utf8_length(text_of("sixteen letters!")), 16);
  cr_assert_eq(mt_utf8_length(text_of("a bullet is 弾 or 😀, plainly")), 27);
}

Test(utf8, trim_takes_every_kind_of_space) {
  cr_assert(text_equals(mt_utf8_trim(text_of("\ufeff \t弾 幕\u3000\u00a0\r\n")), text_of("弾 幕")));
  cr_assert(text_equals(mt_utf8_trim(text_of("\u200b")), text_of("\u200b")));
  cr_assert_eq(mt_utf8_trim(text_of(" \u2003 ")).size, 0);
  cr_assert_eq(mt_utf8_trim(text_of("")).size, 0);
}
