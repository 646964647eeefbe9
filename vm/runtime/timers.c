#include "runtime/timers.h"

#include "runtime/vm.h"

static int64_t slot_number(int64_t frame, int level) { return frame >> level * WHEEL_LEVEL_BITS; }

static Batch **wheel_slot(Wheel *wheel, int level, int64_t number) {
  return &wheel->slots[level][(uint64_t)number % WHEEL_SLOTS];
}

// The frame is later than the wheel's.
static inline Batch **slot_for(Wheel *wheel, int64_t frame) {
  int level = 0;
  while (level < WHEEL_LEVELS - 1 &&
         slot_number(frame, level) - slot_number(wheel->now, level) >= WHEEL_SLOTS) {
    level++;
  }
  wheel->levels = LARGER(wheel->levels, level + 1);
  // What is beyond the last slot waits there, and is filed again.
  int64_t last = slot_number(wheel->now, level) + WHEEL_SLOTS - 1;
  return wheel_slot(wheel, level, SMALLER(slot_number(frame, level), last));
}

// The frame in which a timer is due, if all steps are nominal. This is `frames_covering`, but
// unsigned, which is quicker.
static inline int64_t timer_frame(const Task *task) {
  if (task->wait == WAIT_FRAMES) return task->due;
  return (int64_t)((uint64_t)(task->due + TICKS_PER_FRAME - 1 - FORGIVEN_TICKS) / TICKS_PER_FRAME);
}

static NEVER_INLINE void file_slowly(Heap *heap, Wheel *wheel, Task *task, int64_t frame) {
  roster_dismiss(task);
  if (frame <= wheel->now || !roster_add(heap, slot_for(wheel, frame), task, FIRST_TIMER_BATCH))
    link_push(&wheel->soon, &task->link);
}

ALWAYS_INLINE void file_timer(mt_vm *vm, Task *task) {
  Wheel *wheel = task->wait == WAIT_FRAMES ? &vm->timers.frames : &vm->timers.seconds;
  int64_t frame = timer_frame(task);
  Batch **slot = wheel_slot(wheel, 0, frame);
  if (LIKELY((uint64_t)(frame - wheel->now - 1) < WHEEL_SLOTS - 1 && roster_has_room(*slot))) {
    roster_add_within(slot, task);
  } else {
    file_slowly(&vm->heap, wheel, task, frame);
  }
}

void mt_timers_add(mt_vm *vm, Task *task) { file_timer(vm, task); }

void mt_timers_file(mt_vm *vm) {
  Batch *batch = vm->timers.unfiled;
  if (!batch) {
    mt_roster_grow(&vm->heap, &vm->timers.unfiled, LARGEST_BATCH);
    return;
  }
  for (Task **task = batch->tasks, **end = task + batch->count; task < end; task++)
    file_timer(vm, *task);
  batch->count = 0;
}

// Wakes a task that has left the wheel if it is due, and otherwise files it again.
ALWAYS_INLINE void wake_or_file(mt_vm *vm, Wheel *wheel, Task *task) {
  if (UNLIKELY(task->due > wheel->latest_due)) {
    mt_timers_add(vm, task);
    return;
  }
  task_clear(task, TASK_BLOCKED | TASK_WOKEN);
  if (LIKELY(!task_is(task, TASK_HAS_ENTRY))) woken_add(&vm->scheduler.woken, task);
}

// The tasks are first laid out in the unused part of the woken list, so that their records can be
// fetched at an even pace. Newest first is often youngest first, which needs no sorting.
static void empty_slot(mt_vm *vm, Wheel *wheel, Batch **slot) {
  Woken *next = vm->scheduler.woken.items + vm->scheduler.woken.count;
  Woken *end = next;
  while (*slot) {
    if ((*slot)->older) prefetch_bytes((*slot)->older, LARGEST_BLOCK);
    for (uint32_t i = (*slot)->count; i-- > 0;) end++->task = (*slot)->tasks[i];
    *slot = mt_batch_free(&vm->heap, *slot);
  }
  for (; next < end; next++) {
    if (end - next > READY_LOOKAHEAD)
      prefetch_waiter(next[READY_LOOKAHEAD].task, offsetof(Task, flags));
    roster_dismiss(next->task);
    wake_or_file(vm, wheel, next->task);
  }
}

