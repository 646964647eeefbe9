// Chooses the colours of one frame of a GIF. The quantiser that giflib used to offer keeps five
// bits of each channel, which turns a faint glow into rings.
#ifndef MT_CLI_STAGE_PALETTE_H
#define MT_CLI_STAGE_PALETTE_H

#include <stddef.h>
#include <stdint.h>

// Colours that agree in the top six bits of each channel share a bin.
enum { PALETTE_COLORS = 255, PALETTE_BINS = 1 << 18 };

typedef struct {
  uint8_t color[3]; // The mean of its pixels.
  uint32_t bin, pixels, sums[3];
} Shade;

// All zero at first.
typedef struct {
  uint8_t colors[PALETTE_COLORS][3];
  uint8_t index_of_bin[PALETTE_BINS];
  uint32_t shade_of_bin[PALETTE_BINS]; // From 1; all 0 between calls.
  Shade shades[PALETTE_BINS];
} Palette;

// A pixel is four bytes, and there are fewer than 2^24.
void palette_choose(Palette *palette, const uint8_t *pixels, size_t count);

static inline uint32_t palette_bin(const uint8_t *pixel) {
  return (uint32_t)(pixel[0] >> 2 << 12 | pixel[1] >> 2 << 6 | pixel[2] >> 2);
}

// For one of the pixels that it was chosen for.
static inline int palette_index(const Palette *palette, const uint8_t *pixel) {
  return palette->index_of_bin[palette_bin(pixel)];
}

#endif
