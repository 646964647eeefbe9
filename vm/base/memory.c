#include "base/memory.h"

#include <stdlib.h>

static void *resize_with_libc(void *, void *block, size_t, size_t new_size) {
  if (new_size > 0) return realloc(block, new_size);
  free(block);
  return nullptr;
}

Memory mt_memory_new(mt_allocator allocator, size_t limit) {
  if (!allocator.resize) allocator.resize = resize_with_libc;
  return (Memory){.allocator = allocator, .limit = limit ? limit : SIZE_MAX / 2};
}

void *mt_memory_resize(Memory *memory, void *block, size_t old_size, size_t new_size) {
  size_t room = memory->limit - SMALLER(memory->used, memory->limit);
  if (new_size > old_size && new_size - old_size > room) return nullptr;
  void *moved = memory->allocator.resize(memory->allocator.user, block, old_size, new_size);
  if (!moved && new_size > 0) return nullptr;
  memory->used += new_size - old_size;
  memory->peak = LARGER(memory->peak, memory->used);
  return moved;
}

void mt_bytes_free(mt_bytes *bytes) {
  if (bytes->data) bytes->allocator.resize(bytes->allocator.user, bytes->data, bytes->size, 0);
  bytes->data = nullptr;
  bytes->size = 0;
}

void *mt_list_grow(Memory *memory, void *items, uint32_t *capacity, size_t needed,
                   size_t item_size) {
  size_t most = SMALLER((size_t)INT32_MAX, SIZE_MAX / 2 / item_size);
  if (needed > most) return items;
  size_t wanted = LARGER(LARGER(needed, 8), SMALLER((size_t)*capacity * 2, most));
  void *moved = mt_memory_resize(memory, items, *capacity * item_size, wanted * item_size);
  if (!moved) return items;
  *capacity = (uint32_t)wanted;
  return moved;
}

typedef struct ArenaBlock {
  struct ArenaBlock *previous;
  size_t size;
  uint64_t contents[];
} ArenaBlock;

enum { FIRST_ARENA_BLOCK = 4 << 10, LARGEST_ARENA_BLOCK = 64 << 10 };

void *mt_arena_take(Arena *arena, size_t size) {
  if (size > SIZE_MAX / 2) return nullptr;
  size = (size + 7) & ~(size_t)7;
  if (size > arena->left || !arena->blocks) {
    size_t usual =
        arena->blocks ? SMALLER(arena->blocks->size * 2, LARGEST_ARENA_BLOCK) : FIRST_ARENA_BLOCK;
    size_t block_size = LARGER(usual, sizeof(ArenaBlock) + size);
    ArenaBlock *block = memory_take(arena->memory, block_size);
    if (!block) return nullptr;
    *block = (ArenaBlock){arena->blocks, block_size};
    arena->blocks = block;
    arena->size += block_size;
    // An outsize request leaves the rest of the current block in use.
    if (block_size > usual && arena->next) return memset(block->contents, 0, size);
    arena->next = (char *)block->contents;
    arena->left = block_size - sizeof(ArenaBlock);
  }
  void *taken = arena->next;
  arena->next += size;
  arena->left -= size;
  return memset(taken, 0, size);
}

void mt_arena_free(Arena *arena) {
  while (arena->blocks) {
    ArenaBlock *block = arena->blocks;
    arena->blocks = block->previous;
    memory_give(arena->memory, block, block->size);
  }
  *arena = (Arena){.memory = arena->memory};
}
