#include "base/number_text.h"

#include "base/double_double.h"
#include "seeded.h"

#include <criterion/criterion.h>
#include <mpfr.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  double number;
  const char *text;
} Spelling;

static double parsed(const char *text) {
  double number = NAN;
  if (!mt_number_parse(text_of(text), &number)) cr_assert_fail("%.60s was refused", text);
  return number;
}

static double parsed_with_zeros(const char *before, size_t zeros, const char *after) {
  size_t size = strlen(before) + zeros + strlen(after) + 1;
  char *text = malloc(size);
  cr_assert_not_null(text);
  (void)snprintf(text, size, "%s%0*d%s", before, (int)zeros, 0, after);
  double number = parsed(text);
  free(text);
  return number;
}

Test(number_text, formats_as_javascript_does) {
  static const Spelling spellings[] = {
      {0, "0"},
      {-0.0, "0"},
      {7, "7"},
      {-1200, "-1200"},
      {0.5, "0.5"},
      {-12.25, "-12.25"},
      {0.1, "0.1"},
      {0.1 + 0.2, "0.30000000000000004"},
      {1.0 / 3, "0.3333333333333333"},
      {1e-6, "0.000001"},
      {1e-7, "1e-7"},
      {1.5e-9, "1.5e-9"},
      {-1.2345678901234567e-6, "-0.0000012345678901234567"},
      {999999999999999.9, "999999999999999.9"},
      {0x1p53, "9007199254740992"},
      {0x1p64, "18446744073709552000"},
      {1e20, "100000000000000000000"},
      {1e21, "1e+21"},
      {1e23, "1e+23"},
      {0x1p-24, "5.960464477539063e-8"},
      {0x1p-44, "5.684341886080802e-14"},
      {DBL_MAX, "1.7976931348623157e+308"},
      {DBL_MIN, "2.2250738585072014e-308"},
      {DBL_TRUE_MIN, "5e-324"},
      {3 * DBL_TRUE_MIN, "1.5e-323"},
      {INFINITY, "inf"},
      {-INFINITY, "-inf"},
      {NAN, "nan"},
      {-NAN, "nan"},
  };
  for (size_t i = 0; i < COUNT_OF(spellings); i++) {
    char space[NUMBER_TEXT_SIZE];
    Text text = mt_number_format(spellings[i].number, space);
    cr_assert_str_eq(text.bytes, spellings[i].text);
    cr_assert_eq(text.size, strlen(spellings[i].text));
  }
}

Test(number_text, formatted_numbers_read_back) {
  uint64_t seed = 1;
  for (int i = 0; i < 20000; i++) {
    double number = i % 2 ? dd_from_bits(seeded_bits(&seed) % dd_bits_of(INFINITY))
                          : seeded_between(&seed, 0, 1000);
    char space[NUMBER_TEXT_SIZE];
    if (parsed(mt_number_format(number, space).bytes) != number) cr_assert_fail("%a", number);
  }
}

Test(number_text, short_decimals_keep_their_spelling) {
  uint64_t seed = 2;
  for (int i = 0; i < 20000; i++) {
    char text[NUMBER_TEXT_SIZE];
    char space[NUMBER_TEXT_SIZE];
    int whole = (int)(seeded_bits(&seed) % 1000000000) >> i % 31;
    int fraction = (int)(seeded_bits(&seed) % 100000);
    (void)snprintf(text, sizeof text, "%d.%d%d", whole, fraction, 1 + i % 9);
    mt_number_format(parsed(text), space);
    if (strcmp(space, text) != 0) cr_assert_fail("%s became %s", text, space);
  }
}

Test(number_text, fixed) {
  char space[FIXED_TEXT_SIZE];
  cr_assert_str_eq(mt_number_fixed(3.14159, 2, space).bytes, "3.14");
  cr_assert_str_eq(mt_number_fixed(2.5, 0, space).bytes, "2");
  cr_assert_str_eq(mt_number_fixed(-0.001, 1, space).bytes, "-0.0");
  cr_assert_str_eq(mt_number_fixed(0.1, 20, space).bytes, "0.10000000000000000555");
  cr_assert_str_eq(mt_number_fixed(-INFINITY, 2, space).bytes, "-inf");
  cr_assert_str_eq(mt_number_fixed(-NAN, 2, space).bytes, "nan");
  cr_assert_eq(mt_number_fixed(-DBL_MAX, MAX_FIXED_DIGITS, space).size, 311 + MAX_FIXED_DIGITS);
}

