// Hashing for tables. Keys cannot be chosen to collide without knowing the seed.
#ifndef MT_BASE_HASH_H
#define MT_BASE_HASH_H

#include "base/common.h"

static inline uint64_t hash_word(uint64_t seed, uint64_t word) {
  uint64_t mixed = seed ^ word;
  mixed = (mixed ^ mixed >> 32) * 0x9e3779b97f4a7c15U;
  mixed = (mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9U;
  return mixed ^ mixed >> 32;
}

// The result depends on the machine's byte order, so it is never stored.
static inline uint64_t hash_text(uint64_t seed, Text text) {
  const uint8_t *next = (const uint8_t *)text.bytes;
  uint64_t hash = seed * (2 * text.size + 1);
  uint64_t word = 0;
  if (text.size >= 8) {
    const uint8_t *last = next + text.size - 8;
    for (; next < last; next += 8) {
      memcpy(&word, next, 8);
      hash = hash_word(hash, word);
    }
    memcpy(&word, last, 8);
  } else if (text.size >= 4) {
    uint32_t halves[2];
    memcpy(&halves[0], next, 4);
    memcpy(&halves[1], next + text.size - 4, 4);
    word = (uint64_t)halves[0] << 32 | halves[1];
  } else if (text.size > 0) {
    word = (uint64_t)next[0] << 16 | (uint64_t)next[text.size / 2] << 8 | next[text.size - 1];
  }
  return hash_word(hash, word);
}

#endif
