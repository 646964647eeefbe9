// Sine, cosine and tangent. An angle is a whole number of steps of pi/64, whose sines are in a
// table, and a rest so small that three terms of a Taylor series do. No branch depends on the
// quadrant.
#include "base/double_double.h"
#include "base/elementary.h"

enum { QUARTER_TURN = 32, HALF_TURN = 64, FULL_TURN = 128, FRACTION_WORDS = 6 };

// Below this, the sine and the tangent round to the angle itself.
#define TINY_ANGLE 0x1p-27

typedef struct {
  uint32_t steps; // Only its remainder by FULL_TURN matters.
  DoubleDouble rest;
} ReducedAngle;

// sin(i * pi/64). The high parts are multiples of 2^-26.
static const DoubleDouble step_sines[QUARTER_TURN + 1] = {
    {0, 0},
    {0x1.91f66p-5, -0x1.de44fd832257ap-30},
    {0x1.917a6cp-4, -0x1.eb25ea0f138c7p-31},
    {0x1.2c8106p-3, 0x1.d1cc27444c003p-28},
    {0x1.8f8b84p-3, -0x1.cb2cfaa4da337p-30},
    {0x1.f19f98p-3, -0x1.37a839542deefp-29},
    {0x1.294063p-2, -0x1.2a60fa574a369p-30},
    {0x1.58f9a7p-2, 0x1.6ac7f73f8409p-28},
    {0x1.87de2ap-2, 0x1.abaa58b469891p-28},
    {0x1.b5d101p-2, -0x1.87a8cff5264eap-28},
    {0x1.e2b5d4p-2, -0x1.fe4271387c9dcp-28},
    {0x1.0738798p-1, 0x1.22ffed9697fafp-29},
    {0x1.1c73b38p-1, 0x1.ae68c86c9774ap-29},
    {0x1.30ff8p-1, -0x1.8f47e58f7e631p-28},
    {0x1.44cf328p-1, -0x1.7b7114f3fc4afp-28},
    {0x1.57d6938p-1, -0x1.b989b02eae413p-28},
    {0x1.6a09e68p-1, -0x1.80c4336f74d05p-29},
    {0x1.7b5df2p-1, 0x1.3557d76f0ac85p-28},
    {0x1.8bc8068p-1, 0x1.8a8ba05a743dap-28},
    {0x1.9b3e048p-1, -0x1.8f17e98771434p-34},
    {0x1.a9b6628p-1, 0x1.0ea1a3033ec62p-29},
    {0x1.b728348p-1, -0x1.7348e1378d3e6p-28},
    {0x1.c38b2fp-1, 0x1.80bdb0d23e9d1p-29},
    {0x1.ced7af8p-1, -0x1.e19c46879edafp-28},
    {0x1.d906bdp-1, -0x1.9ae573aea067cp-30},
    {0x1.e212108p-1, -0x1.84bc8da0298eep-28},
    {0x1.e9f4158p-1, -0x1.39d225a27d387p-29},
    {0x1.f0a7ef8p-1, 0x1.c9186b952c7aep-28},
    {0x1.f6297dp-1, -0x1.1469faa77a357p-34},
    {0x1.fa7558p-1, -0x1.eeb5d2bd05465p-30},
    {0x1.fd88dap-1, 0x1.e89292cf04139p-28},
    {0x1.ff621ep-1, 0x1.bcb6bef1d421fp-28},
    {1, 0},
};

// Their sum is pi/64. The first three are multiples of 2^-32, 2^-58 and 2^-86, which makes their
// products with up to 2^25 steps exact.
static const double step_parts[] = {0x1.921fb54p-5, 0x1.10b462p-35, -0x1.cb3b398p-60,
                                    -0x1.d747f23e32ed7p-88};

// The binary expansion of 1 / (2 pi), with one word before the point.
static const uint32_t turns_per_radian[] = {
    0x00000000, 0x28be60db, 0x9391054a, 0x7f09d5f4, 0x7d4d3770, 0x36d8a566, 0x4f10e410, 0x7f9458ea,
    0xf7aef158, 0x6dc91b8e, 0x909374b8, 0x01924bba, 0x82746487, 0x3f877ac7, 0x2c4a69cf, 0xba208d7d,
    0x4baed121, 0x3a671c09, 0xad17df90, 0x4e64758e, 0x60d4ce7d, 0x272117e2, 0xef7e4a0e, 0xc7fe25ff,
    0xf7816603, 0xfbcbc462, 0xd6829b47, 0xdb4d9fb3, 0xc9f2c26d, 0xd3d18fd9, 0xa797fa8b, 0x5d49eeb1,
    0xfaf97c5e, 0xcf41ce7d, 0xe294a4ba, 0x9afed7ec, 0x47e35742, 0x1580cc11,
};

