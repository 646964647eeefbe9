// The list of sprites, and where each one is.
#include "stage/scene.h"

#include "stage/font.h"

#include <math.h>
#include <stdlib.h>

const mt_field stage_sprite_fields[SPRITE_FIELD_COUNT] = {
    MT_FIELD(Sprite, x, MT_DOUBLE),       MT_FIELD(Sprite, y, MT_DOUBLE),
    MT_FIELD(Sprite, angle, MT_DOUBLE),   MT_FIELD(Sprite, size, MT_DOUBLE),
    MT_FIELD(Sprite, stretch, MT_DOUBLE), MT_FIELD(Sprite, anchor, MT_DOUBLE),
    MT_FIELD(Sprite, color, MT_DOUBLE),   MT_FIELD(Sprite, alpha, MT_DOUBLE),
    MT_FIELD(Sprite, glow, MT_DOUBLE),    MT_FIELD(Sprite, shape, MT_INT32),
    MT_FIELD(Sprite, layer, MT_INT32),    MT_FIELD(Sprite, group, MT_INT32),
    MT_FIELD(Sprite, tag, MT_DOUBLE),
};

Scene scene_empty(void) { return (Scene){.background = 0x090b1a}; }

static void sprite_free(Sprite *sprite) {
  free(sprite->text);
  free(sprite);
}

void scene_free(Scene *scene) {
  for (size_t i = 0; i < scene->count; i++) sprite_free(scene->sprites[i]);
  free(scene->sprites);
}

Sprite *scene_add(Scene *scene, const Sprite *sprite) {
  if (scene->count == scene->capacity) {
    size_t capacity = scene->capacity ? 2 * scene->capacity : 64;
    Sprite **sprites = realloc(scene->sprites, 2 * capacity * sizeof(Sprite *));
    if (!sprites) return NULL;
    scene->sprites = sprites;
    scene->sorted = sprites + capacity;
    scene->capacity = capacity;
  }
  Sprite *copy = malloc(sizeof *copy);
  if (!copy) return NULL;
  *copy = *sprite;
  scene->last_id = sprite->id;
  scene->sprites[scene->count++] = copy;
  return copy;
}

Sprite *scene_find(const Scene *scene, uint64_t id) {
  for (size_t low = 0, high = scene->count; low < high;) {
    size_t middle = (low + high) / 2;
    Sprite *sprite = scene->sprites[middle];
    if (sprite->id == id) return sprite->is_gone ? NULL : sprite;
    if (sprite->id < id) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return NULL;
}

void scene_remove(Scene *scene, uint64_t id) {
  Sprite *sprite = scene_find(scene, id);
  if (!sprite) return;
  sprite->is_gone = true;
  scene->gone_count++;
}

void scene_sweep(Scene *scene) {
  if (scene->gone_count == 0) return;
  size_t kept = 0;
  for (size_t i = 0; i < scene->count; i++) {
    Sprite *sprite = scene->sprites[i];
    if (sprite->is_gone) {
      sprite_free(sprite);
    } else {
      scene->sprites[kept++] = sprite;
    }
  }
  scene->count = kept;
  scene->gone_count = 0;
}

bool sprite_set_text(Sprite *sprite, const char *utf8, size_t size) {
  char *text = malloc((size < LONGEST_TEXT ? size : LONGEST_TEXT) + 1);
  if (!text) return false;
  size_t length = 0;
  for (size_t i = 0; i < size && length < LONGEST_TEXT; i++) {
    unsigned char byte = (unsigned char)utf8[i];
    if ((byte & 0xc0) == 0x80) continue;
    text[length++] = (char)(byte < ' ' ? ' ' : byte < FONT_MISSING ? byte : FONT_MISSING);
  }
  text[length] = '\0';
  free(sprite->text);
  sprite->text = text;
  return true;
}

// ---- Geometry ----

// The C library's sine differs from one machine to the next. This is Taylor's series, within an
// eighth of a turn of an axis, and is right to nine places.
static void set_direction(Box *box, double angle) {
  static const double quarter_turn = 1.5707963267948966;
  double quarters = bounded(angle / quarter_turn, -1e15, 1e15);
  int64_t axis = (int64_t)(quarters + (quarters < 0 ? -0.5 : 0.5));
  double x = (quarters - (double)axis) * quarter_turn, xx = x * x;
  double sine =
      x * (1 - xx * (1.0 / 6 - xx * (1.0 / 120 - xx * (1.0 / 5040 - xx * (1.0 / 362880)))));
  double cosine = sqrt(1 - sine * sine);
  const double around[] = {sine, cosine, -sine, -cosine};
  box->sin = around[(uint64_t)axis % 4];
  box->cos = around[((uint64_t)axis + 1) % 4];
}

bool sprite_box(const Sprite *sprite, Box *box) {
  static const double farthest = 1e9, smallest = 1e-6, largest = 1e5;
  double length = sprite->size * sprite->stretch;
  if (sprite->text) length *= font_width(strlen(sprite->text)) / FONT_CAPITAL;
  bool is_somewhere = fabs(sprite->x) < farthest && fabs(sprite->y) < farthest &&
                      isfinite(sprite->angle) && sprite->size > 0 && length > 0;
  if (!is_somewhere) return false;
  set_direction(box, sprite->angle);
  box->half_length = bounded(length, smallest, largest) / 2;
  box->half_height = bounded(sprite->size, smallest, largest) / 2;
  double shift = bounded(sprite->anchor, -1, 1) * box->half_length;
  box->x = sprite->x - shift * box->cos;
  box->y = sprite->y - shift * box->sin;
  return true;
}

double box_reach_x(const Box *box) {
  return fabs(box->cos) * box->half_length + fabs(box->sin) * box->half_height;
}

double box_reach_y(const Box *box) {
  return fabs(box->sin) * box->half_length + fabs(box->cos) * box->half_height;
}
