// Paints the sprites, from the lowest to the highest.
#include "stage/font.h"
#include "stage/shapes.h"

#include <stdlib.h>

StageCanvas *stage_canvas_new(int width) {
  width = (int)bounded(width, STAGE_CANVAS_STEP, STAGE_CANVAS_LIMIT);
  width -= width % STAGE_CANVAS_STEP;
  int height = width * STAGE_HEIGHT / STAGE_WIDTH;
  StageCanvas *canvas = malloc(sizeof *canvas);
  if (!canvas) return NULL;
  *canvas = (StageCanvas){width, height, calloc((size_t)width * (size_t)height, 4),
                          calloc(glow_room(width, height), sizeof(float))};
  if (canvas->pixels && canvas->light) return canvas;
  stage_canvas_free(canvas);
  return NULL;
}

void stage_canvas_free(StageCanvas *canvas) {
  if (!canvas) return;
  free(canvas->pixels);
  free(canvas->light);
  free(canvas);
}

// ---- One sprite ----

typedef struct {
  float red, green, blue, shine; // From 0 to 255.
  float alpha;
  float whiteness; // Of its heart.
} Ink;

// The pixels that a box may touch. Each row of them is a whole number of quads.
typedef struct {
  int left, top, quads, rows;
} Patch;

static Patch patch_under(const StageCanvas *canvas, const Box *box) {
  double reach_x = box_reach_x(box), reach_y = box_reach_y(box);
  int left = (int)bounded(box->x - reach_x, 0, canvas->width);
  int right = (int)bounded(box->x + reach_x + 1, 0, canvas->width);
  int top = (int)bounded(box->y - reach_y, 0, canvas->height);
  int bottom = (int)bounded(box->y + reach_y + 1, 0, canvas->height);
  int quads = (right - left + LANES - 1) / LANES;
  if (left > canvas->width - quads * LANES) left = canvas->width - quads * LANES;
  return (Patch){left, top, quads, quads > 0 ? bottom - top : 0};
}

static inline uint32_t blended(uint32_t pixel, int channel, float level, float cover) {
  float old = channel_of(pixel, channel);
  return as_channel(old + (level - old) * cover + 0.5F, channel);
}

static void blend(uint32_t *const *quads, const Points *restrict points, Ink ink, float depth) {
  float whitening = -1 / (0.4F * depth);
  for (int quad = 0; quad < points->count; quad++) {
    uint32_t *restrict pixels = quads[quad];
    EACH_LANE(i) {
      float distance = points->distance[quad][i];
      float cover = saturated(0.5F - distance) * ink.alpha;
      float white = saturated(distance * whitening - 0.7F) * ink.whiteness;
      pixels[i] = blended(pixels[i], 0, ink.red + (255 - ink.red) * white, cover) |
                  blended(pixels[i], 1, ink.green + (255 - ink.green) * white, cover) |
                  blended(pixels[i], 2, ink.blue + (255 - ink.blue) * white, cover) |
                  blended(pixels[i], 3, ink.shine, cover);
    }
  }
}

// A shape, or one letter of a text, in pixels.
typedef struct {
  Box box;
  Ink ink;
  Shape shape;
  char letter; // 0 for a shape.
  float wide, tall;
} Mark;

static void paint_points(const Mark *mark, uint32_t *const *quads, Points *points) {
  float depth = 1;
  if (mark->letter) {
    letter_measure(mark->letter, mark->wide, mark->tall, points);
  } else {
    depth = shape_measure(mark->shape, (float)mark->box.half_length, (float)mark->box.half_height,
                          points);
  }
  blend(quads, points, mark->ink, depth);
  points->count = 0;
}

static void paint_mark(StageCanvas *canvas, const Mark *mark) {
  Patch patch = patch_under(canvas, &mark->box);
  float cosine = (float)mark->box.cos, sine = (float)mark->box.sin;
  float left = (float)(patch.left + 0.5 - mark->box.x),
        top = (float)(patch.top + 0.5 - mark->box.y);
  uint32_t *quads[MOST_QUADS];
  Points points;
  points.count = 0;
  for (int row = 0; row < patch.rows; row++) {
    uint32_t *pixels = row_of(canvas, patch.top + row) + patch.left;
    float y = top + (float)row;
    for (int quad = 0; quad < patch.quads; quad++) {
      EACH_LANE(i) {
        float x = left + (float)(quad * LANES + i);
        points.along[points.count][i] = x * cosine + y * sine;
        points.across[points.count][i] = y * cosine - x * sine;
      }
      quads[points.count++] = pixels + quad * LANES;
      if (points.count == MOST_QUADS) paint_points(mark, quads, &points);
    }
  }
  paint_points(mark, quads, &points);
}

