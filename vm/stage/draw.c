// Paints the sprites, from the lowest to the highest.
#include "stage/font.h"
#include "stage/shapes.h"

#include <math.h>
#include <stdlib.h>

StageCanvas *stage_canvas_new(int width) {
  width = (int)bounded(width, STAGE_CANVAS_STEP, STAGE_CANVAS_LIMIT);
  width -= width % STAGE_CANVAS_STEP;
  int height = width * STAGE_HEIGHT / STAGE_WIDTH;
  StageCanvas *canvas = malloc(sizeof *canvas);
  if (!canvas) return nullptr;
  *canvas = (StageCanvas){width, height, calloc((size_t)width * (size_t)height, 4),
                          calloc(glow_room(width, height), sizeof(float))};
  if (canvas->pixels && canvas->light) return canvas;
  stage_canvas_free(canvas);
  return nullptr;
}

void stage_canvas_free(StageCanvas *canvas) {
  if (!canvas) return;
  free(canvas->pixels);
  free(canvas->light);
  free(canvas);
}

// ---- One sprite ----

// Blending works on a quad's 16 bytes as two sets of 16-bit numbers: the low bytes of each pair,
// and the high. Which channels those are depends on the machine, and does not matter.
typedef union {
  uint32_t pixels[LANES];
  uint16_t pairs[2 * LANES];
} Quad;

typedef struct {
  uint32_t color; // As a pixel, whose fourth byte is its shine.
  float alpha;
  float whiteness; // Of its heart.
} Ink;

// A shape, or one letter of a text, in pixels.
typedef struct {
  Box box;
  Ink ink;
  Shape shape;
  char letter; // 0 for a shape.
  float wide, tall;
} Mark;

// Some pixels of the canvas. Each row of them is a whole number of quads.
typedef struct {
  int left, top, quads, rows;
} Patch;

static Patch patch_under(const StageCanvas *canvas, const Mark *mark) {
  Box box = mark->box;
  bool is_round =
      mark->shape == SHAPE_CIRCLE || mark->shape == SHAPE_RING || mark->shape == SHAPE_BULLET;
  double radius = is_round && !mark->letter ? box_round_off(&box) : 0;
  double reach_x = box_reach_x(&box) + radius, reach_y = box_reach_y(&box) + radius;
  int left = (int)bounded(box.x - reach_x, 0, canvas->width);
  int right = (int)bounded(box.x + reach_x + 1, 0, canvas->width);
  int top = (int)bounded(box.y - reach_y, 0, canvas->height);
  int bottom = (int)bounded(box.y + reach_y + 1, 0, canvas->height);
  int quads = (right - left + LANES - 1) / LANES;
  if (left > canvas->width - quads * LANES) left = canvas->width - quads * LANES;
  return (Patch){left, top, quads, bottom - top};
}

static void place_points(const Box *box, Patch patch, Points *points) {
  float cosine = (float)box->cos, sine = (float)box->sin;
  float left = (float)(patch.left + 0.5 - box->x), top = (float)(patch.top + 0.5 - box->y);
  points->count = patch.quads * patch.rows;
  for (int quad = 0; quad < patch.quads; quad++) {
    EACH_LANE(i) {
      float x = left + (float)(quad * LANES + i);
      points->along[quad][i] = x * cosine + top * sine;
      points->across[quad][i] = top * cosine - x * sine;
    }
  }
  for (int quad = patch.quads; quad < points->count; quad++) {
    float along[LANES], across[LANES];
    EACH_LANE(i) along[i] = points->along[quad - patch.quads][i] + sine;
    EACH_LANE(i) across[i] = points->across[quad - patch.quads][i] + cosine;
    EACH_LANE(i) points->along[quad][i] = along[i];
    EACH_LANE(i) points->across[quad][i] = across[i];
  }
}

// Puts a number in both halves of a pixel.
static inline uint32_t paired(float number) {
  uint32_t whole = (uint32_t)(int32_t)number;
  return whole | whole << 16;
}

static void blend(StageCanvas *canvas, Patch patch, const Points *points, Ink ink, float depth) {
  Quad color, to_white;
  EACH_LANE(i) color.pixels[i] = ink.color;
  EACH_LANE(i) to_white.pixels[i] = ~ink.color & ~as_channel(255, 3);
  // Both are out of 256, and the white never passes the cover.
  float most_cover = 256 * ink.alpha, most_white = most_cover * ink.whiteness;
  float whitening = -most_white / (0.4F * depth), white_start = 0.7F * most_white;
  const float *distance = points->distance[0];

  for (int row = 0; row < patch.rows; row++) {
    uint32_t *pixels = row_of(canvas, patch.top + row) + patch.left;
    for (int count = patch.quads; count > 0; count--, pixels += LANES, distance += LANES) {
      Quad cover, white, quad;
      EACH_LANE(i) {
        float covered = lesser(positive_part((0.5F - distance[i]) * most_cover), most_cover);
        cover.pixels[i] = paired(covered);
        white.pixels[i] = paired(
            lesser(positive_part(distance[i] * whitening - white_start), covered * ink.whiteness));
      }
      memcpy(&quad, pixels, sizeof quad);
      for (int i = 0; i < 2 * LANES; i++) {
        uint16_t kept = (uint16_t)(256 - cover.pairs[i]);
        uint16_t low =
            (uint16_t)((quad.pairs[i] & 255) * kept + (color.pairs[i] & 255) * cover.pairs[i] +
                       (to_white.pairs[i] & 255) * white.pairs[i]);
        uint16_t high =
            (uint16_t)((quad.pairs[i] >> 8) * kept + (color.pairs[i] >> 8) * cover.pairs[i] +
                       (to_white.pairs[i] >> 8) * white.pairs[i]);
        quad.pairs[i] = (uint16_t)(low >> 8 | (high & 0xff00));
      }
      memcpy(pixels, &quad, sizeof quad);
    }
  }
}

