// Finding text within text. C has no search that takes NULs and is sure to be linear.
#include "lib/library.h"

enum { LONGEST_PLAIN_SEARCH = 32 };

// Karp and Rabin's rolling hash, modulo a prime. The multiplier comes from an address, so that
// text cannot be chosen to make every place a false match.
static size_t search_by_hash(Text text, Text part, size_t from) {
  const uint64_t prime = 4294967291U;
  const uint64_t multiplier = 256 + (uintptr_t)part.bytes * 0x9e3779b97f4a7c15U % (prime - 256);
  uint64_t wanted = 0;
  uint64_t weight = 1; // of the byte that has just left the window
  for (size_t i = 0; i < part.size; i++) {
    wanted = (wanted * multiplier + (uint8_t)part.bytes[i]) % prime;
    weight = weight * multiplier % prime;
  }
  uint64_t window = 0;
  for (size_t end = from; end < text.size; end++) {
    uint64_t leaving = end - from >= part.size ? (uint8_t)text.bytes[end - part.size] : 0;
    window = (window * multiplier % prime + (uint8_t)text.bytes[end] + leaving * (prime - weight)) %
             prime;
    if (window != wanted || end + 1 - from < part.size) continue;
    if (memcmp(text.bytes + end + 1 - part.size, part.bytes, part.size) == 0)
      return end + 1 - part.size;
  }
  return SIZE_MAX;
}

size_t mt_library_search(Text text, Text part, size_t from) {
  if (part.size == 0) return from;
  if (part.size > text.size - from) return SIZE_MAX;
  if (part.size > LONGEST_PLAIN_SEARCH) return search_by_hash(text, part, from);
  const char *end = text.bytes + text.size - part.size + 1;
  for (const char *at = text.bytes + from; at < end; at++) {
    at = memchr(at, part.bytes[0], (size_t)(end - at));
    if (!at) break;
    if (memcmp(at, part.bytes, part.size) == 0) return (size_t)(at - text.bytes);
  }
  return SIZE_MAX;
}
