// Arrays. The collector marks a large one in slices from its end, so an item may move to a lower
// index with no barrier, but not to a higher one.
#ifndef MT_RUNTIME_ARRAY_H
#define MT_RUNTIME_ARRAY_H

#include "runtime/heap.h"

enum { MOST_ITEMS_INSIDE = 8 };

static inline uint32_t array_length(const Array *array) { return array->header.count; }
static inline bool has_items_inside(const Array *array) { return array->header.shape > 0; }

// An empty array with room for `capacity` items, or null.
Array *mt_array_new(Heap *heap, size_t capacity);

// A new array of these items, or NO_MEMORY.
Value mt_array_of(Heap *heap, const Value *items, size_t count);

bool mt_array_grow(Heap *heap, Array *array, size_t extra);

static inline bool array_reserve(Heap *heap, Array *array, size_t extra) {
  return LIKELY(extra <= array->capacity - array_length(array)) ||
         mt_array_grow(heap, array, extra);
}

// There must be room.
static inline void array_add(Array *array, Value item) {
  array->items[array->header.count++] = item;
}

static inline bool array_push(Heap *heap, Array *array, Value item) {
  if (!array_reserve(heap, array, 1)) return false;
  array_add(array, item);
  return true;
}

// The array is not empty.
static inline Value array_shift(Heap *heap, Array *array) {
  keep_for_cycle(heap, array->items[0]);
  array->header.count--;
  array->capacity--;
  array->front++;
  return *array->items++;
}

// Moves the array's start back over the room before it, but not the items.
static inline void array_rewind(Array *array) {
  *array = (Array){array->header, array->items - array->front, array->capacity + array->front, 0};
}

// These two move the items on the shorter side of the index, which must be in range.
bool mt_array_insert(Heap *heap, Array *array, uint32_t index, Value item);
Value mt_array_remove(Heap *heap, Array *array, uint32_t index);

void mt_array_release(Heap *heap, Array *array);

#endif
