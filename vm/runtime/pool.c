#include "runtime/pool.h"

// One request to the host: this header, padding, and then pages.
typedef struct Chunk {
  struct Chunk *next;
  char *pages;
  uint32_t capacity;
  uint32_t touched; // the pages after these have never been used, and so are not resident
  uint32_t used;
} Chunk;

enum { FEWEST_CHUNK_PAGES = 7, MOST_CHUNK_PAGES = 127, BLOCKS_WELCOMED = 256 };

static size_t chunk_size(size_t pages) { return sizeof(Chunk) + (pages + 1) * POOL_PAGE_SIZE; }

static Page *chunk_page(const Chunk *chunk, size_t index) {
  return (Page *)(void *)(chunk->pages + index * POOL_PAGE_SIZE);
}

static Chunk *add_chunk(PageSupply *supply) {
  size_t pages = SMALLER(LARGER(supply->used_count / 4, FEWEST_CHUNK_PAGES), MOST_CHUNK_PAGES);
  Chunk *chunk = memory_take(supply->memory, chunk_size(pages));
  if (!chunk) return nullptr;
  char *start = (char *)(chunk + 1);
  size_t padding = POOL_PAGE_SIZE - (uintptr_t)start % POOL_PAGE_SIZE;
  *chunk = (Chunk){supply->chunks, start + padding, (uint32_t)pages, 0, 0};
  supply->chunks = chunk;
  return chunk;
}

static Page *take_page(PageSupply *supply) {
  Page *page = nullptr;
  if (supply->spare) {
    page = OWNER_OF(supply->spare, Page, all);
    link_remove(&page->all);
    supply->spare_count--;
    ASAN_UNPOISON_MEMORY_REGION(page, POOL_PAGE_SIZE);
  } else {
    Chunk *chunk = supply->chunks;
    if (!chunk || chunk->touched == chunk->capacity) chunk = add_chunk(supply);
    if (!chunk) return nullptr;
    page = chunk_page(chunk, chunk->touched++);
    page->chunk = chunk;
  }
  page->chunk->used++;
  supply->used_count++;
  return page;
}

static uint32_t page_capacity(const Page *page) {
  return (uint32_t)(POOL_PAGE_SIZE - sizeof(Page)) / page->block_size;
}

static bool add_page(Pool *pool, size_t size_class) {
  Page *page = take_page(pool->supply);
  if (!page) return false;
  page->block_size = (uint32_t)(size_class * BLOCK_GRAIN);
  page->used = 0;
  page->free = nullptr;
  // Blocks come out in address order, which the processor's prefetcher likes.
  for (size_t i = page_capacity(page); i-- > 0;) {
    push_free(&page->free, (char *)page->blocks + i * page->block_size, page->block_size);
  }
  link_push(&pool->pages, &page->all);
  link_push(&pool->classes[size_class].partial, &page->partial);
  return true;
}

size_t mt_pool_refill(Pool *pool, size_t size, bool one_block_only) {
  SizeClass *size_class = &pool->classes[block_class(size)];
  if (!size_class->partial && !add_page(pool, block_class(size))) return 0;
  Page *page = OWNER_OF(size_class->partial, Page, partial);
  uint32_t taken = one_block_only ? 1 : page_capacity(page) - page->used;
  assert(page->free);
  size_class->free = page->free;
  page->free = one_block_only ? page->free->next : nullptr;
  if (one_block_only) size_class->free->next = nullptr;
  size_class->welcome = one_block_only ? 0 : BLOCKS_WELCOMED;
  if (!page->free) link_remove(&page->partial);
  page->used += taken;
  pool->size += (size_t)taken * page->block_size;
  return (size_t)taken * page->block_size;
}

void mt_pool_settle(Pool *pool, Page *page, uint32_t given) {
  page->used -= given;
  pool->size -= (size_t)given * page->block_size;
  if (page->used > 0) {
    Link **partial = &pool->classes[block_class(page->block_size)].partial;
    if (page->free && !page->partial.back) link_push(partial, &page->partial);
    return;
  }
  if (page->partial.back) link_remove(&page->partial);
  if (pool->cursor == &page->all) pool->cursor = page->all.next;
  link_remove(&page->all);
  link_push(&pool->supply->spare, &page->all);
  pool->supply->spare_count++;
  pool->supply->used_count--;
  page->chunk->used--;
}

void mt_pool_drain(Pool *pool) {
  for (SizeClass *each = pool->classes; each < pool->classes + COUNT_OF(pool->classes); each++) {
    while (each->free) {
      FreeBlock *block = each->free;
      each->free = block->next;
      pool_give_to_page(pool, block);
    }
  }
}

static void free_chunk(PageSupply *supply, Chunk **place) {
  Chunk *chunk = *place;
  *place = chunk->next;
  ASAN_UNPOISON_MEMORY_REGION(chunk, chunk_size(chunk->capacity));
  memory_give(supply->memory, chunk, chunk_size(chunk->capacity));
}

void mt_pages_trim(PageSupply *supply, size_t kept, size_t most) {
  for (Chunk **place = &supply->chunks; *place && most > 0 && supply->spare_count > kept;) {
    Chunk *chunk = *place;
    if (chunk->used > 0) {
      place = &chunk->next;
      continue;
    }
    for (size_t i = 0; i < chunk->touched; i++) link_remove(&chunk_page(chunk, i)->all);
    supply->spare_count -= chunk->touched;
    free_chunk(supply, place);
    most--;
  }
}

void mt_pages_free(PageSupply *supply) {
  while (supply->chunks) free_chunk(supply, &supply->chunks);
}
