// A set of waiting tasks, in the order they came but for removals. Unlike a linked list, it lets
// the processor fetch many tasks at once when they wake. A roster is a `Batch *`, newest batch
// first, and must not move while it has members.
#ifndef MT_RUNTIME_ROSTER_H
#define MT_RUNTIME_ROSTER_H

#include "runtime/task.h"

// All but the newest are full. Each is larger than the last, up to the largest pooled block.
struct Batch {
  Batch *older;
  uint32_t count, capacity;
  Task *tasks[];
};

enum { LARGEST_BATCH = (LARGEST_BLOCK - sizeof(Batch)) / sizeof(uint64_t) };

bool mt_roster_grow(Heap *heap, Batch **roster, uint32_t first_capacity);

static inline bool roster_has_room(const Batch *newest) {
  return newest && newest->count < newest->capacity;
}

static inline void roster_add_within(Batch **roster, Task *task) {
  Task **place = &(*roster)->tasks[(*roster)->count++];
  task->enrolment.roster = roster;
  task->enrolment.place = place;
  *place = task;
  task_set(task, TASK_ENROLLED);
}

// Gives false if there is no memory.
static inline bool roster_add(Heap *heap, Batch **roster, Task *task, uint32_t first_capacity) {
  if (UNLIKELY(!roster_has_room(*roster)) && !mt_roster_grow(heap, roster, first_capacity))
    return false;
  roster_add_within(roster, task);
  return true;
}

void mt_roster_remove(Heap *heap, Task *task);

// For a task whose batch is being emptied.
static inline void roster_dismiss(Task *task) {
  task->link.back = nullptr;
  task_clear(task, TASK_ENROLLED);
}

// Takes a task out of whatever roster or list it waits in.
static inline void stop_waiting(Heap *heap, Task *task) {
  if (task_is(task, TASK_ENROLLED)) {
    mt_roster_remove(heap, task);
  } else if (task->link.back) {
    link_remove(&task->link);
  }
}

// Gives the next older one.
Batch *mt_batch_free(Heap *heap, Batch *batch);

// The record from its enrolment to this offset, which is at most a cache line further on.
ALWAYS_INLINE void prefetch_waiter(const Task *task, size_t up_to) {
  PREFETCH(&task->enrolment.place);
  PREFETCH((void *)((uintptr_t)task + up_to));
}

#endif
