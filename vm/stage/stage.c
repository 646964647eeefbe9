// The natives that stage.mt declares, and the stage's life from frame to frame.
#include "stage/hits.h"

#include <math.h>
#include <stdlib.h>

Stage *stage_new() {
  Stage *stage = malloc(sizeof *stage);
  if (stage) *stage = (Stage){.scene = scene_empty()};
  return stage;
}

void stage_free(Stage *stage) {
  if (!stage) return;
  hits_free(stage);
  scene_free(&stage->scene);
  free(stage);
}

bool stage_is_open(const Stage *stage) { return stage->scene.is_open; }

size_t stage_sprite_count(const Stage *stage) {
  return stage->scene.count - stage->scene.gone_count;
}

bool stage_begin_frame(Stage *stage, uint8_t keys) {
  Scene *scene = &stage->scene;
  scene->pressed = keys & ~scene->held;
  scene->held = keys;
  scene_begin_frame(scene, stage->vm);
  return hits_prepare(stage);
}

static Scene *scene_of(void *stage) { return &((Stage *)stage)->scene; }

// ---- Sprites ----

static mt_value object_of(mt_vm *vm, Sprite *sprite) {
  return mt_object(vm, SPRITE_STRUCT, sprite->id, sprite);
}

// A task's `defer` block may still hold a sprite that has been removed.
static mt_value refuse_removed(mt_vm *vm) { return mt_raise(vm, "this sprite has been removed"); }

static mt_value refuse_for_memory(mt_vm *vm) { return mt_raise(vm, "the stage is out of memory"); }

static void on_disown(void *stage, uint64_t id, void *) {
  Sprite *sprite = scene_find(scene_of(stage), id);
  if (sprite) scene_remove(scene_of(stage), sprite);
}

static mt_value add_sprite(mt_vm *vm, Scene *scene, Sprite model) {
  if (scene_is_full(scene)) {
    return mt_raise(vm, "the stage is full: it holds at most %d sprites in one frame",
                    MOST_SPRITES);
  }
  model.id = scene->last_id + 1;
  model.alpha = 1;
  Sprite *sprite = scene_add(scene, &model);
  if (!sprite) return refuse_for_memory(vm);
  mt_value object = object_of(vm, sprite);
  if (mt_check(object) != MT_OK) {
    scene_remove(scene, sprite);
    return object;
  }
  if (mt_own(vm, mt_current_task(vm), object) == MT_OK) return object;
  mt_release(vm, SPRITE_STRUCT, model.id);
  scene_remove(scene, sprite);
  return refuse_for_memory(vm);
}

static mt_value native_sprite(mt_vm *vm, const mt_value *args, void *stage) {
  int32_t shape = (int32_t)mt_to_number(args[0]);
  if (shape < 0 || shape >= SHAPE_COUNT) return mt_raise(vm, "there is no shape %d", (int)shape);
  return add_sprite(vm, scene_of(stage),
                    (Sprite){.shape = shape,
                             .x = mt_to_number(args[1]),
                             .y = mt_to_number(args[2]),
                             .size = mt_to_number(args[3]),
                             .color = mt_to_number(args[4]),
                             .stretch = shape == SHAPE_BULLET ? 2 : 1,
                             .glow = shape == SHAPE_RECT ? 0 : 1});
}

// Gives the object, or an error.
static mt_value write_on(mt_vm *vm, mt_value object, mt_value words) {
  if (mt_check(object) != MT_OK) return object;
  Sprite *sprite = mt_to_object(vm, object, nullptr);
  if (!sprite) return refuse_removed(vm);
  size_t size = 0;
  mt_value string = mt_str(vm, words);
  if (mt_check(string) != MT_OK) return string;
  const char *text = mt_to_string(vm, string, &size);
  return sprite_set_text(sprite, text, size) ? object : refuse_for_memory(vm);
}

