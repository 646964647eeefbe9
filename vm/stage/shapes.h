// Each shape is a function from a point to its distance from the outline, negative inside. That
// one number gives the anti-aliased edge and the white heart alike.
#ifndef MT_STAGE_SHAPES_H
#define MT_STAGE_SHAPES_H

#include "stage/pixels.h"
#include "stage/scene.h"

// A batch of points, in pixels from a shape's middle, along it and across it.
enum { MOST_QUADS = 192 };
typedef struct {
  int count;
  float along[MOST_QUADS][LANES], across[MOST_QUADS][LANES];
  float distance[MOST_QUADS][LANES];
} Points;

// Fills in the distances, and gives how deep the shape's heart lies. Its halves are at least 0.5.
float shape_measure(Shape shape, float half_length, float half_height, Points *points);

// The same for a letter, whose middle is that of the font's grid. A grid step is `wide` by `tall`.
void letter_measure(char letter, float wide, float tall, Points *points);

// Half the width of a letter's strokes.
static inline float letter_weight(float tall) { return greater(0.42F * tall, 0.55F); }

#endif
