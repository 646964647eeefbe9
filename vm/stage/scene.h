// What the files of the stage share: its sprites, and the shape that each takes up.
#ifndef MT_STAGE_SCENE_H
#define MT_STAGE_SCENE_H

#include "stage/stage.h"

#include <math.h>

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
  uint64_t id;
  uint64_t gone_in; // The frame in which it went, or 0.
  char *text;       // Printable ASCII; null for a shape.
} Sprite;

enum { SPRITE_FIELD_COUNT = 13 };
extern const mt_field stage_sprite_fields[SPRITE_FIELD_COUNT];
#define SPRITE_STRUCT "stage.Sprite"

// Sprites lie side by side, oldest first. That is the order of their ids and, as a rule, of their
// tasks, so stepping and drawing both read straight through memory. One that has gone leaves a gap,
// and gaps are closed between frames, once they are a quarter of all.
enum { BLOCK_SIZE = 1024, MOST_BLOCKS = MOST_SPRITES / 3 * 4 / BLOCK_SIZE + 2 };

typedef struct {
  Sprite *blocks[MOST_BLOCKS];
  Sprite **sorted; // Room for the renderer to list them all.
  size_t count, gone_count, newly_gone_count;
  uint64_t frame; // From 1.
  uint64_t last_id;
  uint32_t background;
  uint8_t held, pressed;
  bool is_open;
} Scene;

typedef struct HitGrid HitGrid;

struct Stage {
  mt_vm *vm;
  Scene scene;
  HitGrid *grid; // null until a sprite has a group.
};

static inline Sprite *scene_at(const Scene *scene, size_t index) {
  return &scene->blocks[index / BLOCK_SIZE][index % BLOCK_SIZE];
}

Scene scene_empty();
void scene_free(Scene *scene);

// Those that have gone in this frame still take up room.
bool scene_is_full(const Scene *scene);

// Adds a copy, whose id must be the highest, if it is not full. Gives null if there is no memory.
Sprite *scene_add(Scene *scene, const Sprite *sprite);

// Null if there is none, or it has gone.
Sprite *scene_find(const Scene *scene, uint64_t id);
void scene_remove(Scene *scene, Sprite *sprite);

// May close the gaps, and then tells the VM where each sprite is.
void scene_begin_frame(Scene *scene, mt_vm *vm);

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
static inline double box_reach_x(const Box *box) {
  return fabs(box->cos) * box->half_length + fabs(box->sin) * box->half_height;
}

static inline double box_reach_y(const Box *box) {
  return fabs(box->sin) * box->half_length + fabs(box->cos) * box->half_height;
}

// Shrinks it to a line or a point, and gives the radius that makes that a box with round ends.
static inline double box_round_off(Box *box) {
  double radius = box->half_length < box->half_height ? box->half_length : box->half_height;
  box->half_length -= radius;
  box->half_height -= radius;
  return radius;
}

#endif
