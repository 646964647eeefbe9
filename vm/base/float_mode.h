// A host may have changed the rounding, flushed subnormals to zero or turned on traps. The library
// computes in the default mode, and gives the host's back when it returns.
#ifndef MT_BASE_FLOAT_MODE_H
#define MT_BASE_FLOAT_MODE_H

#include "base/common.h"

#include <fenv.h>

#if defined(__SSE2__) || defined(_M_X64)
#include <xmmintrin.h>

// Setting the mode is slow on x86, so there it is looked at first. The low bits are only flags.
static inline bool float_mode_may_differ(void) { return (_mm_getcsr() & ~0x3fU) != 0x1f80; }
#else
static inline bool float_mode_may_differ(void) { return true; }
#endif

typedef struct {
  bool was_changed;
  fenv_t hosts;
} FloatMode;

// After a callback, which may have changed it.
static inline void float_mode_reset(void) {
  if (UNLIKELY(float_mode_may_differ())) fesetenv(FE_DFL_ENV);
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
