#include "runtime/collector.h"

#include "runtime/array.h"
#include "runtime/map.h"
#include "runtime/roster.h"
#include "runtime/text.h"
#include "runtime/vm.h"

// Work is counted in bytes looked at, and sweeping is cheaper for each than marking.
enum {
  SLICE_LENGTH = 128,
  STEP_SIZE = 16 << 10,     // bytes allocated between steps
  LARGEST_STEP = 256 << 10, // so that one huge allocation is paid for over many steps
  // A small heap is collected in a hurry, so that its garbage is reused while still in the cache.
  // A large one is collected slowly and nearly all the time, so that all frames are alike.
  LARGE_HEAP = 16 << 20,
  SMALL_HEAP_PACE = 8,
  LARGE_HEAP_PACE = 2,
  FASTEST_PACE = 32,
  WORK_PER_OBJECT = 24,
  WORK_PER_PAGE = POOL_PAGE_SIZE / 8,
  CHUNKS_TRIMMED_AT_ONCE = 4,
};

// ---- Marking

void mt_heap_shade(Heap *heap, Object *object) {
  object->color = heap->color;
  if (object->kind == OBJECT_STRING) {
    if (string_is_long((String *)object)) ((LongString *)object)->store->header.color = heap->color;
  } else if (LIKELY(heap->gray.count < heap->gray.capacity)) {
    heap->gray.items[heap->gray.count++] = object;
  } else if (heap->gray_overflowed || !LIST_PUSH(heap->memory, &heap->gray, object)) {
    heap->gray_overflowed = true;
  }
}

void mt_heap_overwrite_while_marking(Heap *heap, Value *place, Value value) {
  shade_value(heap, *place);
  *place = value;
}

static void shade_values(Heap *heap, const Value *values, size_t count) {
  for (size_t i = 0; i < count; i++) shade_value(heap, values[i]);
}

void mt_collector_scan_task(Heap *heap, Task *task) {
  task_change(task, TASK_COLOR, heap->color);
  shade_object(heap, task->kin);
  if (task->wait == WAIT_ALL || task->wait == WAIT_RACE) shade_object(heap, task->watch);

  Frame frame = innermost_frame(task);
  for (bool is_innermost = true; is_innermost || leave_frame(task, &frame); is_innermost = false) {
    shade_object(heap, function_at(frame.pc)->program);
    EACH_LIVE_REGISTER(r, frame, is_innermost) shade_value(heap, frame.base[r]);
  }
}

// A function that the current program lacks lives only as long as a program that has it.
static bool is_retired_function(const Global *global) {
  return global->kind == GLOBAL_FUNCTION && !global->is_current;
}

static size_t shade_program(Heap *heap, const Program *program) {
  shade_object(heap, program->values);
  uint32_t count = program->globals ? program->image.globals.count : 0;
  for (uint32_t i = 0; i < count && program->globals[i]; i++) {
    if (is_retired_function(program->globals[i])) shade_value(heap, program->globals[i]->value);
  }
  return count;
}

// How many items a container has, of those that may be too many for one step.
static inline uint32_t item_count(const Object *object) {
  switch (object->kind) {
  case OBJECT_MAP: return ((const Map *)object)->used;
  case OBJECT_ARRAY:
  case OBJECT_QUEUE:
  case OBJECT_WATCH: return object->count;
  default: return 0;
  }
}

static void shade_items(Heap *heap, Object *object, uint32_t from, uint32_t to) {
  if (object->kind == OBJECT_MAP) {
    const MapEntry *entries = ((Map *)object)->entries;
    for (uint32_t i = from; i < to; i++) {
      shade_value(heap, entries[i].key);
      shade_value(heap, entries[i].item);
    }
  } else if (object->kind == OBJECT_WATCH) {
    for (uint32_t i = from; i < to; i++) shade_object(heap, ((Watch *)object)->watched[i].handle);
  } else {
    for (uint32_t i = from; i < to; i++) shade_value(heap, ((Array *)object)->items[i]);
  }
}

