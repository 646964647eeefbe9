// The C library does the hard conversions. Its decimal point depends on the host's locale, so it is
// never given one, and the one that it writes is skipped.
#include "base/number_text.h"

#include "base/arithmetic.h"

#include <float.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

// The powers of ten that are doubles. One product or quotient with them is correctly rounded.
static const double exact_tens[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

enum {
  LAST_EXACT_TEN = COUNT_OF(exact_tens) - 1,
  WHOLE_TEXT_SIZE = 20,   // The digits of any uint64_t.
  DECIDING_DIGITS = 768,  // No midpoint between two doubles has more significant digits.
  EXPONENT_BEYOND = 9999, // That many digits overflow or vanish well before this exponent.
  EXPONENT_TEXT_SIZE = sizeof "e-9999",
};

// The number digits * 10^exponent.
typedef struct {
  uint64_t digits;
  int exponent;
} Decimal;

// The value of a digit in a base up to 16, and 16 for any other byte.
static unsigned numeral_value(char byte) {
  if (byte >= '0' && byte <= '9') return (unsigned)(byte - '0');
  int lower = byte | 0x20;
  return lower >= 'a' && lower <= 'f' ? (unsigned)(lower - 'a' + 10) : 16;
}

// Writing. Each `spell` function gives the end of what it wrote.

static char *spell_bytes(char *out, const char *bytes, int size) {
  memcpy(out, bytes, (size_t)size);
  return out + size;
}

static char *spell_zeros(char *out, int count) {
  memset(out, '0', (size_t)count);
  return out + count;
}

static char *spell_whole(char *out, uint64_t whole) {
  char *end = out + 1;
  for (uint64_t rest = whole; rest >= 10; rest /= 10) end++;
  for (char *at = end; at > out; whole /= 10) *--at = (char)('0' + whole % 10);
  return end;
}

static char *spell_exponent(char *out, int exponent) {
  out = spell_bytes(out, exponent < 0 ? "e-" : "e+", 2);
  return spell_whole(out, (uint64_t)abs(exponent));
}

// Puts a point after the first `point` digits, unless that is all of them.
static char *spell_with_point(char *out, const char *digits, int count, int point) {
  out = spell_bytes(out, digits, point);
  if (point == count) return out;
  *out++ = '.';
  return spell_bytes(out, digits + point, count - point);
}

static char *spell_decimal(char *out, Decimal decimal) {
  char digits[WHOLE_TEXT_SIZE];
  int count = (int)(spell_whole(digits, decimal.digits) - digits);
  int point = count + decimal.exponent;
  while (count > 1 && digits[count - 1] == '0') count--;

  if (point > 21 || point < -5) {
    return spell_exponent(spell_with_point(out, digits, count, 1), point - 1);
  }
  if (point >= count) return spell_zeros(spell_bytes(out, digits, count), point - count);
  if (point > 0) return spell_with_point(out, digits, count, point);
  return spell_bytes(spell_zeros(spell_bytes(out, "0.", 2), -point), digits, count);
}

static Text finish_number_text(const char *start, char *end) {
  *end = '\0';
  return (Text){start, (size_t)(end - start)};
}

// The double nearest to digits * 10^exponent. There is room for an exponent after the digits.
static double value_of_digits(char *digits, size_t count, int exponent) {
  if (count <= DBL_DIG && abs(exponent) <= LAST_EXACT_TEN) {
    int64_t whole = 0;
    for (size_t i = 0; i < count; i++) whole = whole * 10 + (digits[i] - '0');
    double scale = exact_tens[abs(exponent)];
    return exponent < 0 ? (double)whole / scale : (double)whole * scale;
  }
  *spell_exponent(digits + count, exponent) = '\0';
  return strtod(digits, nullptr);
}

static double value_of_decimal(Decimal decimal) {
  char digits[WHOLE_TEXT_SIZE + EXPONENT_TEXT_SIZE];
  size_t count = (size_t)(spell_whole(digits, decimal.digits) - digits);
  return value_of_digits(digits, count, decimal.exponent);
}

static Decimal nearest_decimal(double number, int count) {
  char text[NUMBER_TEXT_SIZE + MB_LEN_MAX];
  (void)snprintf(text, sizeof text, "%.*e", count - 1, number);
  const char *mark = strrchr(text, 'e');
  Decimal decimal = {numeral_value(text[0]), (int)strtol(mark + 1, nullptr, 10) - (count - 1)};
  for (const char *at = mark - (count - 1); at < mark; at++) {
    decimal.digits = decimal.digits * 10 + numeral_value(*at);
  }
  return decimal;
}

// The decimal of `count` digits or more that is the first to read back as the number.
static Decimal search_decimals(double number, int count) {
  for (; count < DBL_DECIMAL_DIG; count++) {
    Decimal decimal = nearest_decimal(number, count);
    double value = value_of_decimal(decimal);
    if (value == number) return decimal;

    // The gap above a power of two is twice the gap below, so a farther decimal may still do.
    decimal.digits++;
    if (value < number && value_of_decimal(decimal) == number) return decimal;
  }
  return nearest_decimal(number, DBL_DECIMAL_DIG);
}

// At most one decimal of DBL_DIG digits reads as a given normal number. So if one does, it is the
// shortest, padded with zeros.
static Decimal shortest_decimal(double number) {
  if (number < DBL_MIN) return search_decimals(number, 1);
  if (number < 1e-8 || number >= 1e15) return search_decimals(number, DBL_DIG);

  int places = 0;
  while (places < LAST_EXACT_TEN && number * exact_tens[places + 1] < 1e15) places++;
  int64_t digits = (int64_t)(number * exact_tens[places] + 0.5);
  if ((double)digits / exact_tens[places] == number) return (Decimal){(uint64_t)digits, -places};
  return search_decimals(number, DBL_DIG + 1);
}

Text mt_number_format(double number, char space[NUMBER_TEXT_SIZE]) {
  char *out = space;
  if (number < 0) *out++ = '-';
  number = fabs(number);
  if (number <= 0x1p53 && (double)(int64_t)number == number) {
    out = spell_whole(out, (uint64_t)number);
  } else if (isfinite(number)) {
    out = spell_decimal(out, shortest_decimal(number));
  } else {
    out = spell_bytes(out, isnan(number) ? "nan" : "inf", 3);
  }
  return finish_number_text(space, out);
}

Text mt_number_fixed(double number, int digits, char space[FIXED_TEXT_SIZE]) {
  assert(digits >= 0 && digits <= MAX_FIXED_DIGITS);
  if (!isfinite(number)) return mt_number_format(number, space);

  char text[FIXED_TEXT_SIZE + MB_LEN_MAX];
  int size = snprintf(text, sizeof text, "%.*f", digits, number);
  char *out = spell_bytes(space, text, (int)strspn(text, "-0123456789"));
  if (digits > 0) {
    *out++ = '.';
    out = spell_bytes(out, text + size - digits, digits);
  }
  return finish_number_text(space, out);
}

// Reading. Each `take` function removes what it read from the start of `rest`.

static bool take_either_byte(Text *rest, char one, char other) {
  if (rest->size == 0 || (rest->bytes[0] != one && rest->bytes[0] != other)) return false;
  *rest = (Text){rest->bytes + 1, rest->size - 1};
  return true;
}

// Takes digits, with single underscores between them. False if there are none.
static bool take_numerals(Text *rest, unsigned base, Text *numerals) {
  size_t size = 0;
  for (size_t at = 0; at < rest->size; at++) {
    if (numeral_value(rest->bytes[at]) < base) {
      size = at + 1;
    } else if (rest->bytes[at] != '_' || at == 0 || at > size) {
      break;
    }
  }
  if (size == 0) return false;
  *numerals = (Text){rest->bytes, size};
  *rest = (Text){rest->bytes + size, rest->size - size};
  return true;
}

static bool take_signed_exponent(Text *rest, int64_t *exponent) {
  bool negative = rest->size > 0 && rest->bytes[0] == '-';
  take_either_byte(rest, '+', '-');
  Text numerals;
  if (!take_numerals(rest, 10, &numerals)) return false;

  // No text is long enough to make up for an exponent that reaches the limit.
  int64_t size = 0;
  for (size_t i = 0; i < numerals.size && size < INT64_MAX / 100; i++) {
    if (numerals.bytes[i] != '_') size = size * 10 + numeral_value(numerals.bytes[i]);
  }
  *exponent = negative ? -size : size;
  return true;
}

// The significant digits of a literal. Of those past DECIDING_DIGITS it only matters whether any is
// not zero.
typedef struct {
  char digits[DECIDING_DIGITS + 1 + EXPONENT_TEXT_SIZE];
  size_t count;
  int64_t exponent;
} Significand;

static void extend_significand(Significand *significand, Text numerals, bool after_point) {
  for (size_t i = 0; i < numerals.size; i++) {
    char digit = numerals.bytes[i];
    if (digit == '_') continue;
    if (after_point) significand->exponent--;
    if (significand->count > DECIDING_DIGITS) {
      significand->exponent++;
      if (digit != '0') significand->digits[DECIDING_DIGITS] = digit;
    } else if (significand->count > 0 || digit != '0') {
      significand->digits[significand->count++] = digit;
    }
  }
}

static bool parse_decimal_literal(Text rest, double *number) {
  Text whole = {};
  Text fraction = {};
  int64_t exponent = 0;
  bool has_digits = take_numerals(&rest, 10, &whole);
  if (take_either_byte(&rest, '.', '.')) has_digits = take_numerals(&rest, 10, &fraction);
  if (take_either_byte(&rest, 'e', 'E') && !take_signed_exponent(&rest, &exponent)) return false;
  if (!has_digits || rest.size > 0) return false;

  Significand significand;
  significand.count = 0;
  significand.exponent = exponent;
  extend_significand(&significand, whole, false);
  extend_significand(&significand, fraction, true);
  exponent = LARGER(-EXPONENT_BEYOND, SMALLER(significand.exponent, EXPONENT_BEYOND));
  if (significand.count == 0) exponent = 0;
  *number = value_of_digits(significand.digits, significand.count, (int)exponent);
  return true;
}

static bool parse_hex_literal(Text rest, double *number) {
  Text numerals;
  if (!take_numerals(&rest, 16, &numerals) || rest.size > 0) return false;

  // Once `leading` is full, its last bit tells the rounding whether anything but zeros followed.
  uint64_t leading = 0;
  double scale = 1;
  for (size_t i = 0; i < numerals.size; i++) {
    if (numerals.bytes[i] == '_') continue;
    unsigned digit = numeral_value(numerals.bytes[i]);
    if (leading >> 60 == 0) {
      leading = leading << 4 | digit;
    } else {
      leading |= digit != 0;
      scale *= 16;
    }
  }
  *number = (double)leading * scale;
  return true;
}

bool mt_number_parse(Text text, double *number) {
  Text rest = text;
  if (take_either_byte(&rest, '0', '0') && take_either_byte(&rest, 'x', 'X')) {
    return parse_hex_literal(rest, number);
  }
  return parse_decimal_literal(text, number);
}
