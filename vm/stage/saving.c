// The stage as bytes. Every number is little-endian:
//
//   "STG1", last id (8), background (4), keys held (1), and then for each sprite, oldest first:
//   id (8), its fields in the order of their table (8 or 4 each), and the length of its text (1)
//   followed by that text, or else NO_TEXT.
#include "stage/hits.h"

#include <stdlib.h>

static const char magic[4] = {'S', 'T', 'G', '1'};
enum { HEAD_SIZE = sizeof magic + 8 + 4 + 1, NO_TEXT = 255 };

static uint8_t *put(uint8_t *at, uint64_t number, int size) {
  for (int i = 0; i < size; i++) *at++ = (uint8_t)(number >> 8 * i);
  return at;
}

static uint8_t *put_sprite(uint8_t *at, const Sprite *sprite) {
  at = put(at, sprite->id, 8);
  for (int i = 0; i < SPRITE_FIELD_COUNT; i++) {
    const void *field = (const char *)sprite + stage_sprite_fields[i].offset;
    at = stage_sprite_fields[i].type == MT_DOUBLE
             ? put(at, mt_number(*(const double *)field).bits, 8)
             : put(at, *(const uint32_t *)field, 4);
  }
  at = put(at, sprite->text ? strlen(sprite->text) : NO_TEXT, 1);
  for (const char *text = sprite->text; text && *text; text++) *at++ = (uint8_t)*text;
  return at;
}

void *stage_save(const Stage *stage, size_t *size) {
  const Scene *scene = &stage->scene;
  size_t room = HEAD_SIZE;
  for (size_t i = 0; i < scene->count; i++) {
    room += sizeof(Sprite) + (scene_at(scene, i)->text ? LONGEST_TEXT : 0);
  }
  uint8_t *bytes = malloc(room);
  if (!bytes) return nullptr;
  memcpy(bytes, magic, sizeof magic);
  uint8_t *at = put(bytes + sizeof magic, scene->last_id, 8);
  at = put(at, scene->background, 4);
  at = put(at, scene->held, 1);
  for (size_t i = 0; i < scene->count; i++) {
    if (!scene_at(scene, i)->gone_in) at = put_sprite(at, scene_at(scene, i));
  }
  *size = scene->is_open ? (size_t)(at - bytes) : 0;
  return bytes;
}

// ---- Restoring ----

static const char damaged[] = "the snapshot's stage is damaged, or it was saved by another host";
static const char no_memory[] = "out of memory";

typedef struct {
  const uint8_t *at;
  size_t left;
  bool ran_out;
} Reader;

static uint64_t take(Reader *reader, size_t size) {
  uint64_t number = 0;
  if (size > reader->left) reader->ran_out = true;
  for (size_t i = 0; i < size && !reader->ran_out; i++, reader->left--) {
    number |= (uint64_t)*reader->at++ << 8 * i;
  }
  return number;
}

static const char *take_sprite(Reader *reader, Scene *scene) {
  Sprite model = {.id = take(reader, 8)};
  for (int i = 0; i < SPRITE_FIELD_COUNT; i++) {
    void *field = (char *)&model + stage_sprite_fields[i].offset;
    if (stage_sprite_fields[i].type == MT_DOUBLE) {
      memcpy(field, &(uint64_t){take(reader, 8)}, 8);
    } else {
      memcpy(field, &(uint32_t){(uint32_t)take(reader, 4)}, 4);
    }
  }
  size_t length = (size_t)take(reader, 1);
  if (reader->ran_out || model.id <= scene->last_id || scene_is_full(scene)) return damaged;
  Sprite *sprite = scene_add(scene, &model);
  if (!sprite) return no_memory;
  if (length == NO_TEXT) return nullptr;
  if (length > reader->left) return damaged;
  reader->at += length;
  reader->left -= length;
  return sprite_set_text(sprite, (const char *)reader->at - length, length) ? nullptr : no_memory;
}

static const char *take_scene(Reader reader, Scene *scene) {
  if (reader.left < HEAD_SIZE || memcmp(reader.at, magic, sizeof magic) != 0) return damaged;
  take(&reader, sizeof magic);
  uint64_t last_id = take(&reader, 8);
  scene->background = (uint32_t)take(&reader, 4);
  scene->held = (uint8_t)take(&reader, 1);
  scene->is_open = true;
  while (reader.left > 0) {
    const char *problem = take_sprite(&reader, scene);
    if (problem) return problem;
  }
  // Ids must go on rising, and never wrap round.
  if (last_id < scene->last_id || last_id > INT64_MAX) return damaged;
  scene->last_id = last_id;
  return nullptr;
}

static void *find_sprite(void *scene, const char *struct_name, uint64_t id) {
  return strcmp(struct_name, SPRITE_STRUCT) == 0 ? scene_find(scene, id) : nullptr;
}

const char *stage_restore(Stage *stage, mt_vm *vm, const void *snapshot, size_t size) {
  Scene scene = scene_empty();
  Reader reader = {};
  reader.at = mt_snapshot_extra(snapshot, size, &reader.left);
  const char *problem = reader.at && reader.left > 0 ? take_scene(reader, &scene) : nullptr;
  if (!problem && mt_restore(vm, snapshot, size, find_sprite, &scene) != MT_OK) {
    problem = mt_last_error(vm);
  }
  if (problem) {
    scene_free(&scene);
    return problem;
  }
  hits_free(stage);
  scene_free(&stage->scene);
  stage->scene = scene;
  return nullptr;
}