// Gives how many references it looked at.
ALWAYS_INLINE size_t shade_references(Heap *heap, Object *object) {
  switch (object->kind) {
  case OBJECT_INSTANCE:
    shade_values(heap, ((Instance *)object)->fields, object->count);
    return object->count;
  case OBJECT_CLOSURE:
    shade_object(heap, ((Closure *)object)->function->program);
    shade_values(heap, ((Closure *)object)->captures, object->count);
    return object->count;
  case OBJECT_CELL: shade_value(heap, ((Cell *)object)->value); return 1;
  case OBJECT_HANDLE:
    shade_object(heap, ((Handle *)object)->parent);
    shade_value(heap, ((Handle *)object)->value);
    return 2;
  case OBJECT_HOST: shade_object(heap, ((HostObject *)object)->bound); return 1;
  case OBJECT_TICKET: shade_object(heap, ((Ticket *)object)->handle); return 1;
  case OBJECT_PROGRAM: return shade_program(heap, (Program *)object);
  case OBJECT_STRING: mt_heap_shade(heap, object); return 0;
  default: shade_items(heap, object, 0, item_count(object)); return item_count(object);
  }
}

static void mark_slice(Heap *heap) {
  uint32_t to = SMALLER(heap->sliced_left, item_count(heap->sliced));
  heap->sliced_left = to - SMALLER(to, SLICE_LENGTH);
  for (uint32_t i = heap->sliced_left; heap->sliced->kind == OBJECT_ARRAY && i < to; i++) {
    Value item = ((Array *)heap->sliced)->items[i];
    if (is_object(item)) PREFETCH(as_object(item));
  }
  shade_items(heap, heap->sliced, heap->sliced_left, to);
  if (heap->sliced_left == 0) heap->sliced = nullptr;
}

// Gives the work that is left over when nothing is gray, or else none.
static int64_t mark_gray(Heap *heap, int64_t work) {
  while (work > 0 && (heap->gray.count > 0 || heap->sliced)) {
    Object *top = heap->gray.count > 0 ? heap->gray.items[heap->gray.count - 1] : nullptr;
    if (top && item_count(top) <= SLICE_LENGTH) {
      heap->gray.count--;
      work -= (int64_t)(WORK_PER_OBJECT + shade_references(heap, top) * sizeof(Value));
    } else if (heap->sliced) {
      mark_slice(heap);
      work -= (int64_t)(SLICE_LENGTH * sizeof(Value));
    } else {
      heap->sliced = heap->gray.items[--heap->gray.count];
      heap->sliced_left = item_count(heap->sliced);
    }
  }
  return work;
}

static void mark_again(Heap *heap, Object *object) {
  if (object->color != heap->color) return;
  shade_references(heap, object);
  mark_gray(heap, INT64_MAX);
}

// Some marked objects did not fit on the gray stack, so this goes over them all.
static void recover_from_overflow(Heap *heap) {
  heap->gray_overflowed = false;
  pool_start_walk(&heap->objects);
  for (Page *page = pool_next_page(&heap->objects); page; page = pool_next_page(&heap->objects)) {
    EACH_BLOCK(block, page) mark_again(heap, (Object *)(void *)block);
  }
  for (LargeObject *large = heap->large; large; large = large->next) {
    mark_again(heap, (Object *)large->object);
  }
}

static void scan_page_of_tasks(Heap *heap, Page *page) {
  EACH_BLOCK(block, page) {
    Task *task = (Task *)(void *)block;
    if (block_is_used(block) && !task_is(task, TASK_RELEASED) && !task_is_scanned(heap, task)) {
      mt_collector_scan_task(heap, task);
    }
  }
}

static void shade_roots(mt_vm *vm) {
  Heap *heap = &vm->heap;
  const Names *names = &vm->names;
  shade_object(heap, vm->program);
  shade_values(heap, vm->characters, COUNT_OF(vm->characters));
  shade_values(heap, vm->words, COUNT_OF(vm->words));
  for (int i = 0; i < TABLE_COUNT; i++) shade_object(heap, names->tables[i]);
  for (uint32_t i = 1; i < names->globals.count; i++) {
    if (!is_retired_function(names->globals.items[i]))
      shade_value(heap, names->globals.items[i]->value);
  }
  for (uint32_t i = 1; i < names->structs.count; i++)
    shade_object(heap, names->structs.items[i].name);

  const Host *host = &vm->host;
  shade_object(heap, vm->main_task);
  shade_object(heap, vm->args);
  shade_object(heap, host->kept);
  shade_object(heap, host->tickets);
  shade_value(heap, host->early_result);
  shade_object(heap, host->objects);
  for (uint32_t i = 0; i < host->loans.count; i++) shade_value(heap, host->loans.items[i].value);
  for (const Nest *nest = host->nest; nest; nest = nest->outer) shade_value(heap, nest->result);
  if (vm->scheduler.running) mt_collector_scan_task(heap, vm->scheduler.running);
}