static mt_value native_text(mt_vm *vm, const mt_value *args, void *stage) {
  Sprite model = {.x = mt_to_number(args[0]),
                  .y = mt_to_number(args[1]),
                  .size = mt_to_number(args[3]),
                  .color = mt_to_number(args[4]),
                  .stretch = 1,
                  .glow = 0.5};
  return write_on(vm, add_sprite(vm, scene_of(stage), model), args[2]);
}

static mt_value native_set_text(mt_vm *vm, const mt_value *args, void *) {
  return write_on(vm, args[0], args[1]);
}

static mt_value native_remove(mt_vm *vm, const mt_value *args, void *stage) {
  uint64_t id;
  Sprite *sprite = mt_to_object(vm, args[0], &id);
  if (sprite) {
    scene_remove(scene_of(stage), sprite);
    mt_release(vm, SPRITE_STRUCT, id);
    sprite->alpha = 0; // It stays out of the picture even if the program ends in this frame.
  }
  return mt_nil();
}

static mt_value native_count(mt_vm *, const mt_value *, void *stage) {
  return mt_number((double)stage_sprite_count(stage));
}

static mt_value native_inside(mt_vm *vm, const mt_value *args, void *) {
  const Sprite *sprite = mt_to_object(vm, args[0], nullptr);
  if (!sprite) return refuse_removed(vm);
  double beyond_x = fabs(sprite->x) - STAGE_WIDTH / 2.0 - mt_to_number(args[1]);
  double beyond_y = fabs(sprite->y) - STAGE_HEIGHT / 2.0 - mt_to_number(args[1]);
  if (beyond_x <= 0 && beyond_y <= 0) return mt_bool(true);
  Box box;
  return mt_bool(sprite_box(sprite, &box) &&
                 fabs(box.x) - box_reach_x(&box) <= STAGE_WIDTH / 2.0 + mt_to_number(args[1]) &&
                 fabs(box.y) - box_reach_y(&box) <= STAGE_HEIGHT / 2.0 + mt_to_number(args[1]));
}

// ---- Hits ----

typedef struct {
  mt_vm *vm;
  mt_value result;
} Finding;

static bool take_first(void *user, Sprite *found) {
  Finding *finding = user;
  finding->result = object_of(finding->vm, found);
  return false;
}

static bool take_each(void *user, Sprite *found) {
  Finding *finding = user;
  if (mt_push(finding->vm, finding->result, object_of(finding->vm, found)) == MT_OK) return true;
  finding->result = mt_raise(finding->vm, "%s", mt_last_error(finding->vm));
  return false;
}

static mt_value find_hits(Stage *stage, const mt_value *args, Finding finding,
                          bool (*take)(void *user, Sprite *found)) {
  mt_vm *vm = finding.vm;
  const Sprite *sprite = mt_to_object(vm, args[0], nullptr);
  int group = (int)mt_to_number(args[1]);
  if (!sprite) return refuse_removed(vm);
  if (group < 1 || group > LAST_GROUP) {
    return mt_raise(vm, "a group is from 1 to %d, not %d", LAST_GROUP, group);
  }
  if (hits_search(stage, sprite, group, take, &finding)) return finding.result;
  return mt_raise(vm, "the hit tests of one frame may compare at most %d pairs of sprites",
                  MOST_COMPARISONS);
}

static mt_value native_hit(mt_vm *vm, const mt_value *args, void *stage) {
  return find_hits(stage, args, (Finding){vm, mt_nil()}, take_first);
}

static mt_value native_hits(mt_vm *vm, const mt_value *args, void *stage) {
  return find_hits(stage, args, (Finding){vm, mt_array(vm, nullptr, 0)}, take_each);
}

static mt_value native_touches(mt_vm *vm, const mt_value *args, void *) {
  const Sprite *a = mt_to_object(vm, args[0], nullptr), *b = mt_to_object(vm, args[1], nullptr);
  return a && b ? mt_bool(sprites_touch(a, b)) : refuse_removed(vm);
}

