// A host may have changed the rounding, flushed subnormals to zero or turned on traps. The library
// computes in the default mode, and gives the host's back when it returns.
#ifndef MT_BASE_FLOAT_MODE_H
#define MT_BASE_FLOAT_MODE_H

#include "base/common.h"

#include <fenv.h>

#if defined(__SSE2__) || defined(_M_X64)
#include <xmmintrin.h>

// Setting the mode is slow on x86, so there it is looked at first. The low bits are only flags.
static inline bool float_mode_may_differ() { return (_mm_getcsr() & ~0x3fU) != 0x1f80; }
#else
static inline bool float_mode_may_differ() { return true; }
#endif

typedef struct {
  bool was_changed;
  fenv_t hosts;
} FloatMode;

// After a callback, which may have changed the rounding or the flushing. Three sums show that more
// cheaply than the control register does, and there may be millions of callbacks in a frame.
static inline void float_mode_reset() {
  static const volatile float probes[] = {0x1.8p-24F, -0x1.8p-24F, 0x1p-149F};
  union {
    float number;
    uint32_t bits;
  } up = {probes[0] + 1}, down = {probes[1] - 1}, twice = {probes[2] + 0x1p-149F};
  // Any other mode makes one of them smaller.
  if (UNLIKELY(up.bits + down.bits + twice.bits != 0x3f800001U + 0xbf800001U + 2))
    fesetenv(FE_DFL_ENV);
}

static inline void float_mode_enter(FloatMode *mode) {
  mode->was_changed = float_mode_may_differ();
  if (LIKELY(!mode->was_changed)) return;
  fegetenv(&mode->hosts);
  fesetenv(FE_DFL_ENV);
}

static inline void float_mode_leave(const FloatMode *mode) {
  if (UNLIKELY(mode->was_changed)) fesetenv(&mode->hosts);
}

#endif