static void paint_tile(StageCanvas *canvas, const Mark *mark, Patch tile) {
  // The canvas is larger than the nearer caches. Its rows can be on their way meanwhile.
  for (int row = 0; row < tile.rows; row++) {
    const uint32_t *pixels = row_of(canvas, tile.top + row) + tile.left;
    PREFETCH(pixels);
    PREFETCH(pixels + tile.quads * LANES - 1);
  }
  Points points;
  place_points(&mark->box, tile, &points);
  float depth = 1;
  if (mark->letter) {
    letter_measure(mark->letter, mark->wide, mark->tall, &points);
  } else {
    depth = shape_measure(mark->shape, (float)mark->box.half_length, (float)mark->box.half_height,
                          &points);
  }
  blend(canvas, tile, &points, mark->ink, depth);
}

// A long thin thing that lies aslant misses most of its patch.
static bool misses_tile(const Box *box, Patch tile) {
  double x = tile.left + tile.quads * LANES / 2.0 - box->x, y = tile.top + tile.rows / 2.0 - box->y;
  return fabs(y * box->cos - x * box->sin) >
         box->half_height + (tile.quads * LANES + tile.rows) / 2.0;
}

static void paint_mark(StageCanvas *canvas, const Mark *mark) {
  enum { TILE_QUADS = 8, TILE_ROWS = MOST_QUADS / TILE_QUADS };
  Patch patch = patch_under(canvas, mark);
  for (int row = 0; row < patch.rows; row += TILE_ROWS) {
    for (int quad = 0; quad < patch.quads; quad += TILE_QUADS) {
      Patch tile = {patch.left + quad * LANES, patch.top + row, patch.quads - quad,
                    patch.rows - row};
      if (tile.quads > TILE_QUADS) tile.quads = TILE_QUADS;
      if (tile.rows > TILE_ROWS) tile.rows = TILE_ROWS;
      if (!misses_tile(&mark->box, tile)) paint_tile(canvas, mark, tile);
    }
  }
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
  if (!sprite_box(sprite, box)) return false;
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
  float glow = (float)bounded(sprite->glow, 0, 1);
  uint32_t color = pixel_of(color_of(sprite->color)) | as_channel(255 * glow, 3);
  mark->ink = (Ink){color, (float)alpha, 0.9F * glow * glow};
  mark->shape = sprite->shape >= 0 && sprite->shape < SHAPE_COUNT ? sprite->shape : SHAPE_CIRCLE;
  mark->letter = 0;
  return true;
}

// ---- The whole stage ----

enum { LAYERS = 256, LETTER_COST = 8, WHOLE_STAGE = STAGE_WIDTH * STAGE_HEIGHT };

static int layer_of(const Sprite *sprite) {
  return (int)bounded(sprite->layer + LAYERS / 2.0, 0, LAYERS - 1);
}

static bool is_shown(const Sprite *sprite, uint64_t last_frame) {
  return sprite->alpha > 0 && (sprite->gone_in == 0 || sprite->gone_in == last_frame);
}

// About the area that is worked on to paint it. This is quicker to find than its box.
static double cost_of(const Sprite *sprite) {
  double side = sprite->size * (sprite->stretch > 1 ? sprite->stretch : 1) + 4;
  double area = bounded(side * side, 0, WHOLE_STAGE);
  if (sprite->text) return area * LETTER_COST * (double)strlen(sprite->text);
  // Only the tiles along a thin thing are painted.
  return bounded((sprite->size + 64) * 2 * STAGE_WIDTH, 0, area);
}

// Fills `scene->sorted`, lowest first, and gives how many there are. Those that went in
// `last_frame` are listed too, unless that is 0.
static size_t sort_by_layer(Scene *scene, uint64_t last_frame, double *cost) {
  size_t starts[LAYERS + 1] = {};
  for (size_t i = 0; i < scene->count; i++) {
    const Sprite *sprite = scene_at(scene, i);
    if (!is_shown(sprite, last_frame)) continue;
    starts[layer_of(sprite) + 1]++;
    *cost += cost_of(sprite);
  }
  for (int layer = 0; layer < LAYERS; layer++) starts[layer + 1] += starts[layer];
  for (size_t i = 0; i < scene->count; i++) {
    Sprite *sprite = scene_at(scene, i);
    if (is_shown(sprite, last_frame)) scene->sorted[starts[layer_of(sprite)]++] = sprite;
  }
  return starts[LAYERS];
}

static void clear(StageCanvas *canvas, uint32_t color) {
  uint32_t pixel = pixel_of(color);
  for (int x = 0; x < canvas->width; x++) row_of(canvas, 0)[x] = pixel;
  for (int y = 1; y < canvas->height; y++) {
    memcpy(row_of(canvas, y), canvas->pixels, (size_t)canvas->width * sizeof pixel);
  }
}

void stage_draw(Stage *stage, StageCanvas *canvas) {
  Scene *scene = &stage->scene;
  clear(canvas, scene->background);
  double cost = 0;
  size_t count =
      sort_by_layer(scene, stage->vm && mt_task_count(stage->vm) == 0 ? scene->frame : 0, &cost);
  // So that no script can make a picture take for ever, there is paint to cover the stage only so
  // many times. Past that the lowest sprites, which are all but buried, are left out.
  size_t first = 0;
  while (cost > 256.0 * WHOLE_STAGE && first + 1 < count) cost -= cost_of(scene->sorted[first++]);
  for (size_t i = first; i < count; i++) {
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
