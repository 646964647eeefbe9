// Memory from the host's allocator, counted against a limit. Every request may be refused.
#ifndef MT_BASE_MEMORY_H
#define MT_BASE_MEMORY_H

#include "base/common.h"

typedef struct {
  mt_allocator allocator;
  size_t used, peak, limit;
} Memory;

// A `limit` of 0 is none.
Memory mt_memory_new(mt_allocator allocator, size_t limit);

// Gives null, and leaves the block as it was, if refused.
void *mt_memory_resize(Memory *memory, void *block, size_t old_size, size_t new_size);

static inline void *memory_take(Memory *memory, size_t size) {
  return mt_memory_resize(memory, nullptr, 0, size);
}

static inline void memory_give(Memory *memory, void *block, size_t size) {
  if (block) mt_memory_resize(memory, block, size, 0);
}

// A growable array, empty when all zero.
#define LIST(Type)            \
  struct {                    \
    Type *items;              \
    uint32_t count, capacity; \
  }

// Gives the items, moved if need be. If refused, `*capacity` stays below `needed`.
void *mt_list_grow(Memory *memory, void *items, uint32_t *capacity, size_t needed,
                   size_t item_size);

// These two give false if refused. All three evaluate their arguments more than once.
#define LIST_RESERVE(memory, list, needed)                                                        \
  ((needed) <= (list)->capacity ||                                                                \
   ((list)->items =                                                                               \
        mt_list_grow(memory, (list)->items, &(list)->capacity, needed, sizeof((list)->items[0])), \
    (needed) <= (list)->capacity))
#define LIST_PUSH(memory, list, ...)                        \
  (LIST_RESERVE(memory, list, (size_t)(list)->count + 1) && \
   ((list)->items[(list)->count] = (__VA_ARGS__), (list)->count++, true))
#define LIST_FREE(memory, list) \
  memory_give(memory, (list)->items, (list)->capacity * sizeof((list)->items[0]))

// Many small blocks that are freed together. Empty when all but `memory` is zero.
typedef struct {
  Memory *memory;
  struct ArenaBlock *blocks;
  char *next;
  size_t left;
  size_t size; // of all its blocks
} Arena;

// Gives zeroed memory aligned to 8 bytes, or null.
void *mt_arena_take(Arena *arena, size_t size);
void mt_arena_free(Arena *arena);

#endif
