// Waiting for other tasks to end.
#include "runtime/array.h"
#include "runtime/ending.h"
#include "runtime/vm.h"
#include "runtime/waiting.h"

bool mt_wait_is_within(mt_vm *vm, const Task *task, const Handle *other) {
  if (task_is(task, TASK_ENDED)) task = mt_ending_living_ancestor(vm, task)->task;
  while (task->age > other->task->age && !task_is(task, TASK_HOSTED)) {
    task = task_parent(task)->task;
    charge(&vm->budget, 1);
  }
  return task == other->task;
}

// Gives nil if the task may wait for this value.
static inline Value check_awaited(mt_vm *vm, Task *task, Value awaited, const char *verb) {
  if (UNLIKELY(!is_handle(awaited)))
    return mt_fail(vm, "cannot %s %v: it is not a task", verb, awaited);
  Handle *handle = as_handle(awaited);
  // Ancestors are older, so the usual case, a parent that joins its child, needs no walk.
  if (handle_is_alive(handle) && UNLIKELY(handle->task->age <= task->age) &&
      !task_is(task, TASK_HOSTED) && mt_wait_is_within(vm, task, handle)) {
    return mt_fail(vm, "a task cannot %s %s", verb,
                   handle->task == task ? "itself" : "an ancestor");
  }
  return NIL;
}

Value mt_wait_children(mt_vm *vm, Task *task) {
  // Its wake-up runs this again, as a child may have been added meanwhile.
  if (!task_children(task)) return NIL;
  if (!can_pause(task)) return mt_cannot_pause(vm);
  block(task, WAIT_CHILDREN);
  return SWITCH_TASK;
}

// Gives the task a watch over these, which blocks it until `awaited` of them have ended.
ALWAYS_INLINE Value start_watch(mt_vm *vm, Task *task, Wait wait, const Value *handles,
                                uint32_t count, uint32_t awaited) {
  if (awaited > 0 && !can_pause(task)) return mt_cannot_pause(vm);
  Watch *watch = new_watch(&vm->heap, task, count);
  if (!watch) return NO_MEMORY;
  watch->awaited = awaited;
  for (uint32_t i = 0; i < count; i++) watch_add(watch, as_handle(handles[i]), awaited > 0);
  if (awaited == 0 && task->wait == WAIT_SECONDS) {
    watch->earlier_wait = WAIT_SECONDS;
    watch->earlier_due = time_left(task, &vm->clock);
  }
  task->wait = wait;
  task->watch = watch;
  if (awaited == 0) return NIL;
  block(task, wait);
  return SWITCH_TASK;
}

static void stop_watching(Watch *watch) {
  for (uint32_t i = 0; i < watch->header.count; i++) {
    if (watch->watched[i].watcher.link.back) link_remove(&watch->watched[i].watcher.link);
  }
}

ALWAYS_INLINE void drop_watch(mt_vm *vm, Task *task) {
  Watch *watch = task->watch;
  task->wait = watch->earlier_wait;
  // A loser's `defer` may have frozen or thawed the task meanwhile.
  task->due = watch->earlier_due + origin_of_due(task, &vm->clock);
  free_object_early(&vm->heap, watch, sizeof(Watch) + watch->header.count * sizeof(Watched));
}

// Checks each, and counts the live ones.
ALWAYS_INLINE Value check_all(mt_vm *vm, Task *task, const Value *awaited, uint32_t count,
                              const char *verb, uint32_t *alive) {
  charge(&vm->budget, count);
  for (uint32_t i = 0; i < count; i++) {
    if (is_interruption(check_awaited(vm, task, awaited[i], verb))) return FAILED;
    *alive += handle_is_alive(as_handle(awaited[i]));
  }
  return NIL;
}

static Value gather_results(Heap *heap, const Watch *watch, const Array *joined) {
  uint32_t count = watch ? watch->header.count : array_length(joined);
  Array *results = mt_array_new(heap, count);
  for (uint32_t i = 0; results && i < count; i++)
    array_add(results, (watch ? watch->watched[i].handle : as_handle(joined->items[i]))->value);
  return new_value(TAG_ARRAY, results);
}

// This runs again when the task wakes, and then finds its watch.
static Value join_all(mt_vm *vm, Task *task, const Array *joined) {
  const Watch *watch = task->wait == WAIT_ALL ? task->watch : nullptr;
  if (!watch) {
    uint32_t count = array_length(joined);
    uint32_t alive = 0;
    if (is_interruption(check_all(vm, task, joined->items, count, "join", &alive))) return FAILED;
    if (alive > 0) return start_watch(vm, task, WAIT_ALL, joined->items, count, alive);
  }
  Value results = task->pc->is_result_read ? gather_results(&vm->heap, watch, joined) : NIL;
  if (watch && !is_interruption(results)) drop_watch(vm, task);
  return results;
}

Value mt_wait_join(mt_vm *vm, Task *task, Value joined) {
  if (is_array(joined)) return join_all(vm, task, as_array(joined));
  if (is_interruption(check_awaited(vm, task, joined, "join"))) return FAILED;
  Handle *handle = as_handle(joined);
  if (!handle_is_alive(handle)) return handle->value;
  if (UNLIKELY(!can_pause(task))) return mt_cannot_pause(vm);
  start_joining(task, handle);
  return SWITCH_TASK;
}

static NEVER_INLINE Value finish_race(mt_vm *vm, Task *task) {
  Watch *watch = task->watch;
  while (watch->cancelled < watch->header.count) {
    if (mt_ending_cancel(vm, watch->watched[watch->cancelled++].handle)) return SWITCH_TASK;
  }
  assert(watch->winner);
  Value result = watch->winner->value;
  drop_watch(vm, task);
  return result;
}

static NEVER_INLINE Value start_race(mt_vm *vm, Task *task, const Value *contestants,
                                     uint32_t count) {
  uint32_t alive = 0;
  if (count == 0) return mt_fail(vm, "a race needs at least one task");
  if (is_interruption(check_all(vm, task, contestants, count, "race", &alive))) return FAILED;
  Value outcome = start_watch(vm, task, WAIT_RACE, contestants, count, alive == count);
  return is_interruption(outcome) ? outcome : finish_race(vm, task);
}

// This runs again when the task wakes, and after each loser that has `defer` blocks.
Value mt_wait_race(mt_vm *vm, Task *task, const Value *contestants, uint32_t count) {
  return task->wait == WAIT_RACE ? finish_race(vm, task) : start_race(vm, task, contestants, count);
}

void mt_wait_tell_watchers(mt_vm *vm, Handle *handle) {
  while (handle->watchers) {
    Watcher *watcher = OWNER_OF(handle->watchers, Watcher, link);
    if (watcher->subject->kind != OBJECT_WATCH) {
      post_notice(vm, watcher);
      continue;
    }
    Watch *watch = (Watch *)watcher->subject;
    link_remove(&watcher->link);
    if (--watch->awaited > 0) continue;
    watch->winner = handle;
    stop_watching(watch);
    wake(&vm->scheduler, watch->waiter);
  }
}

void mt_wait_abandon(mt_vm *vm, Task *task) {
  if (task->wait == WAIT_QUEUE) mt_wait_leave_queue(vm, task);
  if (task->wait == WAIT_ALL || task->wait == WAIT_RACE) stop_watching(task->watch);
}
