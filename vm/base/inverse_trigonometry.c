// Arcsine, arccosine and arctangent, each as the angle of a point. The point is mirrored into the
// first octant, where its slope is close to one whose angle is in a table.
#include "base/double_double.h"
#include "base/elementary.h"

enum { SLOPE_STEPS = 32 };

// atan(i / 32). The high parts are multiples of 2^-50, so they add exactly to those of the axes.
static const DoubleDouble slope_angles[SLOPE_STEPS + 1] = {
    {0, 0},
    {0x1.ffd55bba976p-6, 0x1.2542779d776dep-53},
    {0x1.ff55bb72cfep-5, -0x1.639269b0da47ep-53},
    {0x1.7ee182602f1p-4, 0x1.d1824d59f9e13p-53},
    {0x1.fd5ba9aac2f8p-4, -0x1.239a6ed0cec18p-52},
    {0x1.3d6eee8c6626p-3, 0x1.8b0d1d8674941p-52},
    {0x1.7b97b4bce5bp-3, 0x1.1347b0b4f881dp-54},
    {0x1.b90d7529260ap-3, 0x1.022f621a5c1cbp-54},
    {0x1.f5b75f92c80ep-3, -0x1.4ea9238610a08p-54},
    {0x1.18bf5a30bf18p-2, -0x1.f679adc5ba72p-52},
    {0x1.362773707ebdp-2, -0x1.0cb1d2a25b397p-52},
    {0x1.530ad9951cd5p-2, -0x1.892b324044204p-52},
    {0x1.6f61941e4defp-2, 0x1.1ce2a8c848b74p-55},
    {0x1.8b24d394a1b2p-2, 0x1.5b6d0ba3748fbp-52},
    {0x1.a64eec3cc24p-2, -0x1.a49bd836a17p-53},
    {0x1.c0db4c94ec9fp-2, -0x1.cc1ce70934c34p-56},
    {0x1.dac670561bb5p-2, -0x1.2ea406ee84d0fp-55},
    {0x1.f40dd0b54141p-2, 0x1.f2e33691e3eafp-52},
    {0x1.0657e94db30dp-1, -0x1.d5b495f6349e6p-56},
    {0x1.1255d9bfbd2a8p-1, 0x1.ed42511e3f11dp-54},
    {0x1.1e00babdefebp-1, 0x1.f9b5c835e1666p-52},
    {0x1.2958e59308e3p-1, 0x1.bd86313ce4fdep-54},
    {0x1.345f01cce37b8p-1, 0x1.a204226f8e22p-52},
    {0x1.3f13fb89e96f8p-1, -0x1.e13074b6d9bb1p-52},
    {0x1.4978fa3269eep-1, 0x1.2483350fe548bp-53},
    {0x1.538f57b89062p-1, -0x1.46edd2af69483p-53},
    {0x1.5d58987169b18p-1, 0x1.0028e4bc5e7cap-57},
    {0x1.66d663923e088p-1, -0x1.2dd4dfd7d1777p-53},
    {0x1.700a7c578463p-1, 0x1.e73cb2da55211p-52},
    {0x1.78f6bbd5d316p-1, -0x1.afe57dd9ff23p-53},
    {0x1.819d0b7158a5p-1, -0x1.9bf76229d3b91p-52},
    {0x1.89ff5ff57f1f8p-1, -0x1.55b9a5e177a1bp-55},
    {0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55},
};

// An angle in the upper half plane is measured from the nearest axis, in one direction or the
// other.
typedef struct {
  DoubleDouble axis;
  double direction;
} Octant;

// By whether the point is on the left, and whether it is steep.
static const Octant upper_octants[2][2] = {
    {{{0, 0}, 1}, {{NUMBER_PI / 2, NUMBER_PI_LOW / 2}, -1}},
    {{{NUMBER_PI, NUMBER_PI_LOW}, -1}, {{NUMBER_PI / 2, NUMBER_PI_LOW / 2}, 1}},
};

typedef struct {
  double rise;
  double run;
} Slope;

// The same slope, in numbers whose products neither overflow nor underflow.
static Slope moderate_slope(Slope slope) {
  if (slope.rise == slope.run) return (Slope){slope.rise != 0, 1};
  double ratio = slope.rise / slope.run;
  if (ratio < 0x1p-60) return (Slope){ratio, 1};
  double scale = slope.run > 1 ? 0x1p-600 : 0x1p600;
  return (Slope){slope.rise * scale, slope.run * scale};
}

// The angle of (x, |y|), with `nudge` added before it is rounded.
ALWAYS_INLINE double upper_angle(double y, double x, double nudge) {
  double width = fabs(x);
  double height = fabs(y);
  const Octant *octant = &upper_octants[dd_bits_of(x) >> 63][height > width];
  Slope slope = {SMALLER(width, height), LARGER(width, height)};
  if (UNLIKELY(!(slope.rise > 0x1p-500 && slope.run < 0x1p500))) slope = moderate_slope(slope);

  // atan t = atan c + atan u, where u = (t - c) / (1 + t c). That is (t - c) - u t c, whose first
  // term is exact. The rest of atan u is its Taylor series.
  double t = slope.rise / slope.run;
  double steps = nearest_whole(t * SLOPE_STEPS);
  double c = steps / SLOPE_STEPS;
  double u = (t - c) / (1 + t * c);
  double u2 = u * u;
  double series = u * u2 * ((-1.0 / 3 + u2 * (1.0 / 5)) - u2 * u2 * (1.0 / 7 - u2 * (1.0 / 9)));
  double lost_in_t = dd_residue(slope.rise, t, slope.run) / (slope.run + slope.rise * t);

  DoubleDouble known = slope_angles[(int)steps];
  double direction = octant->direction;
  DoubleDouble sum = dd_sum(octant->axis.high + direction * known.high, direction * (t - c));
  double small = (known.low - u * (t * c)) + lost_in_t + series;
  return sum.high + ((sum.low + octant->axis.low + nudge) + direction * small);
}

// sqrt(1 - x^2), for |x| <= 1.
static DoubleDouble other_leg(double x) {
  DoubleDouble square = dd_product(x, x);
  DoubleDouble rest = dd_sum(1, -square.high);
  rest.low -= square.low;
  double root = sqrt(rest.high + rest.low);
  if (root == 0) return (DoubleDouble){0, 0};
  return (DoubleDouble){root, (dd_residue(rest.high, root, root) + rest.low) / (2 * root)};
}

// On the unit circle, a small change in one leg turns the point by that change times the other leg.

double mt_math_asin(double x) {
  if (!(fabs(x) <= 1)) return NAN;
  DoubleDouble leg = other_leg(x);
  return copysign(upper_angle(x, leg.high, -fabs(x) * leg.low), x);
}

double mt_math_acos(double x) {
  if (!(fabs(x) <= 1)) return NAN;
  DoubleDouble leg = other_leg(x);
  return upper_angle(leg.high, x, x * leg.low);
}

double mt_math_atan2(double y, double x) {
  if (UNLIKELY(isunordered(x, y))) return NAN;
  return copysign(upper_angle(y, x, 0), y);
}