// The fractional part of x / (2 pi), most significant word first, for x >= 2^20. Since x is a whole
// number times 2^exponent, the first `exponent` bits of the expansion add only whole turns.
static void fraction_of_turn(double x, uint32_t fraction[FRACTION_WORDS]) {
  uint64_t whole = (dd_bits_of(x) & ((1ULL << 52) - 1)) | 1ULL << 52;
  int exponent = (int)(dd_bits_of(x) >> 52) - 1075;
  const uint32_t *words = turns_per_radian + (exponent + 32) / 32;
  int shift = 32 - (exponent + 32) % 32;

  uint64_t carry = 0;
  for (int i = FRACTION_WORDS - 1; i >= 0; i--) {
    uint64_t word = (uint32_t)(((uint64_t)words[i] << 32 | words[i + 1]) >> shift);
    uint64_t sum = word * (uint32_t)whole + (uint32_t)carry;
    fraction[i] = (uint32_t)sum;
    carry = word * (whole >> 32) + (sum >> 32) + (carry >> 32);
  }
}

NEVER_INLINE static ReducedAngle reduce_huge_angle(double x) {
  if (!isfinite(x)) return (ReducedAngle){0, {NAN, NAN}};
  uint32_t fraction[FRACTION_WORDS];
  fraction_of_turn(fabs(x), fraction);

  // The words are summed from the top, so that whatever cancels does so exactly.
  double unit = copysign(FULL_TURN * 0x1p-32, x);
  double steps = nearest_whole(fraction[0] * unit);
  DoubleDouble rest = {fraction[0] * unit - steps, 0};
  for (int i = 1; i < FRACTION_WORDS; i++) {
    unit *= 0x1p-32;
    DoubleDouble sum = dd_sum(rest.high, fraction[i] * unit);
    rest = (DoubleDouble){sum.high, rest.low + sum.low};
  }

  DoubleDouble radians = dd_product(rest.high, NUMBER_PI / HALF_TURN);
  radians.low += (rest.high * NUMBER_PI_LOW + rest.low * NUMBER_PI) / HALF_TURN;
  return (ReducedAngle){(uint32_t)(int32_t)steps, radians};
}

ALWAYS_INLINE ReducedAngle reduce_angle(double x) {
  if (UNLIKELY(!(fabs(x) < 0x1p20))) return reduce_huge_angle(x);
  double steps = nearest_whole(x * (HALF_TURN / NUMBER_PI));
  double exact = (x - steps * step_parts[0]) - steps * step_parts[1];
  DoubleDouble rest = dd_sum(exact, steps * -step_parts[2]);
  rest.low -= steps * step_parts[3];
  return (ReducedAngle){(uint32_t)(int32_t)steps, rest};
}

ALWAYS_INLINE DoubleDouble sine_of_steps(uint32_t steps) {
  static const double signs[] = {1, -1};
  double sign = signs[steps / HALF_TURN % 2];
  uint32_t along = steps % HALF_TURN;
  DoubleDouble sine = step_sines[SMALLER(along, HALF_TURN - along)];
  return (DoubleDouble){sign * sine.high, sign * sine.low};
}

// sin(a + r) = sin a + r cos a + (cos r - 1) sin a + (sin r - r) cos a. The leading bits of the
// first two terms are summed exactly.
ALWAYS_INLINE DoubleDouble sine_of_reduced(uint32_t steps, DoubleDouble rest) {
  DoubleDouble sine = sine_of_steps(steps);
  DoubleDouble cosine = sine_of_steps(steps + QUARTER_TURN);
  double r = rest.high;
  double r2 = r * r;
  double r4 = r2 * r2;
  double even = (sine.high + sine.low) * r2 *
                ((-1.0 / 2 + r2 * (1.0 / 24)) - r4 * (1.0 / 720 - r2 * (1.0 / 40320)));
  double odd =
      (cosine.high + cosine.low) * r * r2 * ((-1.0 / 6 + r2 * (1.0 / 120)) - r4 * (1.0 / 5040));

  DoubleDouble halves = dd_split(r);
  DoubleDouble sum = dd_sum(sine.high, cosine.high * halves.high);
  double linear = (sine.low + cosine.low * r) + cosine.high * (halves.low + rest.low);
  return (DoubleDouble){sum.high, (sum.low + linear) + (even + odd)};
}

double mt_math_sin(double x) {
  if (UNLIKELY(fabs(x) < TINY_ANGLE)) return x;
  ReducedAngle angle = reduce_angle(x);
  DoubleDouble sine = sine_of_reduced(angle.steps, angle.rest);
  return sine.high + sine.low;
}

double mt_math_cos(double x) {
  ReducedAngle angle = reduce_angle(x);
  DoubleDouble cosine = sine_of_reduced(angle.steps + QUARTER_TURN, angle.rest);
  return cosine.high + cosine.low;
}

double mt_math_tan(double x) {
  if (UNLIKELY(fabs(x) < TINY_ANGLE)) return x;
  ReducedAngle angle = reduce_angle(x);
  DoubleDouble sine = sine_of_reduced(angle.steps, angle.rest);
  DoubleDouble cosine = sine_of_reduced(angle.steps + QUARTER_TURN, angle.rest);
  double inverse = 1 / (cosine.high + cosine.low);
  double guess = (sine.high + sine.low) * inverse;
  return guess +
         (dd_residue(sine.high, guess, cosine.high) + (sine.low - guess * cosine.low)) * inverse;
}
