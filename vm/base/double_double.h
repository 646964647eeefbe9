// Sums and products without rounding error, from which the elementary functions are built. They
// hold only if each operation is rounded to a double on its own, and none is fused or reordered.
#ifndef MT_BASE_DOUBLE_DOUBLE_H
#define MT_BASE_DOUBLE_DOUBLE_H

#include "base/arithmetic.h"

// What NUMBER_PI lacks of pi.
#define NUMBER_PI_LOW 0x1.1a62633145c07p-53

// The number high + low, where `low` is much the smaller.
typedef struct {
  double high;
  double low;
} DoubleDouble;

static inline uint64_t dd_bits_of(double x) {
  uint64_t bits;
  memcpy(&bits, &x, sizeof bits);
  return bits;
}

static inline double dd_from_bits(uint64_t bits) {
  double x;
  memcpy(&x, &bits, sizeof x);
  return x;
}

// Two halves of 26 bits each, so that a product of halves is exact. For |x| < 2^996.
static inline DoubleDouble dd_split(double x) {
  double scaled = x * (0x1p27 + 1);
  double high = scaled - (scaled - x);
  return (DoubleDouble){high, x - high};
}

// Exact if `a` is the larger in size, or any other multiple of the last place of `b`.
static inline DoubleDouble dd_sum(double a, double b) {
  double high = a + b;
  return (DoubleDouble){high, b - (high - a)};
}

// Exact unless it overflows or underflows.
static inline DoubleDouble dd_product(double a, double b) {
  DoubleDouble x = dd_split(a);
  DoubleDouble y = dd_split(b);
  double high = a * b;
  double low = (x.high * y.high - high) + x.high * y.low + x.low * y.high + x.low * y.low;
  return (DoubleDouble){high, low};
}

// What is left of `a` after taking b * c, which is within a factor of two of it.
static inline double dd_residue(double a, double b, double c) {
  DoubleDouble product = dd_product(b, c);
  return (a - product.high) - product.low;
}

#endif
