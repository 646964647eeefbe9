// Glow costs the same however many sprites shine: their light is gathered into a small picture,
// blurred there, and laid over the large one.
#include "stage/pixels.h"

// A cell of the small picture stands for CELL by CELL pixels, and holds red, green, blue and a
// spare.
enum { CELL = LANES };
typedef float Light[LANES];

// The small picture, and then two rows of pixels for each channel.
size_t glow_room(int width, int height) {
  return (size_t)(width / CELL) * (size_t)(height / CELL) * LANES + 2 * 3 * (size_t)width;
}

static void gather_cell(const StageCanvas *canvas, int column, int row, float *restrict light) {
  float red[LANES] = {}, green[LANES] = {}, blue[LANES] = {};
  for (int y = 0; y < CELL; y++) {
    const uint32_t *pixels = row_of(canvas, row * CELL + y) + column * CELL;
    EACH_LANE(i) {
      float shine = channel_of(pixels[i], 3);
      red[i] += channel_of(pixels[i], 0) * shine;
      green[i] += channel_of(pixels[i], 1) * shine;
      blue[i] += channel_of(pixels[i], 2) * shine;
    }
  }
  // The extra 1 keeps the blur's tails from becoming denormal numbers, which are slow.
  Light sum = {red[0] + red[1] + red[2] + red[3], green[0] + green[1] + green[2] + green[3],
               blue[0] + blue[1] + blue[2] + blue[3], 0};
  // Sprites are white at heart, but their light should have their colour.
  float white = 0.7F * lesser(sum[0], lesser(sum[1], sum[2]));
  EACH_LANE(i) light[i] = (greater(sum[i] - white, 0) + 1) * (1.0F / (CELL * CELL * 255 * 255));
}

static inline void follow(float *restrict light, const float *restrict last, float keep) {
  EACH_LANE(i) light[i] += (last[i] - light[i]) * keep;
}

// Each cell takes on some of the last one's light, in all four directions.
static void blur(Light *cells, int columns, int rows, float keep) {
  int count = columns * rows;
  for (int x = 1; x < columns; x++) {
    for (int at = x; at < count; at += columns) follow(cells[at], cells[at - 1], keep);
  }
  for (int x = columns - 2; x >= 0; x--) {
    for (int at = x; at < count; at += columns) follow(cells[at], cells[at + 1], keep);
  }
  for (int at = columns; at < count; at++) follow(cells[at], cells[at - columns], keep);
  for (int at = count - columns - 1; at >= 0; at--) follow(cells[at], cells[at + columns], keep);
}

// Stretches a row of cells to a row of pixels for each channel.
static void widen(Light *cells, int columns, float *restrict wide) {
  static const Light from_left = {0.375F, 0.125F, 0, 0}, from_right = {0, 0, 0.125F, 0.375F};
  for (int channel = 0; channel < 3; channel++) {
    for (int x = 0; x < columns; x++, wide += CELL) {
      float here = cells[x][channel];
      float left = cells[x > 0 ? x - 1 : x][channel] - here;
      float right = cells[x + 1 < columns ? x + 1 : x][channel] - here;
      EACH_LANE(i) wide[i] = here + left * from_left[i] + right * from_right[i];
    }
  }
}

// Light brightens what is dark more than what is bright, and never passes white.
static inline uint32_t lit(uint32_t pixel, int channel, float above, float below, float down) {
  float level = channel_of(pixel, channel);
  return as_channel(level + (255 - level) * (above + (below - above) * down) + 0.5F, channel);
}

static void light_row(uint32_t *restrict pixels, int width, const float *above, const float *below,
                      float down) {
  for (int x = 0; x < width; x += LANES, pixels += LANES, above += LANES, below += LANES) {
    EACH_LANE(i) {
      pixels[i] = lit(pixels[i], 0, above[i], below[i], down) |
                  lit(pixels[i], 1, above[width + i], below[width + i], down) |
                  lit(pixels[i], 2, above[2 * width + i], below[2 * width + i], down) |
                  as_channel(255, 3);
    }
  }
}

void glow_spread(StageCanvas *canvas) {
  static const float spread = 4.5F, gain = 2.6F, brightest = 0.62F;
  int width = canvas->width, columns = width / CELL, rows = canvas->height / CELL;
  Light *cells = (Light *)canvas->light;
  for (int row = 0; row < rows; row++) {
    for (int x = 0; x < columns; x++) gather_cell(canvas, x, row, cells[row * columns + x]);
  }

  // One blur would give a diamond; two are nearly round.
  float reach = spread * (float)columns / STAGE_WIDTH;
  for (int pass = 0; pass < 2; pass++) blur(cells, columns, rows, reach / (reach + 0.6F));
  for (int at = 0; at < columns * rows; at++) {
    EACH_LANE(i) cells[at][i] = cells[at][i] * gain / (1 + cells[at][i] * (gain / brightest));
  }

  // Each band of pixels lies between the middles of two rows of cells.
  float *above = cells[columns * rows], *below = above + 3 * width;
  widen(cells, columns, above);
  for (int row = 0; row <= rows; row++) {
    widen(cells + (row < rows ? row : rows - 1) * columns, columns, below);
    for (int i = 0; i < CELL; i++) {
      int y = row * CELL - CELL / 2 + i;
      if (y < 0 || y >= canvas->height) continue;
      light_row(row_of(canvas, y), width, above, below, ((float)i + 0.5F) / CELL);
    }
    float *spare = above;
    above = below;
    below = spare;
  }
}
