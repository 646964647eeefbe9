#include "stage/shapes.h"

#include "stage/font.h"

#include <math.h>

// Sets each distance to an expression of u, along the shape, and v, across it.
#define MEASURE(points, expression)                                      \
  for (int quad = 0; quad < (points)->count; quad++) {                   \
    EACH_LANE(i) {                                                       \
      float u = (points)->along[quad][i], v = (points)->across[quad][i]; \
      (points)->distance[quad][i] = (expression);                        \
    }                                                                    \
  }

static inline float length_of(float x, float y) { return sqrtf(x * x + y * y); }

// All the points (u, v) for which `beyond` gives 0.
typedef struct {
  float u, v, offset;
} Edge;

// The outside is on the right, going from the first point to the second with v upwards.
static Edge edge_through(float u0, float v0, float u1, float v1) {
  float scale = 1 / length_of(u1 - u0, v1 - v0);
  float u = (v1 - v0) * scale, v = (u0 - u1) * scale;
  return (Edge){u, v, u * u0 + v * v0};
}

// Every shape is the same on both sides of its axis.
static inline float beyond(Edge edge, float u, float v) {
  return edge.u * u + edge.v * fabsf(v) - edge.offset;
}

static inline float from_capsule(float u, float v, float a, float b, float radius) {
  return length_of(positive_part(fabsf(u) - (a - radius)), positive_part(fabsf(v) - (b - radius))) -
         radius;
}

// Round behind `widest`, and a parabola from there to the tip, which is `length` further on.
// The parabola's slope stretches distances, and `flatten` makes up for that.
static inline float from_bullet(float u, float v, float widest, float length, float b,
                                float flatten) {
  float ahead = positive_part(u - widest), forward = lesser(ahead, length) * (1 / length);
  float narrowing = forward * forward;
  return (length_of(u - widest - ahead, v) - b + b * narrowing) * (1 - flatten * narrowing);
}

float shape_measure(Shape shape, float half_length, float half_height, Points *points) {
  float a = half_length, b = half_height, radius = lesser(a, b);
  switch (shape) {
  case SHAPE_RING: {
    float half_rim = lesser(0.6F + 0.3F * sqrtf(radius), radius / 2);
    MEASURE(points, fabsf(from_capsule(u, v, a, b, radius) + half_rim) - half_rim)
    return 1.4F * half_rim;
  }
  case SHAPE_RECT: MEASURE(points, greater(fabsf(u) - a, fabsf(v) - b)) return radius;
  case SHAPE_TRIANGLE:
  case SHAPE_DART: {
    Edge side = edge_through(a, 0, -a, b);
    Edge back = edge_through(-a, b, shape == SHAPE_DART ? -0.45F * a : -a, 0);
    MEASURE(points, greater(greater(beyond(side, u, v), beyond(back, u, v)), fabsf(u) - a))
    return 0.6F * radius;
  }
  case SHAPE_DIAMOND: {
    Edge side = edge_through(a, 0, 0, b);
    MEASURE(points, greater(beyond(side, fabsf(u), v), fabsf(u) - a))
    return side.offset;
  }
  case SHAPE_BULLET: {
    float widest = radius - a, length = a - widest;
    float flatten = 1 - 1 / length_of(1, 2 * b / length);
    MEASURE(points, greater(from_bullet(u, v, widest, length, b, flatten), u - a))
    return radius;
  }
  case SHAPE_STAR: {
    Edge level = edge_through(a, 0, 0, 0.4F * b), upright = edge_through(0.4F * a, 0, 0, b);
    MEASURE(points, greater(lesser(beyond(level, fabsf(u), v), beyond(upright, fabsf(u), v)),
                            greater(fabsf(u) - a, fabsf(v) - b)))
    return 0.4F * radius;
  }
  default: MEASURE(points, from_capsule(u, v, a, b, radius)) return radius;
  }
}

// The stroke runs from (0, 0) to (du, dv). `scale` is 1 over the square of its length.
static inline float from_stroke(float u, float v, float du, float dv, float scale) {
  float part = saturated((u * du + v * dv) * scale);
  return length_of(u - part * du, v - part * dv);
}

void letter_measure(char letter, float wide, float tall, Points *points) {
  float weight = letter_weight(tall);
  for (int quad = 0; quad < points->count; quad++) EACH_LANE(i) points->distance[quad][i] = 1;
  for (const char *at = font_strokes(letter); *at; at += *at == ' ' ? 1 : 2) {
    if (*at == ' ' || at[2] == ' ' || !at[2]) continue;
    float u0 = ((float)(at[0] - '0') - FONT_WIDE / 2.0F) * wide;
    float v0 = ((float)(at[1] - '0') - FONT_DEEP / 2.0F) * tall;
    float du = (float)(at[2] - at[0]) * wide, dv = (float)(at[3] - at[1]) * tall;
    float scale = 1 / greater(du * du + dv * dv, 1e-6F);
    MEASURE(points,
            lesser(points->distance[quad][i], from_stroke(u - u0, v - v0, du, dv, scale) - weight))
  }
}
