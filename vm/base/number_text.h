// Numbers to text and back, the same on every machine and in every locale.
#ifndef MT_BASE_NUMBER_TEXT_H
#define MT_BASE_NUMBER_TEXT_H

#include "base/common.h"

enum { NUMBER_TEXT_SIZE = 32, MAX_FIXED_DIGITS = 100, FIXED_TEXT_SIZE = 320 + MAX_FIXED_DIGITS };

// As JavaScript prints a number, but for `nan`, `inf` and `-inf`. The text lies in `space`, and is
// followed by a NUL.
Text mt_number_format(double number, char space[NUMBER_TEXT_SIZE]);

// As C's "%.*f", but for `nan`, `inf` and `-inf`.
Text mt_number_fixed(double number, int digits, char space[FIXED_TEXT_SIZE]);

// Reads text that is wholly one number literal, with no sign: 12, 0.5, .5, 1e3, 0xff, 1_000.
bool mt_number_parse(Text text, double *number);

#endif
