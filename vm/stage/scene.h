// What the files of the stage share: its sprites, and the shape that each takes up.
#ifndef MT_STAGE_SCENE_H
#define MT_STAGE_SCENE_H

#include "stage/stage.h"

enum { MOST_SPRITES = 200000, LONGEST_TEXT = 200, LAST_GROUP = 15 };

// stage.mt has the same numbers.
typedef enum {
  SHAPE_CIRCLE,
  SHAPE_RING,
  SHAPE_RECT,
  SHAPE_TRIANGLE,
  SHAPE_DIAMOND,
  SHAPE_BULLET,
  SHAPE_DART,
  SHAPE_STAR,
  SHAPE_COUNT
} Shape;

// A script writes the fields in place, so any of them may hold any number.
typedef struct {
  double x, y, angle, size, stretch, anchor, color, alpha, glow, tag;
  int32_t shape, layer, group;
  bool is_gone;
  uint64_t id;
  char *text; // Printable ASCII; NULL for a shape.
} Sprite;

enum { SPRITE_FIELD_COUNT = 13 };
extern const mt_field stage_sprite_fields[SPRITE_FIELD_COUNT];
#define SPRITE_STRUCT "stage.Sprite"

// All that is saved. A sprite that has gone stays in the list until the next frame begins, because
// the hit grid may point to it.
typedef struct {
  Sprite **sprites; // Oldest first, and so in order of id.
  Sprite **sorted;  // As much room again, for the renderer.
  size_t count, capacity, gone_count;
  uint64_t last_id;
  uint32_t background;
  uint8_t held, pressed;
  bool is_open;
} Scene;

typedef struct HitGrid HitGrid;

struct Stage {
  mt_vm *vm;
  Scene scene;
  HitGrid *grid; // NULL until a sprite has a group.
};

Scene scene_empty(void);
void scene_free(Scene *scene);

// Adds a copy, whose id must be the highest. Gives NULL if there is no memory.
Sprite *scene_add(Scene *scene, const Sprite *sprite);

// NULL if there is none, or it has gone.
Sprite *scene_find(const Scene *scene, uint64_t id);
void scene_remove(Scene *scene, uint64_t id);

// Frees the sprites that have gone.
void scene_sweep(Scene *scene);

// Keeps the first LONGEST_TEXT characters. Gives false if there is no memory.
bool sprite_set_text(Sprite *sprite, const char *utf8, size_t size);

// NaN gives `low`.
static inline double bounded(double number, double low, double high) {
  return number > low ? (number < high ? number : high) : low;
}

static inline uint32_t color_of(double number) { return (uint32_t)bounded(number, 0, 0xffffff); }

// The turned rectangle that a sprite fits in. Every number in it is finite.
typedef struct {
  double x, y;                     // of its middle
  double cos, sin;                 // of its angle
  double half_length, half_height; // above 0
} Box;

// Gives false for a sprite that is nowhere: one with no size, or with NaN for a place or an angle.
bool sprite_box(const Sprite *sprite, Box *box);

// Half the width and half the height of the upright rectangle around it.
double box_reach_x(const Box *box);
double box_reach_y(const Box *box);

#endif
