// Exponentials, logarithms, powers and the hypotenuse.
#include "base/double_double.h"
#include "base/elementary.h"

enum { OCTAVE_STEPS = 32, FIRST_LOG_STEP = 23, LAST_LOG_STEP = 45 };

// The high part is a multiple of 2^-36, so its product with up to 2^16 steps is exact.
static const DoubleDouble log_of_two = {0x1.62e42fefap-1, 0x1.cf79abc9e3b3ap-40};

// 2^(i / 32).
static const DoubleDouble step_powers[OCTAVE_STEPS] = {
    {1, 0},
    {0x1.059b0d3158574p+0, 0x1.d73e2a475b465p-55},
    {0x1.0b5586cf9890fp+0, 0x1.8a62e4adc610bp-54},
    {0x1.11301d0125b51p+0, -0x1.6c51039449b3ap-54},
    {0x1.172b83c7d517bp+0, -0x1.19041b9d78a76p-55},
    {0x1.1d4873168b9aap+0, 0x1.e016e00a2643cp-54},
    {0x1.2387a6e756238p+0, 0x1.9b07eb6c70573p-54},
    {0x1.29e9df51fdee1p+0, 0x1.612e8afad1255p-55},
    {0x1.306fe0a31b715p+0, 0x1.6f46ad23182e4p-55},
    {0x1.371a7373aa9cbp+0, -0x1.63aeabf42eae2p-54},
    {0x1.3dea64c123422p+0, 0x1.ada0911f09ebcp-55},
    {0x1.44e086061892dp+0, 0x1.89b7a04ef80dp-59},
    {0x1.4bfdad5362a27p+0, 0x1.d4397afec42e2p-56},
    {0x1.5342b569d4f82p+0, -0x1.07abe1db13cadp-55},
    {0x1.5ab07dd485429p+0, 0x1.6324c054647adp-54},
    {0x1.6247eb03a5585p+0, -0x1.383c17e40b497p-54},
    {0x1.6a09e667f3bcdp+0, -0x1.bdd3413b26456p-54},
    {0x1.71f75e8ec5f74p+0, -0x1.16e4786887a99p-55},
    {0x1.7a11473eb0187p+0, -0x1.41577ee04992fp-55},
    {0x1.82589994cce13p+0, -0x1.d4c1dd41532d8p-54},
    {0x1.8ace5422aa0dbp+0, 0x1.6e9f156864b27p-54},
    {0x1.93737b0cdc5e5p+0, -0x1.75fc781b57ebcp-57},
    {0x1.9c49182a3f09p+0, 0x1.c7c46b071f2bep-56},
    {0x1.a5503b23e255dp+0, -0x1.d2f6edb8d41e1p-54},
    {0x1.ae89f995ad3adp+0, 0x1.7a1cd345dcc81p-54},
    {0x1.b7f76f2fb5e47p+0, -0x1.5584f7e54ac3bp-56},
    {0x1.c199bdd85529cp+0, 0x1.11065895048ddp-55},
    {0x1.cb720dcef9069p+0, 0x1.503cbd1e949dbp-56},
    {0x1.d5818dcfba487p+0, 0x1.2ed02d75b3707p-55},
    {0x1.dfc97337b9b5fp+0, -0x1.1a5cd4f184b5cp-54},
    {0x1.ea4afa2a490dap+0, -0x1.e9c23179c2893p-54},
    {0x1.f50765b6e454p+0, 0x1.9d3e12dd8a18bp-54},
};

// log(i / 32), from FIRST_LOG_STEP on. The high parts are multiples of 2^-36.
static const DoubleDouble step_logs[LAST_LOG_STEP - FIRST_LOG_STEP + 1] = {
    {-0x1.522ae0738p-2, -0x1.47af9c205931dp-39}, {-0x1.269621134p-2, -0x1.b724f077d6ecfp-39},
    {-0x1.f991c6cbp-3, -0x1.d9bcbecca0cdfp-38},  {-0x1.a93ed3c88p-3, -0x1.6cf1b795f53bdp-38},
    {-0x1.5bf406b58p-3, 0x1.e127023eb6898p-38},  {-0x1.1178e8228p-3, 0x1.b8421cc74be04p-43},
    {-0x1.9335e5d6p-4, 0x1.ad9dd478a857p-38},    {-0x1.08598b5ap-4, 0x1.c5f9775c02641p-40},
    {-0x1.0415d89ep-5, -0x1.d1111c05cf1d7p-39},  {0, 0},
    {0x1.f829b0e8p-6, -0x1.f33fecc1c0fb1p-40},   {0x1.f0a30c02p-5, -0x1.d3ab33d066d1dp-38},
    {0x1.6f0d28aep-4, 0x1.5ad2e6f9266e8p-38},    {0x1.e27076e3p-4, -0x1.434685855ep-38},
    {0x1.29552f82p-3, -0x1.5b967f4471dfcp-44},   {0x1.5ff3070a8p-3, -0x1.b0b0de3077d7ep-41},
    {0x1.9525a9cf8p-3, -0x1.d4a5c4df67c56p-38},  {0x1.c8ff7c798p-3, 0x1.4d10d612ec0f8p-38},
    {0x1.fb9186d6p-3, -0x1.c1d572aab993dp-39},   {0x1.1675cabacp-2, -0x1.67c7f18ce0aa4p-40},
    {0x1.2e8e2baep-2, 0x1.1d309c2cc91a8p-38},    {0x1.4618bc21cp-2, 0x1.7b09f42decdedp-40},
    {0x1.5d1bdbf58p-2, 0x1.394a11b1c1ee4p-43},
};

