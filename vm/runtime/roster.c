#include "runtime/roster.h"

static size_t batch_size(uint32_t capacity) { return sizeof(Batch) + capacity * sizeof(Task *); }

bool mt_roster_grow(Heap *heap, Batch **roster, uint32_t first_capacity) {
  uint32_t capacity = *roster ? SMALLER((*roster)->capacity * 4, LARGEST_BATCH) : first_capacity;
  Batch *batch = new_block(heap, batch_size(capacity));
  if (!batch) return false;
  *batch = (Batch){*roster, 0, capacity};
  *roster = batch;
  return true;
}

Batch *mt_batch_free(Heap *heap, Batch *batch) {
  Batch *older = batch->older;
  pool_give(&heap->blocks, batch);
  return older;
}

void mt_roster_remove(Heap *heap, Task *task) {
  Batch **roster = task->enrolment.roster;
  Task *last = (*roster)->tasks[--(*roster)->count];
  *task->enrolment.place = last;
  last->enrolment.place = task->enrolment.place;
  enum { AHEAD = 4 }; // Tasks often leave in numbers.
  if ((*roster)->count >= AHEAD)
    PREFETCH(&(*roster)->tasks[(*roster)->count - AHEAD]->enrolment.place);
  roster_dismiss(task);
  if ((*roster)->count == 0) *roster = mt_batch_free(heap, *roster);
}
