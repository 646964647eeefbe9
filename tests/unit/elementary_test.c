// The elementary functions against MPFR, which also follows Annex F for special values.
#include "base/elementary.h"

#include "base/double_double.h"
#include "seeded.h"

#include <criterion/criterion.h>
#include <float.h>
#include <mpfr.h>

// Define it larger for a thorough run; `--verbose` shows the worst errors.
#ifndef SAMPLES
#define SAMPLES 3000
#endif

// A function has either one argument or two.
typedef struct {
  const char *name;
  double ulp_limit;
  double (*unary)(double);
  int (*unary_reference)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
  double (*binary)(double, double);
  int (*binary_reference)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
} Subject;

#define UNARY(f, limit) {#f, limit, .unary = mt_math_##f, .unary_reference = mpfr_##f}
#define BINARY(f, limit) {#f, limit, .binary = mt_math_##f, .binary_reference = mpfr_##f}

enum { SIN, COS, TAN, ASIN, ACOS, EXP, LOG, ATAN2, POW, HYPOT, SUBJECTS };

// The limits of exp and pow allow for the second rounding of a subnormal result.
static const Subject subjects[SUBJECTS] = {
    UNARY(sin, 0.55), UNARY(cos, 0.55), UNARY(tan, 0.55),   UNARY(asin, 0.6),  UNARY(acos, 0.6),
    UNARY(exp, 0.8),  UNARY(log, 0.51), BINARY(atan2, 0.6), BINARY(pow, 0.85), BINARY(hypot, 1.4),
};

static double worst_errors[SUBJECTS];

static void report_worst_errors() {
  for (int i = 0; i < SUBJECTS; i++) {
    if (worst_errors[i] > 0) cr_log_info("%s: %.4f ulp", subjects[i].name, worst_errors[i]);
  }
  mpfr_free_cache();
}

TestSuite(elementary, .fini = report_worst_errors);

static double ulps_from(mpfr_t exact, double result) {
  double rounded = mpfr_get_d(exact, MPFR_RNDN);
  if (isnan(rounded)) return isnan(result) ? 0 : INFINITY;
  if (!signbit(rounded) != !signbit(result)) return INFINITY;
  if (isinf(rounded) || mpfr_zero_p(exact)) return result == rounded ? 0 : INFINITY;
  long last_place = LARGER(mpfr_get_exp(exact), DBL_MIN_EXP) - DBL_MANT_DIG;
  mpfr_sub_d(exact, exact, result, MPFR_RNDN);
  mpfr_mul_2si(exact, exact, -last_place, MPFR_RNDN);
  return fabs(mpfr_get_d(exact, MPFR_RNDN));
}

static void check_pair(int which, double a, double b) {
  const Subject *subject = &subjects[which];
  MPFR_DECL_INIT(first, DBL_MANT_DIG);
  MPFR_DECL_INIT(second, DBL_MANT_DIG);
  MPFR_DECL_INIT(exact, 80);
  mpfr_set_d(first, a, MPFR_RNDN);
  mpfr_set_d(second, b, MPFR_RNDN);
  if (subject->unary) {
    subject->unary_reference(exact, first, MPFR_RNDN);
  } else {
    subject->binary_reference(exact, first, second, MPFR_RNDN);
  }
  double result = subject->unary ? subject->unary(a) : subject->binary(a, b);
  double error = ulps_from(exact, result);
  if (!(error <= subject->ulp_limit)) {
    cr_assert_fail("%s of %a, %a is %a, off by %g ulp", subject->name, a, b, result, error);
  }
  worst_errors[which] = LARGER(worst_errors[which], error);
}

static void check(int which, double x) { check_pair(which, x, 0); }

static void check_angle(double x) {
  for (int which = SIN; which <= TAN; which++) check(which, x);
}

