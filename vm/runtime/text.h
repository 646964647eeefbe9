// Strings: immutable UTF-8, indexed by code point. Those that make one give NO_MEMORY if refused.
#ifndef MT_RUNTIME_TEXT_H
#define MT_RUNTIME_TEXT_H

#include "base/hash.h"
#include "runtime/heap.h"

enum { MAX_STRING_SIZE = INT32_MAX - 64 };

static inline uint32_t string_size(const String *string) { return string->header.count; }
static inline bool string_is_long(const String *string) {
  return string_size(string) >= LONG_STRING;
}

static inline char *string_bytes(const String *string) {
  return string_is_long(string) ? ((const LongString *)string)->store->bytes : (char *)(string + 1);
}

static inline Text string_text(const String *string) {
  return (Text){string_bytes(string), string_size(string)};
}

// Never 0.
static inline uint32_t text_hash(const Heap *heap, Text text) {
  return (uint32_t)hash_text(heap->hash_seed, text) | 1U << 31;
}

static inline uint32_t string_hash(const Heap *heap, String *string) {
  if (!string->hash) string->hash = text_hash(heap, string_text(string));
  return string->hash;
}

static inline bool strings_equal(const String *a, const String *b) {
  return text_equals(string_text(a), string_text(b));
}

// `string` is short, unless it is the same value. Most that differ are told apart with no call.
ALWAYS_INLINE bool equals_short_string(Value value, Value string) {
  Object *object;
  if (is_same(value, string)) return true;
  if (!untag(value, TAG_STRING, &object)) return false;
  const char *a = (const char *)((String *)object + 1);
  const char *b = (const char *)(as_string(string) + 1);
  uint32_t size = string_size(as_string(string));
  return UNLIKELY(((object->count ^ size) | (uint8_t)(*a ^ *b)) == 0) && memcmp(a, b, size) == 0;
}

// `==`.
static inline bool values_equal(Value a, Value b) {
  if (is_number(a)) return as_number(a) == as_number(b);
  return is_same(a, b) ||
         (is_string(a) && is_string(b) && strings_equal(as_string(a), as_string(b)));
}

// Negative, zero or positive, by code point.
int mt_string_compare(const String *a, const String *b);

// A string whose bytes the caller fills in, or null.
String *mt_string_blank(Heap *heap, size_t size, size_t length);

// The text must be valid UTF-8.
Value mt_string_new(mt_vm *vm, Text text);

Value mt_string_add(mt_vm *vm, String *left, String *right);

// The code points from `from` up to `to`, which are in order and in range.
Value mt_string_slice(mt_vm *vm, String *string, uint32_t from, uint32_t to);

// The bytes followed by a NUL, good for as long as the string is; or null if there is no memory.
const char *mt_string_terminated(Heap *heap, String *string);

void mt_store_release(Heap *heap, Store *store);

#endif
