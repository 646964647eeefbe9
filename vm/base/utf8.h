// UTF-8. Only `mt_utf8_valid_size` takes text that has not been checked.
#ifndef MT_BASE_UTF8_H
#define MT_BASE_UTF8_H

#include "base/common.h"

enum { UTF8_MAX_SIZE = 4 };

static inline bool utf8_is_continuation(char byte) { return ((uint8_t)byte & 0xc0) == 0x80; }

// The size of the character that starts with this byte.
static inline size_t utf8_size(char first) {
  uint8_t byte = (uint8_t)first;
  return byte < 0x80 ? 1 : byte < 0xe0 ? 2 : byte < 0xf0 ? 3 : 4;
}

static inline bool is_code_point(uint32_t code) {
  return code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
}

// How many bytes at the start of the text are well formed.
size_t mt_utf8_valid_size(Text text);

// How many code points the text holds.
size_t mt_utf8_length(Text text);

uint32_t mt_utf8_decode(const char *bytes);

// Gives the size.
size_t mt_utf8_encode(uint32_t code, char bytes[UTF8_MAX_SIZE]);

// Unicode's White_Space property, and the byte-order mark.
bool mt_is_space(uint32_t code);

// The text without the spaces at its ends.
Text mt_utf8_trim(Text text);

#endif