// For the exponents of normal numbers.
static double two_to_the(int exponent) { return dd_from_bits((uint64_t)(exponent + 1023) << 52); }

// e^x = 2^(steps / 32) e^r, where r is small enough for a short Taylor series.
ALWAYS_INLINE double exp_of_sum(DoubleDouble x) {
  if (UNLIKELY(!(fabs(x.high) < 750))) return x.high < 0 ? 0 : x.high * INFINITY;
  double steps = nearest_whole(x.high * (OCTAVE_STEPS / (log_of_two.high + log_of_two.low)));
  double r = (x.high - steps * (log_of_two.high / OCTAVE_STEPS)) +
             (x.low - steps * (log_of_two.low / OCTAVE_STEPS));
  double r2 = r * r;
  double far_terms = (1.0 / 24 + r * (1.0 / 120)) + r2 * (1.0 / 720 + r * (1.0 / 5040));
  double growth = r + (r2 * (1.0 / 2 + r * (1.0 / 6)) + r2 * r2 * far_terms);

  int step = (int)((unsigned)(int)steps % OCTAVE_STEPS);
  int octaves = ((int)steps - step) / OCTAVE_STEPS;
  DoubleDouble power = step_powers[step];
  double result = power.high + (power.low + power.high * growth);

  // Scaling in two halves reaches the subnormal numbers and infinity.
  return result * two_to_the(octaves / 2) * two_to_the(octaves - octaves / 2);
}

// The logarithm of a positive, finite number, to the 65 bits or so that a power needs.
ALWAYS_INLINE DoubleDouble log_as_sum(double x) {
  int octaves = 0;
  if (UNLIKELY(x < DBL_MIN)) {
    x *= 0x1p52;
    octaves = -52;
  }

  // x = 2^octaves m, where m is in [0.71, 1.42), so that nothing cancels when x is near 1.
  uint64_t bits = dd_bits_of(x);
  int exponent = (int)((bits + (dd_bits_of(1) - dd_bits_of(0.71))) >> 52) - 1023;
  double m = dd_from_bits(bits - ((uint64_t)exponent << 52));
  octaves += exponent;

  // log m = log c + 2 atanh s, where s = (m - c) / (m + c) is more precisely head + tail.
  double steps = nearest_whole(m * OCTAVE_STEPS);
  double c = steps / OCTAVE_STEPS;
  double inverse = 1 / (m + c);
  double s = (m - c) * inverse;
  double head = dd_split(s).high;
  DoubleDouble gap = dd_split(m - c);
  double tail = ((m - c) - head * (2 * c) - head * gap.high - head * gap.low) * inverse;
  double s2 = s * s;
  double s4 = s2 * s2;
  double series =
      s * s2 * (2.0 / 3 + (s2 * (2.0 / 5) + s4 * (2.0 / 7 + s2 * (2.0 / 9) + s4 * (2.0 / 11))));

  DoubleDouble known = step_logs[(int)steps - FIRST_LOG_STEP];
  DoubleDouble sum = dd_sum(octaves * log_of_two.high + known.high, 2 * head);
  return dd_sum(sum.high, (sum.low + (octaves * log_of_two.low + known.low) + 2 * tail) + series);
}

double mt_math_exp(double x) { return exp_of_sum((DoubleDouble){x, 0}); }

double mt_math_log(double x) {
  if (LIKELY(x > 0 && x < INFINITY)) return log_as_sum(x).high;
  if (x == 0) return -INFINITY;
  return x < 0 ? NAN : x;
}

// The error before the last rounding is far below half a place, so a power that is a double comes
// out exactly.
static double power_of_size(double size, double y) {
  if (size == 1) return 1;
  if (UNLIKELY(!(size > 0 && size < INFINITY))) return mt_math_exp(y * mt_math_log(size));
  DoubleDouble logarithm = log_as_sum(size);
  DoubleDouble product = dd_product(y, logarithm.high);
  product.low += y * logarithm.low;
  return exp_of_sum(product);
}

double mt_math_pow(double x, double y) {
  if (y == 2) return x * x;
  if (y == 0) return 1;
  if (y == -1) return 1 / x;
  if (!signbit(x)) return y == 0.5 ? sqrt(x) : power_of_size(x, y);

  // A negative number has only whole powers, but those of -0 and -inf are limits.
  bool whole = floor(y) == y;
  if (!whole && x < 0 && x > -INFINITY) return NAN;
  double power = power_of_size(-x, y);
  return whole && floor(y / 2) != y / 2 ? -power : power;
}

// The plain formula is within 1.4 ulp, as long as the larger square is well within range.
double mt_math_hypot(double x, double y) {
  double square = x * x + y * y;
  if (LIKELY(square > 0x1p-900 && square < INFINITY)) return sqrt(square);
  if (isinf(x) || isinf(y)) return INFINITY;
  double scale = square > 1 ? 0x1p-600 : 0x1p600;
  x *= scale;
  y *= scale;
  return sqrt(x * x + y * y) / scale;
}
