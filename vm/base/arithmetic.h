// What the operators mean for numbers, for the interpreter and the constant folder alike.
// Each gives NaN if an operand is NaN; the bit operators also if one is not a whole number.
#ifndef MT_BASE_ARITHMETIC_H
#define MT_BASE_ARITHMETIC_H

#include "base/common.h"

#include <math.h>

#define NUMBER_PI 3.141592653589793

// Every whole number up to this one is a double.
#define LARGEST_EXACT 9007199254740992.0

static inline double number_add(double a, double b) { return a + b; }
static inline double number_subtract(double a, double b) { return a - b; }
static inline double number_multiply(double a, double b) { return a * b; }
static inline double number_divide(double a, double b) { return a / b; }

static inline double number_min(double a, double b) {
  return isunordered(a, b) ? NAN : b < a ? b : a;
}
static inline double number_max(double a, double b) {
  return isunordered(a, b) ? NAN : b > a ? b : a;
}

// The exact remainder, with the sign of `b`.
static inline double number_remainder(double a, double b) {
  if (LIKELY(a >= 0 && a < LARGEST_EXACT && b >= 1 && b < LARGEST_EXACT)) {
    int64_t whole_a = (int64_t)a;
    int64_t whole_b = (int64_t)b;
    if (LIKELY((double)whole_a == a && (double)whole_b == b)) return (double)(whole_a % whole_b);
  }
  double rest = fmod(a, b);
  if (rest == 0) return copysign(0, b);
  return (rest < 0) != (b < 0) ? rest + b : rest;
}

// A whole number modulo 2^32. False for any other.
static inline bool number_to_bits(double number, uint32_t *bits) {
  if (UNLIKELY(!(fabs(number) < 0x1p63))) {
    if (!isfinite(number)) return false;
    number = fmod(number, 0x1p32);
  }
  int64_t whole = (int64_t)number;
  *bits = (uint32_t)whole;
  return (double)whole == number;
}

#define BIT_OPERATOR(name, result)                                           \
  static inline double name(double left, double right) {                     \
    uint32_t a = 0;                                                          \
    uint32_t b = 0;                                                          \
    if (!number_to_bits(left, &a) || !number_to_bits(right, &b)) return NAN; \
    return (uint32_t)(result);                                               \
  }

BIT_OPERATOR(number_bit_and, (a & b))
BIT_OPERATOR(number_bit_or, (a | b))
BIT_OPERATOR(number_bit_xor, (a ^ b))
BIT_OPERATOR(number_shift_left, (a << (b & 31)))
BIT_OPERATOR(number_shift_right, (a >> (b & 31)))

static inline double number_bit_not(double a) { return number_bit_xor(a, UINT32_MAX); }

#endif
