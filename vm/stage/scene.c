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

Scene scene_empty() { return (Scene){.frame = 1, .background = 0x090b1a}; }

void scene_free(Scene *scene) {
  for (size_t i = 0; i < scene->count; i++) free(scene_at(scene, i)->text);
  for (size_t i = 0; i < MOST_BLOCKS; i++) free(scene->blocks[i]);
  free(scene->sorted);
}

bool scene_is_full(const Scene *scene) {
  return scene->count - scene->gone_count + scene->newly_gone_count >= MOST_SPRITES;
}

Sprite *scene_add(Scene *scene, const Sprite *sprite) {
  Sprite **block = &scene->blocks[scene->count / BLOCK_SIZE];
  if (!*block) {
    Sprite **sorted = realloc(scene->sorted, (scene->count + BLOCK_SIZE) * sizeof(Sprite *));
    if (!sorted) return nullptr;
    scene->sorted = sorted;
    *block = malloc(BLOCK_SIZE * sizeof **block);
    if (!*block) return nullptr;
  }
  Sprite *copy = scene_at(scene, scene->count++);
  *copy = *sprite;
  scene->last_id = sprite->id;
  return copy;
}

Sprite *scene_find(const Scene *scene, uint64_t id) {
  for (size_t low = 0, high = scene->count; low < high;) {
    size_t middle = (low + high) / 2;
    Sprite *sprite = scene_at(scene, middle);
    if (sprite->id == id) return sprite->gone_in ? nullptr : sprite;
    if (sprite->id < id) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return nullptr;
}

void scene_remove(Scene *scene, Sprite *sprite) {
  if (sprite->gone_in) return;
  sprite->gone_in = scene->frame;
  scene->gone_count++;
  scene->newly_gone_count++;
}

void scene_begin_frame(Scene *scene, mt_vm *vm) {
  scene->frame++;
  scene->newly_gone_count = 0;
  if (scene->gone_count <= scene->count / 4) return;
  size_t kept = 0;
  for (size_t i = 0; i < scene->count; i++) {
    Sprite *sprite = scene_at(scene, i);
    if (sprite->gone_in) {
      free(sprite->text);
    } else if (kept++ < i) {
      Sprite *moved = scene_at(scene, kept - 1);
      *moved = *sprite;
      mt_object(vm, SPRITE_STRUCT, moved->id, moved);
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
// eighth of a turn of an axis, and is right to seven places.
static void set_direction(Box *box, double angle) {
  static const double quarter_turn = 1.5707963267948966;
  double quarters = bounded(angle * (1 / quarter_turn), -1e15, 1e15);
  int64_t axis = (int64_t)(quarters + copysign(0.5, quarters));
  double x = (quarters - (double)axis) * quarter_turn, xx = x * x;
  double sine =
      x * (1 - xx * (1.0 / 6 - xx * (1.0 / 120 - xx * (1.0 / 5040 - xx * (1.0 / 362880)))));
  double cosine = 1 - xx * (0.5 - xx * (1.0 / 24 - xx * (1.0 / 720 - xx * (1.0 / 40320))));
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
