// Tasks that have woken and have no place in the ready array yet.
#ifndef MT_RUNTIME_WOKEN_H
#define MT_RUNTIME_WOKEN_H

#include "runtime/task.h"

typedef struct {
  uint64_t age;
  Task *task;
} Woken;

// A heap with the oldest on top, and then those that are new, in no order.
typedef struct {
  Woken *items;
  uint32_t count, capacity;
  uint32_t heap_count;
} WokenList;

static inline void woken_add(WokenList *woken, Task *task) {
  woken->items[woken->count++] = (Woken){task->age, task};
}

// Puts the new ones in order, youngest first. Spare capacity makes it faster.
void mt_woken_sort(WokenList *woken);

// These two need at least one that is new.
void mt_woken_reverse(WokenList *woken);
void mt_woken_add_to_heap(WokenList *woken);

static inline uint64_t oldest_in_heap(const WokenList *woken) {
  return woken->heap_count > 0 ? woken->items[0].age : UINT64_MAX;
}

// Takes that one.
Task *mt_woken_take(WokenList *woken);

#endif