// What the heap may still take from the host.
static size_t heap_room(const Heap *heap) {
  size_t held = heap->memory->used - heap->supply.spare_count * POOL_PAGE_SIZE;
  return heap->memory->limit - SMALLER(held, heap->memory->limit);
}

static void start_marking(mt_vm *vm) {
  Heap *heap = &vm->heap;
  heap->color ^= 3;
  heap->phase = COLLECTOR_MARKING;
  heap->added_size = 0;
  // Near the memory cap, the cycle must go faster to end before the room does.
  size_t needed = (heap_size(heap) + heap->tasks.size) / (heap_room(heap) / 3 + 1);
  size_t usual = heap_size(heap) < LARGE_HEAP ? SMALL_HEAP_PACE : LARGE_HEAP_PACE;
  heap->pace = (uint32_t)SMALLER(LARGER(needed, usual), FASTEST_PACE);
  pool_start_walk(&heap->tasks);
  shade_roots(vm);
}

static void start_sweeping(mt_vm *vm) {
  Heap *heap = &vm->heap;
  for (uint32_t i = 1; i < vm->names.globals.count; i++) {
    Global *global = vm->names.globals.items[i];
    if (is_retired_function(global) && is_object(global->value) &&
        as_object(global->value)->color != heap->color) {
      set_global(global, UNSET, false);
    }
  }
  heap->phase = COLLECTOR_SWEEPING;
  pool_start_walk(&heap->objects);
  heap->large_cursor = &heap->large;
}

static int64_t mark(mt_vm *vm, int64_t work) {
  Heap *heap = &vm->heap;
  while ((work = mark_gray(heap, work)) > 0) {
    Page *page = pool_next_page(&heap->tasks);
    if (page) {
      scan_page_of_tasks(heap, page);
      work -= POOL_PAGE_SIZE / 2;
    } else if (heap->gray_overflowed) {
      recover_from_overflow(heap);
    } else {
      start_sweeping(vm);
      break;
    }
  }
  return work;
}

// ---- Sweeping

static inline bool owns_memory(const Object *object) {
  return object->kind > OBJECT_ARRAY ||
         (object->kind == OBJECT_ARRAY && !has_items_inside((const Array *)object));
}

static void release_object(Heap *heap, Object *object) {
  switch (object->kind) {
  case OBJECT_ARRAY:
  case OBJECT_QUEUE: mt_array_release(heap, (Array *)object); break;
  case OBJECT_SIGNAL:
    for (Batch *batch = ((Signal *)object)->waiters; batch;) batch = mt_batch_free(heap, batch);
    break;
  case OBJECT_MAP: mt_map_release(heap, (Map *)object); break;
  case OBJECT_STORE: mt_store_release(heap, (Store *)object); break;
  case OBJECT_PROGRAM: mt_program_release(heap, (Program *)object); break;
  default: break;
  }
}

static void sweep_page(Heap *heap, Page *page) {
  uint8_t unmarked = heap->color ^ 3; // A free block has no color.
  uint32_t freed = 0;
  FreeBlock *free_blocks = page->free;
  EACH_BLOCK(block, page) {
    Object *object = (Object *)(void *)block;
    if (object->color != unmarked) continue;
    if (UNLIKELY(owns_memory(object))) release_object(heap, object);
    push_free(&free_blocks, object, page->block_size);
    freed++;
  }
  page->free = free_blocks;
  if (freed > 0) mt_pool_settle(&heap->objects, page, freed);
}

static void sweep_large_object(Heap *heap) {
  LargeObject *large = *heap->large_cursor;
  Object *object = (Object *)large->object;
  if (object->color == heap->color) {
    heap->large_cursor = &large->next;
    return;
  }
  *heap->large_cursor = large->next;
  release_object(heap, object);
  free_block(heap, large, large->size);
}

