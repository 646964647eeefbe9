// Time is counted in whole ticks, so sleeps are exact however long a game runs.
#ifndef MT_RUNTIME_CLOCK_H
#define MT_RUNTIME_CLOCK_H

#include "runtime/value.h"

// A nominal frame. It divides by every number up to 16, and by 1,000.
constexpr int64_t TICKS_PER_FRAME = 72'072'000;
constexpr double FORGIVEN_FRAMES = 1e-6;
constexpr int64_t FORGIVEN_TICKS = 72;

// The clock stops here, after 33 years at 60 frames a second. A longer sleep never ends.
constexpr int64_t LAST_FRAME = 63'000'000'000;
constexpr int64_t LAST_TICK = LAST_FRAME * TICKS_PER_FRAME;

typedef struct {
  int64_t frame; // -1 before the first
  int64_t now;
  double rate; // nominal frames a second
  double nominal_step;
  double step; // seconds since the last frame, as the host gave them
} Clock;

static inline bool is_frame_rate(double rate) { return rate >= 1 && rate <= 10000; }

// What is within `forgiven` of a whole number of frames is exactly that.
ALWAYS_INLINE int64_t ticks_in(double frames, double forgiven) {
  double whole = nearest_whole(frames);
  // Down, so that a long chain of sleeps never adds up to a frame too many.
  int64_t ticks = (int64_t)(frames * (double)TICKS_PER_FRAME + 0.01);
  // A mask, as a branch would often be mispredicted.
  int64_t is_whole = -(int64_t)(fabs(frames - whole) <= forgiven);
  return ticks + (((int64_t)whole * TICKS_PER_FRAME - ticks) & is_whole);
}

// For 0 seconds or more. Gives LAST_TICK for anything longer than that.
static inline int64_t ticks_of(const Clock *clock, double seconds) {
  double frames = seconds * clock->rate;
  // Beyond a billion frames, rounding in `seconds` outgrows what is forgiven.
  return frames >= (double)LAST_FRAME ? LAST_TICK
                                      : ticks_in(frames, LARGER(FORGIVEN_FRAMES, frames * 0x1p-50));
}

// What `frame()`, `time()` and `dt()` give. Code reads them as it reads globals.
typedef struct {
  Value frame, time, step;
} Readings;

static inline Readings read_clock(const Clock *clock) {
  int64_t frames = clock->now / TICKS_PER_FRAME;
  double part = (double)(clock->now % TICKS_PER_FRAME) / (double)TICKS_PER_FRAME;
  return (Readings){real_value((double)LARGER(clock->frame, 0)),
                    real_value(((double)frames + part) / clock->rate), real_value(clock->step)};
}

#endif
