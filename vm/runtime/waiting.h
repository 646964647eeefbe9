// The ways in which the running task pauses, and what ends each wait. These give the instruction's
// result or an interruption.
#ifndef MT_RUNTIME_WAITING_H
#define MT_RUNTIME_WAITING_H

#include "runtime/array.h"
#include "runtime/vm.h"

static inline bool can_pause(const Task *task) {
  return !task_is(task, TASK_IN_DEFER | TASK_ENDED | TASK_HOSTED);
}

// Ends a task's wait, with this as the result of its instruction.
ALWAYS_INLINE void wake_with(Scheduler *scheduler, Task *task, Value result) {
  task->base[task->pc++->a] = result;
  task->wait = WAIT_NONE;
  wake(scheduler, task);
}

Value mt_cannot_pause(mt_vm *vm);

Value mt_wait_frames(mt_vm *vm, Task *task, Value frames);
Value mt_wait_seconds(mt_vm *vm, Task *task, Value seconds);

// The usual cases of those, for a task that is not TASK_UNUSUAL. They leave its `pc` alone, and
// give false, having done nothing, in any other case.
ALWAYS_INLINE bool sleep_frames_quickly(mt_vm *vm, Task *task, double frames) {
  uint64_t whole;
  return whole_below(frames, vm->timers.quick_frames, &whole) && LIKELY(whole > 0) &&
         timers_add_quickly(&vm->timers, task, WAIT_FRAMES, vm->clock.frame + (int64_t)whole);
}

ALWAYS_INLINE bool sleep_seconds_quickly(mt_vm *vm, Task *task, double seconds) {
  double frames = seconds * vm->clock.rate;
  if (UNLIKELY(!(frames > 0 && frames < (double)(int64_t)vm->timers.quick_frames))) return false;
  int64_t length = length_without_drift(task, &vm->clock, ticks_in(frames, FORGIVEN_FRAMES));
  return timers_add_quickly(&vm->timers, task, WAIT_SECONDS, vm->clock.now + length);
}

// `yield v`.
Value mt_wait_publishing(mt_vm *vm, Task *task, Value published);

Value mt_wait_children(mt_vm *vm, Task *task);

// Whether a task is the live task `other`, or one of its descendants.
bool mt_wait_is_within(mt_vm *vm, const Task *task, const Handle *other);

static inline void start_joining(Task *task, Handle *joined) {
  block(task, WAIT_TASK);
  link_push(&joined->joiners, &task->link);
}

// `join t` and `join [t, u]`.
Value mt_wait_join(mt_vm *vm, Task *task, Value joined);

// An empty watch, or null.
static inline Watch *new_watch(Heap *heap, Task *waiter, uint32_t capacity) {
  if ((uint64_t)capacity * sizeof(Watched) > INT32_MAX) return nullptr;
  Watch *watch = new_object(heap, sizeof(Watch) + capacity * sizeof(Watched), OBJECT_WATCH, 0, 0);
  if (watch) *watch = (Watch){watch->header, .waiter = waiter};
  return watch;
}

// Gives whether the watch will hear of the task's end.
static inline bool watch_add(Watch *watch, Handle *handle, bool is_waiting) {
  Watched *watched = &watch->watched[watch->header.count++];
  *watched = (Watched){{.subject = &watch->header}, handle};
  if (!handle_is_alive(handle) && !watch->winner) watch->winner = handle;
  if (handle_is_alive(handle) && is_waiting) link_push(&handle->watchers, &watched->watcher.link);
  return watched->watcher.link.back;
}

Value mt_wait_race(mt_vm *vm, Task *task, const Value *contestants, uint32_t count);

enum { FIRST_SIGNAL_BATCH = 1 };

static inline Value new_signal(Heap *heap) {
  Signal *signal = new_object(heap, sizeof(Signal), OBJECT_SIGNAL, 0, 0);
  if (signal) signal->waiters = nullptr;
  return new_value(TAG_OTHER, signal);
}

static inline Value new_queue(Heap *heap) {
  Queue *queue = new_object(heap, sizeof(Queue), OBJECT_QUEUE, 0, 0);
  if (queue) *queue = (Queue){.items.header = queue->items.header};
  return new_value(TAG_OTHER, queue);
}

// The queue is not empty.
static inline Value take_from_queue(Heap *heap, Task *task, Queue *queue) {
  if (task->wait == WAIT_QUEUE) task->wait = WAIT_NONE;
  Value item = array_shift(heap, &queue->items);
  if (array_length(&queue->items) == 0) array_rewind(&queue->items);
  return item;
}

static inline void wait_in_queue(Task *task, Queue *queue) {
  if (UNLIKELY(task_is(task, TASK_FROZEN))) {
    task->wait = WAIT_NONE; // It asks again when thawed.
  } else {
    block(task, WAIT_QUEUE);
    age_heap_add(&queue->waiters, task);
  }
}

ALWAYS_INLINE void call_oldest_waiter(Scheduler *scheduler, Queue *queue) {
  if (queue->waiters) wake(scheduler, age_heap_take(&queue->waiters));
}

// The signal has a batch.
void mt_wait_wake_all(mt_vm *vm, Signal *signal, Value item);

// Emits on a signal, or on a queue that has room. Gives false, having done nothing, for the rest.
ALWAYS_INLINE bool emit_within(mt_vm *vm, Object *source, Value item) {
  if (source->kind == OBJECT_SIGNAL) {
    if (((Signal *)source)->waiters) mt_wait_wake_all(vm, (Signal *)source, item);
    return true;
  }
  Queue *queue = (Queue *)source;
  if (UNLIKELY(source->kind != OBJECT_QUEUE || source->count == queue->items.capacity))
    return false;
  array_add(&queue->items, item);
  call_oldest_waiter(&vm->scheduler, queue);
  return true;
}

// `wait` and `emit`, on a signal or a queue.
Value mt_wait_event(mt_vm *vm, Task *task, Value source);
Value mt_wait_emit(mt_vm *vm, Value source, Value item);

// The task has ended.
void mt_wait_tell_watchers(mt_vm *vm, Handle *handle);

// Takes a task that is ending out of its queue, or ends its watch.
void mt_wait_abandon(mt_vm *vm, Task *task);

// `pause` and `resume`.
Value mt_wait_pause(mt_vm *vm, Handle *handle);
void mt_wait_resume(mt_vm *vm, Handle *handle);

// A task that is frozen or ended must not hold up a queue's other waiters.
void mt_wait_leave_queue(mt_vm *vm, Task *task);

#endif