static void empty_soon(mt_vm *vm, Wheel *wheel) {
  Link *tasks = nullptr;
  link_move_all(&wheel->soon, &tasks);
  while (tasks) {
    Task *task = linked_task(tasks);
    link_remove(&task->link);
    wake_or_file(vm, wheel, task);
  }
}

// Moves enough of the coming slot down a level that it is empty by the time it comes.
static void move_down_early(mt_vm *vm, Wheel *wheel, int level) {
  Batch **slot = wheel_slot(wheel, level, slot_number(wheel->now, level) + 1);
  for (int64_t share = slot_number((int64_t)vm->scheduler.live_count, level) + 1;
       *slot && share > 0;) {
    Batch *newest = *slot;
    *slot = newest->older;
    newest->older = nullptr;
    share -= newest->count;
    empty_slot(vm, wheel, &newest);
  }
}

static void advance_wheel(mt_vm *vm, Wheel *wheel, int64_t now, int64_t latest_due) {
  int64_t before = wheel->now;
  wheel->now = now;
  wheel->latest_due = latest_due;
  if (wheel->soon) empty_soon(vm, wheel);
  for (int level = 0; level < wheel->levels; level++) {
    int64_t first = slot_number(before, level) + 1;
    int64_t last = SMALLER(slot_number(now, level), first + WHEEL_SLOTS - 1);
    for (int64_t number = first; number <= last; number++) {
      Batch **slot = wheel_slot(wheel, level, number);
      if (*slot) empty_slot(vm, wheel, slot);
    }
    if (level > 0) move_down_early(vm, wheel, level);
  }
}

static void restart_wheel(Heap *heap, Wheel *wheel, int64_t now) {
  for (int level = 0; level < wheel->levels; level++) {
    for (Batch **slot = wheel->slots[level]; slot < wheel->slots[level] + WHEEL_SLOTS; slot++) {
      while (*slot) *slot = mt_batch_free(heap, *slot);
    }
  }
  wheel->now = now;
  wheel->levels = 0;
  wheel->soon = nullptr;
}

void mt_timers_restart(mt_vm *vm) {
  restart_wheel(&vm->heap, &vm->timers.frames, LARGER(vm->clock.frame, 0));
  restart_wheel(&vm->heap, &vm->timers.seconds, frames_covering(vm->clock.now));
}

void mt_timers_advance(mt_vm *vm) {
  const Clock *clock = &vm->clock;
  int64_t left = LAST_FRAME - LARGER(clock->frame, frames_covering(clock->now)) - 2;
  vm->timers.quick_frames = (uint64_t)LARGER(SMALLER(left, LONGEST_QUICK_SLEEP), 0);
  advance_wheel(vm, &vm->timers.frames, clock->frame, clock->frame);
  advance_wheel(vm, &vm->timers.seconds, frames_covering(clock->now), clock->now + FORGIVEN_TICKS);
}

// The lesser of `idle` and the number of frames before the first slot that holds anything.
static uint64_t idle_frames_of(const Wheel *wheel, uint64_t idle) {
  if (wheel->soon) return 0;
  for (int level = 0; level < wheel->levels; level++) {
    int64_t current = slot_number(wheel->now, level);
    for (int64_t number = current + 1; number < current + WHEEL_SLOTS; number++) {
      uint64_t before = (uint64_t)((number << level * WHEEL_LEVEL_BITS) - wheel->now - 1);
      if (before >= idle) break;
      if (wheel->slots[level][number % WHEEL_SLOTS]) idle = before;
    }
  }
  return idle;
}

uint64_t mt_timers_idle_frames(const Timers *timers, const Clock *clock) {
  uint64_t idle = idle_frames_of(&timers->seconds, idle_frames_of(&timers->frames, MT_FOREVER));
  if (idle == MT_FOREVER) return idle;
  return SMALLER(idle, (uint64_t)(LAST_FRAME - LARGER(clock->frame, frames_covering(clock->now))));
}