// Of either sign, with every exponent in the range as likely as any other.
static double scattered(uint64_t *seed, int lowest, int highest) {
  int exponent = (int)floor(seeded_between(seed, lowest, highest));
  double size = ldexp(seeded_between(seed, 1, 2), exponent);
  return seeded_bits(seed) % 2 ? size : -size;
}

Test(elementary, special_values) {
  static const double sizes[] = {0,
                                 DBL_TRUE_MIN,
                                 DBL_MIN,
                                 0x1p-500,
                                 0x1p-27,
                                 0.5,
                                 1 - 0x1p-53,
                                 1,
                                 1 + 0x1p-52,
                                 2,
                                 2.5,
                                 3,
                                 709.782712893384,
                                 709.7827128933841,
                                 745.1,
                                 745.2,
                                 1023,
                                 1024,
                                 1074,
                                 1075,
                                 0x1p20,
                                 0x1p53 - 1,
                                 0x1p53,
                                 0x1p500,
                                 1e300,
                                 DBL_MAX,
                                 INFINITY,
                                 NAN};
  double values[2 * COUNT_OF(sizes)];
  for (size_t i = 0; i < COUNT_OF(values); i++) values[i] = i % 2 ? -sizes[i / 2] : sizes[i / 2];
  for (int which = 0; which < SUBJECTS; which++) {
    size_t seconds = subjects[which].binary ? COUNT_OF(values) : 1;
    for (size_t i = 0; i < COUNT_OF(values); i++) {
      for (size_t j = 0; j < seconds; j++) check_pair(which, values[i], values[j]);
    }
  }
}

Test(elementary, arguments_of_every_size) {
  uint64_t seed = 1;
  for (int which = 0; which < SUBJECTS; which++) {
    for (int i = 0; i < SAMPLES; i++) {
      double a = scattered(&seed, -1074, 1024);
      check_pair(which, a, scattered(&seed, -1074, 1024));
    }
  }
}

Test(elementary, angles) {
  uint64_t seed = 2;
  for (int i = 0; i < SAMPLES; i++) {
    check_angle(seeded_between(&seed, -7, 7));
    check_angle(scattered(&seed, -30, 30));
  }
}

Test(elementary, angles_near_the_axes) {
  for (int i = 1; i < SAMPLES; i++) check_angle(i * (NUMBER_PI / 2));

  // These are unusually close to multiples of pi/2. No double is closer than the last.
  static const double closest[] = {0x1.6c6cbc45dc8dep5, 0x1.39c6fd67805a7p18, 0x1.b951f1572eba5p23,
                                   0x1.6ac5b262ca1ffp849};
  for (size_t i = 0; i < COUNT_OF(closest); i++) {
    for (int doublings = 0; doublings < 20; doublings++) check_angle(ldexp(-closest[i], doublings));
  }
}

Test(elementary, inverse_sines) {
  uint64_t seed = 3;
  for (int which = ASIN; which <= ACOS; which++) {
    for (int i = 0; i < SAMPLES; i++) {
      double small = scattered(&seed, -54, 0);
      check(which, small);
      check(which, copysign(1, small) - small);
      check(which, seeded_between(&seed, -1, 1));
    }
  }
}

Test(elementary, points) {
  uint64_t seed = 4;
  for (int i = 0; i < 3 * SAMPLES; i++) {
    double x = i % 2 ? scattered(&seed, -1074, 1024) : seeded_between(&seed, -1000, 1000);
    double y = x * (i % 3 ? scattered(&seed, -7, 7) : scattered(&seed, -70, 70));
    check_pair(ATAN2, y, x);
    check_pair(HYPOT, x, y);
  }
}

Test(elementary, exponentials_and_logarithms) {
  uint64_t seed = 5;
  for (int i = 0; i < SAMPLES; i++) {
    check(EXP, seeded_between(&seed, -750, 715));
    check(EXP, scattered(&seed, -55, 4));
    check(LOG, seeded_between(&seed, 0, 4));
    check(LOG, 1 + scattered(&seed, -53, 0));
  }
}

