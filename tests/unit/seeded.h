// Repeatable random numbers for property tests.
#ifndef MT_TESTS_SEEDED_H
#define MT_TESTS_SEEDED_H

#include <stdint.h>

// One step of splitmix64.
static inline uint64_t seeded_bits(uint64_t *seed) {
  *seed += 0x9e3779b97f4a7c15U;
  uint64_t bits = (*seed ^ *seed >> 30) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
  return bits ^ bits >> 31;
}

static inline double seeded_between(uint64_t *seed, double low, double high) {
  return low + (high - low) * ((double)(seeded_bits(seed) >> 11) * 0x1p-53);
}

#endif