static void paint_text(StageCanvas *canvas, Mark mark, const char *text) {
  const Box line = mark.box;
  double wide = 2 * line.half_length / font_width(strlen(text));
  double tall = 2 * line.half_height / FONT_CAPITAL;
  mark.wide = (float)wide;
  mark.tall = (float)tall;
  mark.ink.whiteness = 0;
  mark.box.half_length = wide * FONT_WIDE / 2 + letter_weight(mark.tall);
  mark.box.half_height = tall * FONT_DEEP / 2 + letter_weight(mark.tall);
  double across = tall * (FONT_DEEP - FONT_CAPITAL) / 2;
  for (int i = 0; text[i]; i++) {
    double along = wide * (i * FONT_ADVANCE + FONT_WIDE / 2.0) - line.half_length;
    mark.box.x = line.x + along * line.cos - across * line.sin;
    mark.box.y = line.y + along * line.sin + across * line.cos;
    mark.letter = text[i];
    if (mark.letter != ' ') paint_mark(canvas, &mark);
  }
}

// Gives false if there is nothing to see.
static bool mark_of(const StageCanvas *canvas, const Sprite *sprite, Mark *mark) {
  Box *box = &mark->box;
  if (!(sprite->alpha > 0) || !sprite_box(sprite, box)) return false;
  double scale = (double)canvas->width / STAGE_WIDTH, alpha = bounded(sprite->alpha, 0, 1);
  box->x = box->x * scale + canvas->width / 2.0;
  box->y = box->y * scale + canvas->height / 2.0;
  // What is thinner than a pixel is drawn a pixel wide, and fainter.
  for (int i = 0; i < 2; i++) {
    double *half = i ? &box->half_length : &box->half_height;
    *half *= scale;
    if (*half >= 0.5) continue;
    alpha *= 2 * *half;
    *half = 0.5;
  }
  uint32_t color = color_of(sprite->color);
  float glow = (float)bounded(sprite->glow, 0, 1);
  mark->ink =
      (Ink){(float)(color >> 16), (float)(color >> 8 & 255), (float)(color & 255), 255 * glow,
            (float)alpha,         0.9F * glow * glow};
  mark->shape = sprite->shape >= 0 && sprite->shape < SHAPE_COUNT ? sprite->shape : SHAPE_CIRCLE;
  mark->letter = 0;
  return true;
}

// ---- The whole stage ----

enum { LAYERS = 256 };

static int layer_of(const Sprite *sprite) {
  return (int)bounded(sprite->layer + LAYERS / 2.0, 0, LAYERS - 1);
}

// Fills `scene->sorted`, lowest first, and gives how many there are.
static size_t sort_by_layer(Scene *scene, bool with_gone) {
  size_t starts[LAYERS + 1] = {0};
  for (size_t i = 0; i < scene->count; i++) {
    if (with_gone || !scene->sprites[i]->is_gone) starts[layer_of(scene->sprites[i]) + 1]++;
  }
  for (int layer = 0; layer < LAYERS; layer++) starts[layer + 1] += starts[layer];
  for (size_t i = 0; i < scene->count; i++) {
    Sprite *sprite = scene->sprites[i];
    if (with_gone || !sprite->is_gone) scene->sorted[starts[layer_of(sprite)]++] = sprite;
  }
  return starts[LAYERS];
}

// No less than the area that is worked on to paint it. This is quicker to find than its box.
static double cost_of(const Sprite *sprite) {
  enum { LETTER_COST = 8, WHOLE_STAGE = STAGE_WIDTH * STAGE_HEIGHT };
  double side = bounded(sprite->size * bounded(sprite->stretch, 1, 1e300), 0, STAGE_WIDTH) + 4;
  double area = bounded(side * side, 0, WHOLE_STAGE);
  return sprite->text ? area * LETTER_COST * (double)strlen(sprite->text) : area;
}

// So that no script can make a picture take for ever, there is paint to cover the stage only so
// many times. Past that the lowest sprites, which are all but buried, are left out.
static size_t first_affordable(const Scene *scene, size_t count) {
  double paint = 256.0 * STAGE_WIDTH * STAGE_HEIGHT;
  for (; count > 0 && paint > 0; count--) {
    const Sprite *sprite = scene->sorted[count - 1];
    if (sprite->alpha > 0) paint -= cost_of(sprite);
  }
  return count;
}

static void clear(StageCanvas *canvas, uint32_t color) {
  uint32_t pixel = 0;
  for (int i = 0; i < 3; i++) pixel |= (color >> (16 - 8 * i) & 255) << channel_shift(i);
  for (int x = 0; x < canvas->width; x++) row_of(canvas, 0)[x] = pixel;
  for (int y = 1; y < canvas->height; y++) {
    memcpy(row_of(canvas, y), canvas->pixels, (size_t)canvas->width * sizeof pixel);
  }
}

void stage_draw(Stage *stage, StageCanvas *canvas) {
  Scene *scene = &stage->scene;
  clear(canvas, scene->background);
  size_t count = sort_by_layer(scene, stage->vm && mt_task_count(stage->vm) == 0);
  for (size_t i = first_affordable(scene, count); i < count; i++) {
    const Sprite *sprite = scene->sorted[i];
    Mark mark;
    if (!mark_of(canvas, sprite, &mark)) continue;
    if (sprite->text) {
      paint_text(canvas, mark, sprite->text);
    } else {
      paint_mark(canvas, &mark);
    }
  }
  glow_spread(canvas);
}
