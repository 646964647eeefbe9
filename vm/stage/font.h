// A font of straight strokes, which looks the same at any size and angle.
#ifndef MT_STAGE_FONT_H
#define MT_STAGE_FONT_H

#include <stddef.h>

// A letter is drawn on a grid: x from 0 to FONT_WIDE, and y from 0 at the top of a capital, through
// FONT_CAPITAL on the line, to FONT_DEEP.
enum { FONT_WIDE = 4, FONT_ADVANCE = 6, FONT_CAPITAL = 6, FONT_DEEP = 8 };

// This stands for every character beyond ASCII.
enum { FONT_MISSING = 127 };

// Lines of points, with a space between lines. A point is two digits, x and then y.
// The character is from ' ' to FONT_MISSING.
const char *font_strokes(char character);

static inline double font_width(size_t length) {
  return (double)length * FONT_ADVANCE - (FONT_ADVANCE - FONT_WIDE);
}

#endif
