// Time is counted in whole ticks, so sleeps are exact however long a game runs.
#ifndef MT_RUNTIME_CLOCK_H
#define MT_RUNTIME_CLOCK_H

#include "base/common.h"

#include <math.h>

// A nominal frame. It divides by every number up to 16, and by 1,000.
#define TICKS_PER_FRAME INT64_C(72072000)
#define FORGIVEN_FRAMES 1e-6
#define FORGIVEN_TICKS INT64_C(72)

// The clock stops here, after 33 years at 60 frames a second. A longer sleep never ends.
#define LAST_FRAME INT64_C(63000000000)
#define LAST_TICK (LAST_FRAME * TICKS_PER_FRAME)

typedef struct {
  int64_t frame; // -1 before the first
  int64_t now;
  double rate; // nominal frames a second
  double nominal_step;
  double step; // seconds since the last frame, as the host gave them
} Clock;

static inline bool is_frame_rate(double rate) { return rate >= 1 && rate <= 10000; }

// For 0 seconds or more. Gives LAST_TICK for anything longer than that.
static inline int64_t ticks_of(const Clock *clock, double seconds) {
  double frames = seconds * clock->rate;
  if (frames >= (double)LAST_FRAME) return LAST_TICK;
  int64_t whole = (int64_t)(frames + 0.5);
  // Beyond a billion frames, rounding in `seconds` outgrows what is forgiven.
  if (fabs(frames - (double)whole) <= LARGER(FORGIVEN_FRAMES, frames * 0x1p-50)) {
    return whole * TICKS_PER_FRAME;
  }
  // Down, so that a long chain of sleeps never adds up to a frame too many.
  return (int64_t)(frames * (double)TICKS_PER_FRAME + 0.01);
}

static inline double clock_frame(const Clock *clock) {
  return (double)(clock->frame + (clock->frame < 0));
}

static inline double clock_seconds(const Clock *clock) {
  int64_t frames = clock->now / TICKS_PER_FRAME;
  double part = (double)(clock->now % TICKS_PER_FRAME) / (double)TICKS_PER_FRAME;
  return ((double)frames + part) / clock->rate;
}

#endif
