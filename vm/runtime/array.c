#include "runtime/array.h"

enum { FIRST_ARRAY_CAPACITY = 4 };

#define MAX_ARRAY_CAPACITY SMALLER((size_t)INT32_MAX, SIZE_MAX / 2 / sizeof(Value))

// The block that holds the items, or null while they are inside the array.
static Value *item_block(const Array *array) {
  return has_items_inside(array) || !array->items ? nullptr : array->items - array->front;
}

static size_t item_block_size(const Array *array) {
  return item_block(array) ? ((size_t)array->front + array->capacity) * sizeof(Value) : 0;
}

void mt_array_release(Heap *heap, Array *array) {
  free_block(heap, item_block(array), item_block_size(array));
}

ALWAYS_INLINE Array *new_array(Heap *heap, size_t capacity) {
  uint32_t inside = capacity <= MOST_ITEMS_INSIDE ? (uint32_t)capacity : 0;
  Array *array = new_object(heap, sizeof(Array) + inside * sizeof(Value), OBJECT_ARRAY, inside, 0);
  if (!array) return nullptr;
  array->items = inside ? (Value *)(array + 1) : nullptr;
  array->capacity = inside;
  array->front = 0;
  return array_reserve(heap, array, capacity) ? array : nullptr;
}

Array *mt_array_new(Heap *heap, size_t capacity) { return new_array(heap, capacity); }

Value mt_array_of(Heap *heap, const Value *items, size_t count) {
  Array *array = new_array(heap, count);
  if (!array) return NO_MEMORY;
  for (size_t i = 0; i < count; i++) array->items[i] = items[i];
  array->header.count = (uint32_t)count;
  return tagged_value(TAG_ARRAY, array);
}

// Gives the array a block with `front` places before its items and `capacity` from there on.
static bool move_items(Heap *heap, Array *array, size_t front, size_t capacity) {
  if (capacity > MAX_ARRAY_CAPACITY - front) return false;
  size_t size = (front + capacity) * sizeof(Value);
  bool in_place = item_block(array) && front == 0 && array->front == 0;
  Value *block = in_place ? mt_heap_grow_block(heap, array->items, item_block_size(array), size)
                          : new_block(heap, size);
  if (!block) return false;
  if (!in_place && array->items) {
    memcpy(block + front, array->items, array_length(array) * sizeof(Value));
    mt_array_release(heap, array);
  }
  array->header.shape = 0;
  *array = (Array){array->header, block + front, (uint32_t)capacity, (uint32_t)front};
  return true;
}

bool mt_array_grow(Heap *heap, Array *array, size_t extra) {
  size_t length = array_length(array);
  if (extra > MAX_ARRAY_CAPACITY - length) return false;
  if (array->front >= length + extra) {
    memcpy(array->items - array->front, array->items, length * sizeof(Value));
    array_rewind(array);
    return true;
  }
  return move_items(heap, array, 0,
                    LARGER(LARGER(length + extra, length * 2), FIRST_ARRAY_CAPACITY));
}

bool mt_array_insert(Heap *heap, Array *array, uint32_t index, Value item) {
  uint32_t length = array_length(array);
  if (index < length / 2) {
    if (array->front == 0 && !move_items(heap, array, length / 2, length + length / 2))
      return false;
    *array = (Array){array->header, array->items - 1, array->capacity + 1, array->front - 1};
    memmove(array->items, array->items + 1, index * sizeof(Value));
  } else {
    if (!array_reserve(heap, array, 1)) return false;
    memmove(array->items + index + 1, array->items + index, (length - index) * sizeof(Value));
  }
  array->items[index] = item;
  array->header.count++;
  if (heap->sliced == &array->header && index < heap->sliced_left) heap->sliced_left++;
  return true;
}

Value mt_array_remove(Heap *heap, Array *array, uint32_t index) {
  Value item = array->items[index];
  keep_for_cycle(heap, item);
  uint32_t after = array_length(array) - 1 - index;
  if (index < after) {
    memmove(array->items + 1, array->items, index * sizeof(Value));
    array_shift(heap, array);
  } else {
    if (after > 0) memmove(array->items + index, array->items + index + 1, after * sizeof(Value));
    array->header.count--;
  }
  return item;
}