Test(number_text, reads_literals) {
  static const Spelling spellings[] = {
      {0, "0"},
      {7, "007"},
      {0.5, ".5"},
      {0.05, "0.050"},
      {1000, "1e3"},
      {1000, "1E+3"},
      {0.0015, "1.5e-3"},
      {1000, "1_000"},
      {10.25e10, "1_0.2_5e1_0"},
      {255, "0xff"},
      {0xabcd, "0XAb_Cd"},
      {0x1e3, "0x1e3"},
      {1e23, "1e23"},
      {0x1p53, "9007199254740993"},
      {0x1p53, "0x20000000000001"},
      {0x1p93, "0x200000000000010000000000"},
      {0x1p93 + 0x1p41, "0x200000000000010000000001"},
      {DBL_MAX, "1.7976931348623158e308"},
      {INFINITY, "1.7976931348623159e308"},
      {DBL_TRUE_MIN, "3e-324"},
      {0, "2e-324"},
      {INFINITY, "1e99999999999999999999999"},
      {0, "1e-99999999999999999999999"},
      {0, "0e999"},
  };
  for (size_t i = 0; i < COUNT_OF(spellings); i++) {
    cr_assert_eq(parsed(spellings[i].text), spellings[i].number, "%s", spellings[i].text);
  }
}

Test(number_text, refuses_anything_else) {
  static const char *const texts[] = {"",     ".",     "1.",    "1.e3",  "e3",   ".e3",  "1e",
                                      "1e+",  "1e+-3", "1e1.5", "1.2.3", "1..2", "-1",   "+1",
                                      " 1",   "1 ",    "1,5",   "_1",    "1_",   "1__0", "1_.5",
                                      "1._5", "1_e3",  "1e_3",  "0x",    "0x_f", "0xf_", "0xg",
                                      "00x1", "0x1.8", "0x1p3", "1f",    "inf",  "nan"};
  for (size_t i = 0; i < COUNT_OF(texts); i++) {
    double number = 0;
    cr_assert_not(mt_number_parse(text_of(texts[i]), &number), "%s", texts[i]);
  }
}

Test(number_text, reads_no_further_than_the_size) {
  double number = 0;
  cr_assert(mt_number_parse((Text){"1234", 2}, &number));
  cr_assert_eq(number, 12);
  cr_assert_not(mt_number_parse((Text){"1\0", 2}, &number));
}

Test(number_text, reads_any_length) {
  cr_assert_eq(parsed_with_zeros("", 100000, "1.5"), 1.5);
  cr_assert_eq(parsed_with_zeros("1", 100000, "e-100000"), 1);
  cr_assert_eq(parsed_with_zeros("0.", 100000, "25e100001"), 2.5);
  cr_assert_eq(parsed_with_zeros("1e", 100000, "2"), 100);
  cr_assert_eq(parsed_with_zeros("1", 100000, ""), INFINITY);
  cr_assert_eq(parsed_with_zeros("0x1", 100000, ""), INFINITY);
  cr_assert_eq(parsed_with_zeros("0x", 100000, "f"), 15);
}

Test(number_text, a_distant_digit_breaks_a_tie) {
  uint64_t seed = 3;
  for (int i = 0; i < 200; i++) {
    // Midpoints have the most digits among the smallest numbers.
    uint64_t below = seeded_bits(&seed) % dd_bits_of(i % 2 ? DBL_MAX : 2 * DBL_MIN);
    MPFR_DECL_INIT(midpoint, 64);
    mpfr_set_d(midpoint, dd_from_bits(below), MPFR_RNDN);
    mpfr_add_d(midpoint, midpoint, dd_from_bits(below + 1), MPFR_RNDN);
    mpfr_div_2ui(midpoint, midpoint, 1, MPFR_RNDN);
    char text[1100];
    mpfr_snprintf(text, sizeof text, "%.1000Re", midpoint);
    cr_assert_eq(dd_bits_of(parsed(text)), below + below % 2);
    text[1001] = '1';
    cr_assert_eq(dd_bits_of(parsed(text)), below + 1);
  }
  mpfr_free_cache();
}