Test(elementary, powers_over_the_whole_range) {
  uint64_t seed = 6;
  for (int i = 0; i < 3 * SAMPLES; i++) {
    double bases[] = {1 + scattered(&seed, -52, 0), 0, 0};
    bases[1] = seeded_between(&seed, 0.7, 1.5);
    bases[2] = fabs(scattered(&seed, -1074, 1024));
    double x = bases[i % 3];
    double y = seeded_between(&seed, -750, 715) / mt_math_log(x);
    check_pair(POW, x, y);
    check_pair(POW, -x, floor(y));
  }
}

Test(elementary, powers_that_are_doubles_are_exact) {
  for (int base = -100; base <= 100; base++) {
    double power = base;
    for (int n = 1; n < 60 && fabs(power) < 0x1p53; n++) {
      cr_assert_eq(mt_math_pow(base, n), power, "%d to the %d", base, n);
      power *= base;
    }
  }
  for (int n = -1074; n < 1024; n++) cr_assert_eq(mt_math_pow(2, n), ldexp(1, n), "%d", n);
  double power = 1;
  for (int n = 0; n <= 22; n++) {
    cr_assert_eq(mt_math_pow(10, n), power, "%d", n);
    power *= 10;
  }
  cr_assert_eq(mt_math_pow(9, 0.5), 3);
  cr_assert_eq(mt_math_pow(9, 1.5), 27);
  cr_assert_eq(mt_math_pow(81, 0.25), 3);
}

Test(elementary, identities) {
  uint64_t seed = 7;
  for (int i = 0; i < SAMPLES; i++) {
    double x = i % 2 ? scattered(&seed, -1074, 1024) : seeded_between(&seed, -7, 7);
    bool hold = mt_math_pow(x, 1) == x && mt_math_pow(x, 2) == x * x &&
                mt_math_hypot(x, 0) == fabs(x) && mt_math_sin(-x) == -mt_math_sin(x) &&
                mt_math_cos(-x) == mt_math_cos(x);
    if (!hold) cr_assert_fail("%a", x);
  }
}

// Replays and lockstep games rest on these bits, so they must not vary with machine or compiler.
Test(elementary, results_are_the_same_everywhere) {
  uint64_t seed = 8;
  uint64_t digest = 0;
  for (int which = 0; which < SUBJECTS; which++) {
    const Subject *subject = &subjects[which];
    for (int i = 0; i < 20000; i++) {
      double a = scattered(&seed, -8, i % 2 ? 4 : 40);
      double b = scattered(&seed, -8, 4);
      double result = subject->unary ? subject->unary(a) : subject->binary(a, b);
      digest ^= isnan(result) ? 0 : dd_bits_of(result);
      digest = seeded_bits(&digest);
    }
  }
  cr_assert_eq(digest, 0xc5eeb63a7ac5350cU, "%llx", (unsigned long long)digest);
}

Test(elementary, familiar_values_are_exact) {
  cr_assert_eq(mt_math_hypot(3, 4), 5);
  cr_assert_eq(mt_math_pow(10, -3), 0.001);
  cr_assert_eq(mt_math_exp(0), 1);
  cr_assert_eq(mt_math_log(1), 0);
  cr_assert_eq(mt_math_log(mt_math_exp(1)), 1);
  cr_assert_eq(mt_math_cos(0), 1);
  cr_assert_eq(mt_math_sin(NUMBER_PI / 2), 1);
  cr_assert_eq(mt_math_cos(NUMBER_PI), -1);
  cr_assert_eq(mt_math_atan2(1, 0), NUMBER_PI / 2);
  cr_assert_eq(mt_math_atan2(1, 1), NUMBER_PI / 4);
  cr_assert_eq(mt_math_atan2(0, -1), NUMBER_PI);
  cr_assert_eq(mt_math_asin(1), NUMBER_PI / 2);
  cr_assert_eq(mt_math_acos(-1), NUMBER_PI);
}
