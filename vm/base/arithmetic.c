#include "base/arithmetic.h"

double mt_number_remainder(double a, double b) {
  // Wrapping an angle or a position seldom goes round more than once, and `fmod` is slow.
  if (a > 0 && a < b) return a;
  if (a >= b && a < 2 * b) return a - b;
  int64_t whole_a = whole_part(a);
  int64_t whole_b = whole_part(b);
  bool are_whole =
      whole_a != INT64_MIN && whole_b > 0 && (double)whole_a == a && (double)whole_b == b;
  double rest = are_whole ? (double)(whole_a % whole_b) : fmod(a, b);
  if (rest == 0) return copysign(0, b);
  return (rest < 0) != (b < 0) ? rest + b : rest;
}
