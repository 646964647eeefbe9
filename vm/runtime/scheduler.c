#include "runtime/scheduler.h"

#include "runtime/collector.h"
#include "runtime/ending.h"
#include "runtime/vm.h"
#include "runtime/woken.h"

// The ready array has this much room past its end: for the root, and for prefetching.
enum { READY_PADDING = READY_LOOKAHEAD + 2 };

static void set_ready_end(Scheduler *s, Task **end) {
  s->end = end;
  for (int i = 0; i <= STACK_LOOKAHEAD; i++) end[i] = s->root;
}

bool mt_scheduler_reserve(mt_vm *vm, size_t size) {
  Scheduler *s = &vm->scheduler;
  ptrdiff_t kept = s->kept - s->ready.items;
  ptrdiff_t cursor = s->cursor - s->ready.items;
  ptrdiff_t end = s->end - s->ready.items;
  if (!LIST_RESERVE(&vm->memory, &s->ready, size + READY_PADDING)) return false;
  s->kept = s->ready.items + kept;
  s->cursor = s->ready.items + cursor;
  s->end = s->ready.items + end;
  if (!LIST_RESERVE(&vm->memory, &s->woken, (size_t)s->ready.capacity)) return false;
  s->room = s->ready.capacity - READY_PADDING;
  return true;
}

bool mt_scheduler_make_room(mt_vm *vm) {
  Scheduler *s = &vm->scheduler;
  // Tasks that have come and gone in this frame leave a gap. The running task keeps its place.
  if (s->cursor - s->kept > (s->end - s->ready.items) / 2 + 1) {
    size_t waiting = (size_t)(s->end - s->cursor);
    s->cursor = memmove(s->kept + 1, s->cursor, waiting * sizeof(Task *));
    set_ready_end(s, s->cursor + waiting);
  }
  return mt_scheduler_reserve(vm, LARGER(s->record_count, (size_t)(s->end - s->ready.items)) + 1);
}

Task *mt_scheduler_new_root(mt_vm *vm) {
  Task *root = task_new(&vm->heap, 1);
  if (!root) return NULL;
  root->kin = NULL;
  root->pc = &vm->launcher->slots[0];
  root->age = 0;
  block(root, WAIT_FOREVER);
  if (need_handle(&vm->heap, root)) return root;
  mt_task_free(&vm->heap, root);
  return NULL;
}

static void start_with_root(Scheduler *s, Task *root) {
  s->root = root;
  s->kept = s->cursor = s->ready.items;
  set_ready_end(s, s->ready.items);
  s->woken = (WokenList){.items = s->woken.items, .capacity = s->woken.capacity};
}

bool mt_scheduler_init(mt_vm *vm) {
  Task *root = mt_scheduler_new_root(vm);
  if (!root || !LIST_RESERVE(&vm->memory, &vm->scheduler.ready, 64)) return false;
  vm->scheduler.next_age = 1;
  start_with_root(&vm->scheduler, root);
  return mt_scheduler_make_room(vm);
}

void mt_scheduler_free(mt_vm *vm) {
  LIST_FREE(&vm->memory, &vm->scheduler.ready);
  LIST_FREE(&vm->memory, &vm->scheduler.woken);
}

// Drops one of the task's entries, and says whether it is ready.
static inline bool claim_entry(mt_vm *vm, Task *task, TaskFlag entry) {
  task_clear(task, entry);
  if (LIKELY(!task_is(task, TASK_BLOCKED | TASK_FROZEN | TASK_ENDED))) return true;
  free_if_forgotten(&vm->scheduler, &vm->heap, task);
  return false;
}

void mt_scheduler_restart(mt_vm *vm, Task *root) {
  Scheduler *s = &vm->scheduler;
  for (Task **entry = s->ready.items; entry < s->end; entry++) {
    if (!(*entry)->pass) claim_entry(vm, *entry, TASK_IN_READY);
  }
  for (uint32_t i = s->woken.first; i < s->woken.count; i++)
    claim_entry(vm, s->woken.items[i].task, TASK_IN_WOKEN);
  for (Task *task = s->root; task;) {
    if (task_children(task)) {
      task = sibling_task(task_children(task));
      continue;
    }
    Task *parent = task == s->root ? NULL : task_parent(task)->task;
    if (parent) link_remove(&task->sibling);
    mt_task_free(&vm->heap, task);
    task = parent;
  }
  s->record_count -= s->live_count;
  s->live_count = 0;
  start_with_root(s, root);
  mt_timers_restart(vm);
}

void mt_scheduler_adopt(mt_vm *vm, Task *youngest) {
  count_task(&vm->scheduler);
  vm->scheduler.next_age = youngest->age + 1;
  if (task_is(youngest, TASK_FROZEN)) return;
  // It is as if it had yielded.
  if (youngest->wait == WAIT_FRAMES && youngest->due == vm->clock.frame + 1)
    task_clear(youngest, TASK_BLOCKED);
  if (!task_is(youngest, TASK_BLOCKED)) {
    append_ready(&vm->scheduler, &vm->heap, youngest);
  } else if (has_timer(youngest)) {
    mt_timers_add(vm, youngest);
  }
}