static void end_cycle(Heap *heap) {
  heap->phase = COLLECTOR_IDLE;
  heap->cycles++;
  size_t size = heap_size(heap);
  size_t survived = size - SMALLER(heap->added_size, size);
  size_t growth = LARGER(survived + 2 * heap->tasks.size, LEAST_GROWTH);
  heap->threshold = SMALLER(survived + growth, size + heap_room(heap) / 2);
  mt_pages_trim(&heap->supply, 2 * growth / POOL_PAGE_SIZE, CHUNKS_TRIMMED_AT_ONCE);
}

static void sweep(Heap *heap, int64_t work) {
  while (work > 0) {
    Page *page = pool_next_page(&heap->objects);
    if (page) {
      sweep_page(heap, page);
      work -= WORK_PER_PAGE;
    } else if (*heap->large_cursor) {
      sweep_large_object(heap);
      work -= LARGEST_BLOCK / 2;
    } else {
      end_cycle(heap);
      return;
    }
  }
}

// ---- Pacing

// Stops at the end of the cycle.
static void advance_cycle(mt_vm *vm, int64_t work) {
  Heap *heap = &vm->heap;
  TRACE(vm, MT_EVENT_COLLECT, nullptr);
  // The gray stack may use what the VM keeps back from scripts.
  vm->memory.limit += vm->headroom;
  if (heap->phase == COLLECTOR_MARKING) work = mark(vm, work);
  vm->memory.limit -= vm->headroom;
  if (heap->phase == COLLECTOR_SWEEPING) sweep(heap, work);
  TRACE(vm, MT_EVENT_COLLECT_OVER, nullptr);
}

// Steps of many sizes leave the script running in every part of a cycle.
static void step_under_stress(mt_vm *vm) {
  Heap *heap = &vm->heap;
  heap->stress_steps++;
  advance_cycle(vm, INT64_C(16) << hash_word(0, heap->stress_steps) % 14);
  if (heap->phase == COLLECTOR_IDLE) start_marking(vm);
  heap->debt = 1;
}

void mt_collector_step(mt_vm *vm) {
  Heap *heap = &vm->heap;
  if (heap->stressed) {
    step_under_stress(vm);
    return;
  }
  if (heap->phase == COLLECTOR_IDLE && heap_size(heap) >= heap->threshold) {
    start_marking(vm);
    heap->debt = 0;
  }
  if (heap->phase != COLLECTOR_IDLE) {
    int64_t paid = SMALLER(LARGER(heap->debt, 0), LARGEST_STEP) + STEP_SIZE;
    advance_cycle(vm, paid * heap->pace);
    heap->debt = LARGER(heap->debt, 0) - paid;
  }
  if (heap->phase == COLLECTOR_IDLE) {
    heap->debt = (int64_t)heap_size(heap) - (int64_t)heap->threshold;
  }
}

void mt_collector_catch_up(mt_vm *vm) {
  while (vm->heap.debt > 0 && !vm->heap.stressed) mt_collector_step(vm);
}

void mt_collector_collect(mt_vm *vm) {
  advance_cycle(vm, INT64_MAX);
  start_marking(vm);
  advance_cycle(vm, INT64_MAX);
  mt_pool_drain(&vm->heap.objects);
  mt_pool_drain(&vm->heap.blocks);
  mt_pool_drain(&vm->heap.tasks);
  mt_pages_trim(&vm->heap.supply, 0, SIZE_MAX);
}

void mt_collector_free(Heap *heap) {
  pool_start_walk(&heap->tasks);
  for (Page *page = pool_next_page(&heap->tasks); page; page = pool_next_page(&heap->tasks)) {
    EACH_BLOCK(block, page) {
      if (block_is_used(block)) mt_task_drop_stack(heap, (Task *)(void *)block);
    }
  }
  pool_start_walk(&heap->objects);
  for (Page *page = pool_next_page(&heap->objects); page; page = pool_next_page(&heap->objects)) {
    EACH_BLOCK(block, page) {
      if (owns_memory((Object *)(void *)block)) release_object(heap, (Object *)(void *)block);
    }
  }
  heap->color = 0;
  for (heap->large_cursor = &heap->large; heap->large;) sweep_large_object(heap);
  mt_pages_free(&heap->supply);
  LIST_FREE(heap->memory, &heap->gray);
}