// ---- Colours ----

static mt_value color_from(const double parts[3]) {
  uint32_t color = 0;
  for (int i = 0; i < 3; i++)
    color = color << 8 | (uint32_t)(bounded(parts[i], 0, 1) * 510 + 1) / 2;
  return mt_number(color);
}

static mt_value native_background(mt_vm *, const mt_value *args, void *stage) {
  scene_of(stage)->background = color_of(mt_to_number(args[0]));
  return mt_nil();
}

static mt_value native_rgb(mt_vm *, const mt_value *args, void *) {
  return color_from(
      (double[]){mt_to_number(args[0]), mt_to_number(args[1]), mt_to_number(args[2])});
}

static mt_value native_hsv(mt_vm *, const mt_value *args, void *) {
  double saturation = bounded(mt_to_number(args[1]), 0, 1), parts[3];
  for (int i = 0; i < 3; i++) {
    double hue = mt_to_number(args[0]) - i / 3.0;
    double pure = bounded(fabs((hue - floor(hue)) * 6 - 3) - 1, 0, 1);
    parts[i] = mt_to_number(args[2]) * (1 - saturation * (1 - pure));
  }
  return color_from(parts);
}

static mt_value native_mix(mt_vm *, const mt_value *args, void *) {
  uint32_t from = color_of(mt_to_number(args[0])), to = color_of(mt_to_number(args[1]));
  double amount = bounded(mt_to_number(args[2]), 0, 1), parts[3];
  for (int i = 2; i >= 0; i--, from >>= 8, to >>= 8) {
    parts[i] = ((from & 255) * (1 - amount) + (to & 255) * amount) / 255;
  }
  return color_from(parts);
}

// ---- Keys ----

static mt_value native_held(mt_vm *, const mt_value *args, void *stage) {
  return mt_bool(scene_of(stage)->held & (int32_t)mt_to_number(args[0]));
}

static mt_value native_pressed(mt_vm *, const mt_value *args, void *stage) {
  return mt_bool(scene_of(stage)->pressed & (int32_t)mt_to_number(args[0]));
}

// ---- The module ----

static mt_value native_open(mt_vm *, const mt_value *, void *stage) {
  scene_of(stage)->is_open = true;
  return mt_bool(true);
}

static const struct {
  const char *name, *parameters;
  mt_native native;
} natives[] = {
    {"stage.sprite", "int, number, number, number, number", native_sprite},
    {"stage.text", "number, number, any, number, number", native_text},
    {"stage.set_text", "stage.Sprite, any", native_set_text},
    {"stage.remove", "stage.Sprite", native_remove},
    {"stage.count", "", native_count},
    {"stage.inside", "stage.Sprite, number", native_inside},
    {"stage.hit", "stage.Sprite, int", native_hit},
    {"stage.hits", "stage.Sprite, int", native_hits},
    {"stage.touches", "stage.Sprite, stage.Sprite", native_touches},
    {"stage.background", "number", native_background},
    {"stage.rgb", "number, number, number", native_rgb},
    {"stage.hsv", "number, number, number", native_hsv},
    {"stage.mix", "number, number, number", native_mix},
    {"stage.held", "int", native_held},
    {"stage.pressed", "int", native_pressed},
    {"stage.open", "", native_open},
};

mt_result stage_define(Stage *stage, mt_vm *vm) {
  mt_struct sprite = {SPRITE_STRUCT, stage_sprite_fields, SPRITE_FIELD_COUNT, on_disown, stage};
  stage->vm = vm;
  mt_result result = mt_define_struct(vm, &sprite);
  for (size_t i = 0; i < sizeof natives / sizeof *natives && result == MT_OK; i++) {
    result =
        mt_define_function(vm, natives[i].name, natives[i].parameters, natives[i].native, stage);
  }
  return result;
}
