// What the operators mean for numbers, for the interpreter and the constant folder alike.
// Each gives NaN if an operand is NaN; the bit operators also if one is not a whole number.
#ifndef MT_BASE_ARITHMETIC_H
#define MT_BASE_ARITHMETIC_H

#include "base/common.h"

#include <float.h>
#include <math.h>

#ifdef __x86_64__
#include <emmintrin.h>
#endif

static_assert(FLT_EVAL_METHOD != 2, "x87 arithmetic rounds twice: build with -msse2 -mfpmath=sse");

#define NUMBER_PI 3.141592653589793

// Rounds toward zero. NaN, and whatever does not fit, gives INT64_MIN.
static inline int64_t whole_part(double number) {
#if defined(__x86_64__) && defined(__GNUC__)
  // The processor does just that, though gcc gets it wrong when it folds a constant.
  if (!__builtin_constant_p(number)) return _mm_cvttsd_si64(_mm_set_sd(number));
#endif
  return fabs(number) < 0x1p63 ? (int64_t)number : INT64_MIN;
}

// For a number below 2^51 in size. The sum has no room for a fraction.
static inline double nearest_whole(double number) { return (number + 0x1.8p52) - 0x1.8p52; }

// libm's `floor` is exact too, but a call.
static inline double number_floor(double number) {
  int64_t whole = whole_part(number);
  if (UNLIKELY(whole == INT64_MIN)) return number;
  return copysign((double)(whole - ((double)whole > number)), number);
}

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

static inline double number_clamp(double x, double low, double high) {
  return number_min(number_max(x, low), high);
}

static inline double number_lerp(double from, double to, double t) {
  return from + (to - from) * t;
}

// The exact remainder, with the sign of `b`.
double mt_number_remainder(double a, double b);

// The same, or NaN where that would be slow: its time grows with the logarithm of a / b.
ALWAYS_INLINE double number_remainder_if_quick(double a, double b) {
  double whole_b = nearest_whole(b);
  if (UNLIKELY(!(fabs(a) + b < 0x1p50) || islessgreater(whole_b > 1 ? whole_b : 1, b)))
    return fabs(a) <= fabs(b) * 0x1p64 ? mt_number_remainder(a, b) : NAN;
  // The quotient is within one of a / b, and nothing else here rounds.
  double rest = (a + 0.0) - nearest_whole(a * (1 / b)) * b; // never -0
  // This adds b if the rest is negative. gcc would make a test into an unpredictable branch.
  return rest + (b / 2 - copysign(b / 2, rest));
}

// A whole number modulo 2^32. False for any other.
ALWAYS_INLINE bool number_to_bits(double number, uint32_t *bits) {
  int64_t whole = whole_part(number);
  if (UNLIKELY(whole == INT64_MIN)) {
    if (!isfinite(number)) return false;
    number = fabs(number) < 0x1p84 ? fmod(number, 0x1p32) : 0;
    whole = whole_part(number);
  }
  *bits = (uint32_t)whole;
  return !islessgreater((double)whole, number);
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