// How many of the first `count` ready tasks are older than `age`. It searches from the end, in
// strides that double, so that it looks at few tasks whether there are many to merge or not.
static size_t count_older(Task *const *ready, size_t count, uint64_t age) {
  size_t stride = 1;
  for (; stride <= count && ready[count - stride]->age > age; stride *= 2) count -= stride;
  for (stride /= 2; stride > 0; stride /= 2) {
    if (stride <= count && ready[count - stride]->age > age) count -= stride;
  }
  return count;
}

static void merge_into_ready(Scheduler *s, const Woken *woken, size_t count) {
  Task **ready = s->ready.items;
  size_t unmoved = (size_t)(s->end - ready);
  set_ready_end(s, s->end + count);
  for (; count > 0; count--) {
    size_t older = count_older(ready, unmoved, woken[count - 1].age);
    if (older < unmoved)
      memmove(ready + older + count, ready + older, (unmoved - older) * sizeof *ready);
    ready[older + count - 1] = woken[count - 1].task;
    unmoved = older;
  }
}

void mt_scheduler_start_frame(mt_vm *vm) {
  Scheduler *s = &vm->scheduler;
  WokenList between_frames = s->woken;
  WokenList empty = {.items = s->woken.items, .capacity = s->woken.capacity};
  s->woken = empty;
  for (uint32_t i = between_frames.first; i < between_frames.count; i++) {
    Task *task = between_frames.items[i].task;
    if (claim_entry(vm, task, TASK_IN_WOKEN)) admit_sleeper(s, task);
  }
  vm->budget.grants_left = 4 * s->live_count;
  mt_timers_advance(vm);
  if (s->woken.count == 0) return;
  mt_woken_sort(&s->woken, 0);
  merge_into_ready(s, s->woken.items, s->woken.count);
  s->woken = empty;
}

void mt_scheduler_end_frame(Scheduler *s) {
  set_ready_end(s, s->kept);
  s->kept = s->cursor = s->ready.items;
}

static inline Task *start_turn(mt_vm *vm, Task *task) {
  if (UNLIKELY(scanned_color(task) != vm->heap.color)) mt_collector_scan_task(&vm->heap, task);
  return vm->scheduler.running = task;
}

static NEVER_INLINE Task *next_urgent(mt_vm *vm) {
  Scheduler *s = &vm->scheduler;
  s->running = NULL;
  while (s->urgent != s->floor || (vm->host.notices && !s->floor)) {
    if (!s->urgent) {
      mt_host_take_notice(vm);
      continue;
    }
    Task *task = linked_task(s->urgent);
    link_remove(&task->link);
    if (task_is(task, TASK_UNWINDING)) {
      if (!mt_ending_unwind(vm, task)) continue;
    } else if (task->wait == WAIT_START && task_is(task, TASK_FROZEN)) {
      continue;
    }
    return start_turn(vm, task);
  }
  return NULL;
}

static inline Task *oldest_ready(mt_vm *vm) {
  Scheduler *s = &vm->scheduler;
  if (UNLIKELY(s->urgent || vm->host.notices) && (next_urgent(vm) || s->floor)) return s->running;
  WokenList *woken = &s->woken;
  if (woken->settled < woken->count) mt_woken_settle(woken);
  for (;;) {
    // On a tie the woken entry goes first, so a task never has both a pass and such an entry.
    uint64_t oldest_woken = woken->count > 0 ? woken->items[woken->first].age : UINT64_MAX;
    if (s->cursor < s->end && (*s->cursor)->age < oldest_woken) {
      Task *task = *s->cursor++;
      if (!claim_entry(vm, task, TASK_IN_READY)) continue;
      if (UNLIKELY(is_overdrawn(&vm->budget))) mt_budget_grant_turn(&vm->budget);
      s->unrivalled_below = needs_every_turn(vm) ? 0 : oldest_woken;
      task->pass = vm->heap.color;
      return start_turn(vm, task);
    }
    if (woken->count == 0) return s->running = NULL;
    Task *task = woken_take(woken);
    if (!claim_entry(vm, task, TASK_IN_WOKEN)) continue;
    // Tasks can wake each other for ever, so these grants are counted.
    if (UNLIKELY(is_overdrawn(&vm->budget)) && vm->budget.grants_left > 0) {
      vm->budget.grants_left--;
      mt_budget_grant_turn(&vm->budget);
    }
    return start_turn(vm, task);
  }
}

Task *mt_scheduler_next(mt_vm *vm) {
  Task *task = oldest_ready(vm);
  if (UNLIKELY(vm->trace.tell)) mt_trace_turn(vm, task);
  return task;
}
