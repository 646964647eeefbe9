// What the renderer's two halves share: draw.c paints the sprites, and glow.c spreads their light.
// Between the two, a pixel's fourth byte says how brightly it shines.
//
// Their inner loops have a fixed length and no branches, so that compilers turn them into vector
// instructions. They use only operations that IEEE 754 makes exact, so every machine agrees.
#ifndef MT_STAGE_PIXELS_H
#define MT_STAGE_PIXELS_H

#include "stage/stage.h"

enum { LANES = 4 };
#define EACH_LANE(i) for (int i = 0; i < LANES; i++)

#ifdef __GNUC__
#define PREFETCH(address) __builtin_prefetch(address)
#else
#define PREFETCH(address) (void)(address)
#endif

static inline float lesser(float a, float b) { return a < b ? a : b; }
static inline float greater(float a, float b) { return a > b ? a : b; }

// gcc turns a comparison with a constant into a tangle of masks, and this into one.
static inline float positive_part(float a) {
  int32_t bits;
  memcpy(&bits, &a, sizeof a);
  bits &= -(int32_t)(bits > 0);
  memcpy(&a, &bits, sizeof a);
  return a;
}

static inline float saturated(float a) { return lesser(greater(a, 0), 1); }

// Pixels are handled as whole words. This is where a channel's byte lies in one.
static inline int channel_shift(int channel) {
  const union {
    uint32_t word;
    uint8_t bytes[4];
  } order = {.word = 0x18100800};
  return order.bytes[channel];
}

static inline float channel_of(uint32_t pixel, int channel) {
  return (float)(int32_t)(pixel >> channel_shift(channel) & 255);
}

// The level is from 0 to just under 256.
static inline uint32_t as_channel(float level, int channel) {
  return (uint32_t)(int32_t)level << channel_shift(channel);
}

static inline uint32_t pixel_of(uint32_t color) {
  return (color >> 16 & 255) << channel_shift(0) | (color >> 8 & 255) << channel_shift(1) |
         (color & 255) << channel_shift(2);
}

static inline uint32_t *row_of(const StageCanvas *canvas, int y) {
  return (uint32_t *)(void *)canvas->pixels + (size_t)y * (size_t)canvas->width;
}

// How many floats `StageCanvas.light` needs.
size_t glow_room(int width, int height);

void glow_spread(StageCanvas *canvas);

#endif
