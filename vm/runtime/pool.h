// Small blocks, cut from pages that each hold one size. Pages are aligned to their size, so a
// block's address gives its page, and an emptied page can serve any size again.
#ifndef MT_RUNTIME_POOL_H
#define MT_RUNTIME_POOL_H

#include "base/memory.h"
#include "runtime/link.h"

#ifdef MT_ASAN
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
#endif

enum { POOL_PAGE_SIZE = 16 << 10, LARGEST_BLOCK = 512, BLOCK_GRAIN = 8 };

// Objects and tasks never start with a zero word, which lets a walk over their pages skip these.
typedef struct FreeBlock {
  uint64_t zero;
  struct FreeBlock *next;
} FreeBlock;

typedef struct {
  Link all;     // in its pool's pages, or in the spare ones
  Link partial; // in its size class, while `free` holds anything
  FreeBlock *free;
  struct Chunk *chunk;
  uint32_t block_size;
  uint32_t used; // blocks that are not in `free`
  uint64_t blocks[];
} Page;

// Where the pools of one heap get their pages.
typedef struct {
  Memory *memory;
  struct Chunk *chunks;
  Link *spare;
  size_t used_count, spare_count;
} PageSupply;

typedef struct {
  FreeBlock *free; // taken whole from one page, and some that have come back since
  Link *partial;
  size_t welcome; // how many more may, before the next refill
} SizeClass;

typedef struct {
  SizeClass classes[LARGEST_BLOCK / BLOCK_GRAIN + 1];
  PageSupply *supply;
  Link *pages;
  Link *cursor; // the next page of a walk, which may take many frames
  size_t size;  // of the blocks that are used
} Pool;

static inline size_t block_class(size_t size) {
  return (LARGER(size, sizeof(FreeBlock)) + BLOCK_GRAIN - 1) / BLOCK_GRAIN;
}

static inline bool pool_has(const Pool *pool, size_t size) {
  return pool->classes[block_class(size)].free;
}

// These two give null if the size class needs `mt_pool_refill`.
static inline void *pool_take_of_class(Pool *pool, size_t size_class, size_t size) {
  FreeBlock *block = pool->classes[size_class].free;
  if (UNLIKELY(!block)) return nullptr;
  pool->classes[size_class].free = block->next;
  ASAN_UNPOISON_MEMORY_REGION(block, size);
  return block;
}

static inline void *pool_take(Pool *pool, size_t size) {
  return pool_take_of_class(pool, block_class(size), size);
}

// Gives how many bytes it added: 0 if there is no memory.
size_t mt_pool_refill(Pool *pool, size_t size, bool one_block_only);

static inline void push_free(FreeBlock **list, void *block, size_t size) {
  *(FreeBlock *)block = (FreeBlock){0, *list};
  *list = block;
  ASAN_POISON_MEMORY_REGION((FreeBlock *)block + 1, size - sizeof(FreeBlock));
}

// Must follow the pushing of blocks on a page's list.
void mt_pool_settle(Pool *pool, Page *page, uint32_t given);

static inline Page *page_of(const void *block) {
  return (Page *)((uintptr_t)block & ~(uintptr_t)(POOL_PAGE_SIZE - 1));
}

static inline void pool_give_to_page(Pool *pool, void *block) {
  Page *page = page_of(block);
  push_free(&page->free, block, page->block_size);
  if (LIKELY(page->partial.back && page->used > 1)) {
    page->used--;
    pool->size -= page->block_size;
  } else {
    mt_pool_settle(pool, page, 1);
  }
}

// If it can, this leaves the block to be taken next, while it is still in the cache.
static inline void pool_give(Pool *pool, void *block) {
  size_t size = page_of(block)->block_size;
  SizeClass *size_class = &pool->classes[size / BLOCK_GRAIN];
  if (LIKELY(size_class->welcome > 0)) {
    size_class->welcome--;
    push_free(&size_class->free, block, size);
  } else {
    pool_give_to_page(pool, block);
  }
}

// Gives every free block back to its page, so that none keeps a page from being used again.
void mt_pool_drain(Pool *pool);

// A walk sees every page that was there at its start and still is.
static inline void pool_start_walk(Pool *pool) { pool->cursor = pool->pages; }

static inline Page *pool_next_page(Pool *pool) {
  Link *link = pool->cursor;
  if (!link) return nullptr;
  pool->cursor = link->next;
  return OWNER_OF(link, Page, all);
}

static inline bool block_is_used(const void *block) {
  uint64_t first;
  memcpy(&first, block, sizeof first);
  return first != 0;
}

#define EACH_BLOCK(block, page)                                                 \
  for (char *block = (char *)(page)->blocks,                                    \
            *last_block = (char *)(page) + POOL_PAGE_SIZE - (page)->block_size; \
       (block) <= last_block; (block) += (page)->block_size)

// Returns up to `most` wholly unused chunks to the host, but keeps `kept` spare pages.
void mt_pages_trim(PageSupply *supply, size_t kept, size_t most);
void mt_pages_free(PageSupply *supply);

#endif
