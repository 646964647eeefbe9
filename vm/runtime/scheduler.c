#include "runtime/scheduler.h"

#include "runtime/collector.h"
#include "runtime/ending.h"
#include "runtime/vm.h"

// The ready array has this much room past its end: for the sentinels.
enum { READY_PADDING = READY_LOOKAHEAD + 2 };

static void set_ready_end(Scheduler *s, Task **end) {
  s->end = end;
  for (int i = 0; i <= READY_LOOKAHEAD; i++) end[i] = s->sentinel;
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
  // Sorting is faster with some to spare.
  if (!LIST_RESERVE(&vm->memory, &s->woken, (size_t)s->ready.capacity + s->ready.capacity / 16))
    return false;
  s->room = s->ready.capacity - READY_PADDING;
  return true;
}

static size_t count_ahead(const Scheduler *s) { return (size_t)(s->end - s->cursor); }

static void set_gap(Scheduler *s, size_t gap) {
  size_t ahead = count_ahead(s);
  s->cursor = memmove(s->kept + gap, s->cursor, ahead * sizeof(Task *));
  set_ready_end(s, s->cursor + ahead);
}

static bool make_room(mt_vm *vm) {
  Scheduler *s = &vm->scheduler;
  // Tasks that have come and gone in this frame have widened the gap.
  if (s->cursor - s->kept > (s->end - s->ready.items) / 2 + 1) set_gap(s, 1);
  return mt_scheduler_reserve(vm, LARGER(s->record_count, (size_t)(s->end - s->ready.items)) + 1);
}

Task *mt_scheduler_start_task(mt_vm *vm, Handle *parent, size_t size) {
  Scheduler *s = &vm->scheduler;
  Task *task = scheduler_has_room(s) || make_room(vm) ? mt_task_new(&vm->heap, size) : nullptr;
  if (!task) return nullptr;
  add_child(s, parent, task);
  if (task_is(parent->task, TASK_FROZEN)) {
    task_set(task, TASK_FROZEN);
  } else {
    append_ready(s, task);
  }
  return task;
}

Task *mt_scheduler_new_root(mt_vm *vm) {
  Task *root = mt_task_new(&vm->heap, 1);
  if (!root) return nullptr;
  root->kin = nullptr;
  root->pc = &vm->launcher->slots[0];
  root->age = 0;
  block(root, WAIT_FOREVER);
  if (need_handle(&vm->heap, root)) return root;
  mt_task_free(&vm->heap, root);
  return nullptr;
}

static void start_with_root(Scheduler *s, Task *root) {
  s->root = root;
  s->kept = s->cursor = s->ready.items;
  set_ready_end(s, s->ready.items);
  s->woken.count = 0;
}

bool mt_scheduler_init(mt_vm *vm) {
  Scheduler *s = &vm->scheduler;
  Task *root = mt_scheduler_new_root(vm);
  s->sentinel = mt_arena_take(&vm->names.arena, sizeof(Task));
  if (!root || !s->sentinel || !LIST_RESERVE(&vm->memory, &s->ready, 64)) return false;
  s->sentinel->age = UINT64_MAX;
  s->sentinel->base = s->sentinel->registers; // Prefetching null is slow.
  s->next_age = 1;
  start_with_root(s, root);
  return make_room(vm);
}

void mt_scheduler_free(mt_vm *vm) {
  LIST_FREE(&vm->memory, &vm->scheduler.ready);
  LIST_FREE(&vm->memory, &vm->scheduler.woken);
}

// Drops the task's entry, and says whether it is ready.
static inline bool claim_entry(mt_vm *vm, Task *task) {
  task_clear(task, TASK_HAS_ENTRY);
  if (LIKELY(!task_is(task, TASK_BLOCKED | TASK_FROZEN | TASK_ENDED))) return true;
  if (task_is(task, TASK_RELEASED)) free_record(&vm->scheduler, &vm->heap, task);
  return false;
}

void mt_scheduler_restart(mt_vm *vm, Task *root) {
  Scheduler *s = &vm->scheduler;
  for (Task **entry = s->ready.items; entry < s->end; entry++) claim_entry(vm, *entry);
  for (uint32_t i = 0; i < s->woken.count; i++) claim_entry(vm, s->woken.items[i].task);
  for (Task *task = s->root; task;) {
    if (task_children(task)) {
      task = sibling_task(task_children(task));
      continue;
    }
    Task *parent = task == s->root ? nullptr : task_parent(task)->task;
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
    append_ready(&vm->scheduler, youngest);
    vm->scheduler.kept = vm->scheduler.cursor = vm->scheduler.end;
  } else if (has_timer(youngest)) {
    mt_timers_add(vm, youngest);
  }
}

