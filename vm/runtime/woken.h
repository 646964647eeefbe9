// Keeping the woken list in order.
#ifndef MT_RUNTIME_WOKEN_H
#define MT_RUNTIME_WOKEN_H

#include "runtime/vm.h"

// Sorts those from `from` on, oldest first.
void mt_woken_sort(WokenList *woken, uint32_t from);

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

// The common case of `mt_scheduler_next` when tasks have been woken: gives NULL in any other.
ALWAYS_INLINE Task *take_next_woken(mt_vm *vm) {
  Scheduler *s = &vm->scheduler;
  WokenList *woken = &s->woken;
  if (woken->count == 0 ||
      UNLIKELY((uintptr_t)s->urgent | (uintptr_t)vm->host.notices | needs_every_turn(vm)))
    return NULL;
  if (woken->settled < woken->count && woken->count > 1) mt_woken_settle(woken);
  const Woken *oldest = &woken->items[woken->first];
  Task *task = oldest->task;
  int state = task->flags & (TASK_BLOCKED | TASK_FROZEN | TASK_ENDED | TASK_SCANNED_ODD);
  if (UNLIKELY(state != scanned_flag(&vm->heap)) ||
      ((*s->cursor)->age < oldest->age && s->cursor < s->end))
    return NULL;
  task_clear(task, TASK_IN_WOKEN);
  woken_take(woken);
  if (woken->count == 0) s->unrivalled_below = UINT64_MAX;
  return task;
}

#endif
