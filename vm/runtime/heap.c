#include "runtime/heap.h"

#include "base/hash.h"

// Enough for marking to get on, if slowly, when no more memory can be had.
enum { FIRST_GRAY_CAPACITY = 256 };

bool mt_heap_init(Heap *heap, Memory *memory, bool stressed) {
  *heap = (Heap){.color = 1, .stressed = stressed, .memory = memory, .supply.memory = memory};
  heap->threshold = SMALLER(LEAST_GROWTH, memory->limit / 2);
  heap->objects.supply = heap->blocks.supply = heap->tasks.supply = &heap->supply;
  // Addresses differ from run to run. No result depends on a hash: maps keep insertion order.
  heap->hash_seed = hash_word((uintptr_t)heap, (uintptr_t)&heap) | 1;
  return LIST_RESERVE(memory, &heap->gray, FIRST_GRAY_CAPACITY);
}

static void note_growth(Heap *heap, size_t size) {
  heap->debt += (int64_t)size;
  heap->added_size += size;
}

void mt_heap_note_large(Heap *heap, size_t size) {
  heap->large_size += size;
  note_growth(heap, size);
}

static void *resize_large(Heap *heap, void *block, size_t old_size, size_t new_size) {
  void *moved = mt_memory_resize(heap->memory, block, old_size, new_size);
  if (!moved) return nullptr;
  mt_heap_note_large(heap, new_size - old_size);
  return moved;
}

static void *take_large_object(Heap *heap, size_t size) {
  LargeObject *large = resize_large(heap, nullptr, 0, sizeof(LargeObject) + size);
  if (!large) return nullptr;
  *large = (LargeObject){heap->large, sizeof(LargeObject) + size};
  heap->large = large;
  return large->object;
}

static bool is_to_be_refused(Heap *heap) {
  bool is_due = heap->before_refusing == 0;
  *(is_due ? &heap->refusals : &heap->before_refusing) -= 1;
  return is_due;
}

void *mt_heap_take_slowly(Heap *heap, Pool *pool, size_t size) {
  if (UNLIKELY(heap->refusals > 0) && is_to_be_refused(heap)) return nullptr;
  if (size > LARGEST_BLOCK) {
    return pool == &heap->objects ? take_large_object(heap, size)
                                  : resize_large(heap, nullptr, 0, size);
  }
  // Under stress every allocation comes this way, so that each one gives the collector a turn.
  size_t added = mt_pool_refill(pool, size, heap->stressed);
  if (pool != &heap->tasks) note_growth(heap, added);
  return pool_take(pool, size);
}

void *mt_heap_grow_block(Heap *heap, void *block, size_t old_size, size_t new_size) {
  if (old_size > LARGEST_BLOCK) return resize_large(heap, block, old_size, new_size);
  void *moved = new_block(heap, new_size);
  if (moved && block) {
    memcpy(moved, block, old_size);
    free_block(heap, block, old_size);
  }
  return moved;
}