// The gap is made wider than it need be, so that it seldom has to be widened again.
static void widen_gap(Scheduler *s, size_t needed) {
  size_t widest = s->room - (size_t)(s->kept - s->ready.items) - count_ahead(s);
  set_gap(s, SMALLER(needed + count_ahead(s) / 8 + 32, widest));
}

// Moves the new woken tasks, which are sorted, into the array.
static void merge_woken(Scheduler *s) {
  const Woken *first = s->woken.items + s->woken.heap_count;
  size_t count = s->woken.count - s->woken.heap_count;
  s->woken.count = s->woken.heap_count;
  if ((size_t)(s->cursor - s->kept) <= count) widen_gap(s, count);
  Task **from = s->cursor;
  Task **to = s->cursor -= count;
  for (const Woken *woken = first + count; woken-- > first; *to++ = woken->task) {
    // The sentinels end both searches. The first looks at few tasks, as most are not in the cache.
    for (; from[READY_LOOKAHEAD]->age < woken->age; from += READY_LOOKAHEAD, to += READY_LOOKAHEAD)
      memmove(to, from, READY_LOOKAHEAD * sizeof *from);
    while ((*from)->age < woken->age) *to++ = *from++;
  }
}

// Merging moves every older entry, so it is done only if those are not too many for each task.
static NEVER_INLINE void place_woken(Scheduler *s) {
  enum { MOST_MOVES_EACH = 64 };
  WokenList *woken = &s->woken;
  s->oldest_new = UINT64_MAX;
  mt_woken_sort(woken);
  uint64_t reach = (uint64_t)(woken->count - woken->heap_count) * MOST_MOVES_EACH;
  if (reach >= count_ahead(s) || s->cursor[reach]->age > woken->items[woken->heap_count].age) {
    merge_woken(s);
  } else {
    mt_woken_add_to_heap(woken);
  }
}

void mt_scheduler_start_frame(mt_vm *vm) {
  Scheduler *s = &vm->scheduler;
  s->kept = s->cursor = s->ready.items;
  s->oldest_new = UINT64_MAX;
  for (uint32_t i = 0; i < s->woken.count; i++) task_clear(s->woken.items[i].task, TASK_WOKEN);
  vm->budget.grants_left = 4 * s->live_count;
  mt_timers_advance(vm);
  if (s->woken.count == 0) return;
  mt_woken_sort(&s->woken);
  merge_woken(s);
}

void mt_scheduler_end_frame(mt_vm *vm) {
  Scheduler *s = &vm->scheduler;
  if (vm->timers.unfiled) mt_timers_file(vm);
  s->cursor = s->kept;
  set_ready_end(s, s->kept);
}

static inline Task *start_turn(mt_vm *vm, Task *task) {
  if (UNLIKELY(!task_is_scanned(&vm->heap, task))) mt_collector_scan_task(&vm->heap, task);
  return vm->scheduler.running = task;
}

static NEVER_INLINE Task *next_urgent(mt_vm *vm) {
  Scheduler *s = &vm->scheduler;
  s->running = nullptr;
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
  return nullptr;
}

// Tasks can wake each other for ever, so the grants to those are counted.
static void grant_turn(Budget *budget, const Task *task) {
  if (task_is(task, TASK_WOKEN)) {
    if (budget->grants_left == 0) return;
    budget->grants_left--;
  }
  mt_budget_grant_turn(budget);
}

static inline Task *oldest_ready(mt_vm *vm) {
  Scheduler *s = &vm->scheduler;
  if ((s->urgent || vm->host.notices) && (next_urgent(vm) || s->floor)) return s->running;
  WokenList *woken = &s->woken;
  Task *task = nullptr;
  do {
    if (s->oldest_new < SMALLER((*s->cursor)->age, oldest_in_heap(woken))) place_woken(s);
    bool takes_woken = oldest_in_heap(woken) < (*s->cursor)->age;
    if (!takes_woken && s->cursor == s->end) return s->running = nullptr;
    task = takes_woken ? mt_woken_take(woken) : *s->cursor++;
  } while (!claim_entry(vm, task));
  if (UNLIKELY(is_overdrawn(&vm->budget))) grant_turn(&vm->budget, task);
  s->unrivalled_below = needs_every_turn(vm) ? 0 : SMALLER(s->oldest_new, oldest_in_heap(woken));
  return start_turn(vm, task);
}

Task *mt_scheduler_next(mt_vm *vm) {
  Task *task = oldest_ready(vm);
  if (UNLIKELY(vm->trace.tell)) mt_trace_turn(vm, task);
  return task;
}
