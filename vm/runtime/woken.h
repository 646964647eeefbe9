// Keeping the woken list in order.
#ifndef MT_RUNTIME_WOKEN_H
#define MT_RUNTIME_WOKEN_H

#include "runtime/scheduler.h"

// Oldest first. It is linear if they are in order already, or in reverse.
void mt_woken_sort(Woken *items, size_t count);

// Takes in the new entries, so that the oldest of all is at `first`.
void mt_woken_settle(WokenList *woken);

void mt_woken_drop_from_heap(WokenList *woken);

// The list is settled and not empty.
static inline Task *woken_take(WokenList *woken) {
  Task *task = woken->items[woken->first].task;
  if (woken->first + 1 == woken->count) {
    *woken = (WokenList){.items = woken->items, .capacity = woken->capacity};
  } else if (woken->is_heap) {
    mt_woken_drop_from_heap(woken);
  } else {
    woken->first++;
  }
  return task;
}

#endif
