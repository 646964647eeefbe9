// The VM's memory: objects, which the collector frees, and blocks, which their owners free.
//
// Allocating never collects. The collector runs only between instructions, so C code may hold new
// objects in its locals. An operation that is refused memory changes nothing and gives NO_MEMORY;
// the interpreter then collects in full and runs the instruction again.
#ifndef MT_RUNTIME_HEAP_H
#define MT_RUNTIME_HEAP_H

#include "runtime/object.h"
#include "runtime/pool.h"

typedef enum : uint8_t { COLLECTOR_IDLE, COLLECTOR_MARKING, COLLECTOR_SWEEPING } CollectorPhase;

// Stands before an object that is too large for a pool.
typedef struct LargeObject {
  struct LargeObject *next;
  size_t size;
  uint64_t object[];
} LargeObject;

typedef struct {
  // 1 or 2. A cycle starts by switching it, which unmarks everything. New objects are marked.
  uint8_t color;
  CollectorPhase phase;
  bool stressed;
  bool gray_overflowed;
  int64_t debt; // bytes allocated; the collector has work to do while this is positive

  Memory *memory;
  PageSupply supply;
  Pool objects, blocks, tasks;
  LargeObject *large;
  LargeObject **large_cursor; // of the sweep
  size_t large_size;          // objects and blocks

  LIST(Object *) gray;  // marked, but their references are not yet
  Object *sliced;       // a large container that is being marked from its end
  uint32_t sliced_left; // how many of its first items are still to do
  size_t threshold;     // the size at which the next cycle starts
  size_t added_size;    // since this cycle started
  uint32_t pace;        // work for each byte allocated in this cycle
  uint64_t cycles, stress_steps;
  // For tests, under stress: this many allocations are refused, after so many more are not.
  uint32_t refusals, before_refusing;
  uint64_t hash_seed;
} Heap;

enum { LEAST_GROWTH = 512 << 10 }; // of the heap, between cycles

bool mt_heap_init(Heap *heap, Memory *memory, bool stressed);

static inline size_t heap_size(const Heap *heap) {
  return heap->objects.size + heap->blocks.size + heap->large_size;
}

void *mt_heap_take_slowly(Heap *heap, Pool *pool, size_t size);

static inline void *heap_take(Heap *heap, Pool *pool, size_t size) {
  void *block = size <= LARGEST_BLOCK ? pool_take(pool, size) : nullptr;
  return LIKELY(block) ? block : mt_heap_take_slowly(heap, pool, size);
}

static inline void *init_object(Heap *heap, void *object, ObjectKind kind, uint32_t shape,
                                uint32_t count) {
  assert(heap && object);
  *(Object *)object = (Object){kind, heap->color, (uint16_t)shape, count};
  return object;
}

// Only the header is filled in. The rest must be before the instruction ends.
static inline void *new_object(Heap *heap, size_t size, ObjectKind kind, uint32_t shape,
                               uint32_t count) {
  void *object = heap_take(heap, &heap->objects, size);
  return object ? init_object(heap, object, kind, shape, count) : nullptr;
}

// For an object that nothing refers to any more, unless the collector does.
static inline void free_object_early(Heap *heap, void *object, size_t size) {
  if (heap->phase != COLLECTOR_MARKING && size <= LARGEST_BLOCK) pool_give(&heap->objects, object);
}

static inline void *new_block(Heap *heap, size_t size) {
  return heap_take(heap, &heap->blocks, size);
}

static inline void free_block(Heap *heap, void *block, size_t size) {
  if (size > LARGEST_BLOCK) {
    heap->large_size -= size;
    memory_give(heap->memory, block, size);
  } else if (block) {
    pool_give(&heap->blocks, block);
  }
}

// Counts memory that an object holds outside the pools.
void mt_heap_note_large(Heap *heap, size_t size);

// As `realloc`, for a block that grows.
void *mt_heap_grow_block(Heap *heap, void *block, size_t old_size, size_t new_size);

// Marks an object, and queues its references to be marked.
void mt_heap_shade(Heap *heap, Object *object);

static inline void shade_object(Heap *heap, void *object) {
  if (object && ((Object *)object)->color != heap->color) mt_heap_shade(heap, object);
}

static inline void shade_value(Heap *heap, Value value) {
  if (is_object(value) && as_object(value)->color != heap->color) {
    mt_heap_shade(heap, as_object(value));
  }
}

// The write barrier. A cycle keeps whatever was reachable at its start, so any reference that an
// object is about to lose comes through here. Registers and globals need none.
static inline void keep_for_cycle(Heap *heap, Value lost) {
  if (UNLIKELY(heap->phase == COLLECTOR_MARKING)) shade_value(heap, lost);
}

static inline void keep_all_for_cycle(Heap *heap, const Value *lost, size_t count) {
  if (LIKELY(heap->phase != COLLECTOR_MARKING)) return;
  for (size_t i = 0; i < count; i++) shade_value(heap, lost[i]);
}

void mt_heap_overwrite_while_marking(Heap *heap, Value *place, Value value);

static inline void overwrite(Heap *heap, Value *place, Value value) {
  if (UNLIKELY(heap->phase == COLLECTOR_MARKING)) {
    mt_heap_overwrite_while_marking(heap, place, value);
  } else {
    *place = value;
  }
}

#endif
