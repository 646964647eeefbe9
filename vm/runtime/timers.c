#include "runtime/timers.h"

#include "runtime/vm.h"

static int64_t frames_covering(int64_t ticks) {
  return (ticks + TICKS_PER_FRAME - 1) / TICKS_PER_FRAME;
}

// The frame in which a timer is due, if all steps are nominal.
static int64_t timer_frame(const Task *task) {
  return task->wait == WAIT_FRAMES ? task->due : frames_covering(task->due - FORGIVEN_TICKS);
}

static bool timer_is_due(const Task *task, const Clock *clock) {
  return task->due <= (task->wait == WAIT_FRAMES ? clock->frame : clock->now + FORGIVEN_TICKS);
}

static int64_t slot_number(int64_t frame, int level) { return frame >> level * WHEEL_LEVEL_BITS; }

static Link **wheel_slot(Wheel *wheel, int level, int64_t number) {
  return &wheel->slots[level][(uint64_t)number % WHEEL_SLOTS];
}

static inline void file_timer(Wheel *wheel, Task *task) {
  int64_t frame = timer_frame(task);
  if (frame <= wheel->now) {
    link_push(&wheel->soon, &task->link);
    return;
  }
  int level = 0;
  while (level < WHEEL_LEVELS - 1 &&
         slot_number(frame, level) - slot_number(wheel->now, level) >= WHEEL_SLOTS) {
    level++;
  }
  // What is beyond the last slot waits there, and is filed again.
  int64_t last = slot_number(wheel->now, level) + WHEEL_SLOTS - 1;
  link_push(wheel_slot(wheel, level, SMALLER(slot_number(frame, level), last)), &task->link);
  wheel->levels = LARGER(wheel->levels, level + 1);
}

void mt_timers_add(Timers *timers, Task *task) {
  file_timer(task->wait == WAIT_FRAMES ? &timers->frames : &timers->seconds, task);
}

static void empty_slot(mt_vm *vm, Wheel *wheel, Link **slot) {
  Link *link = *slot;
  *slot = NULL;
  while (link) {
    Task *task = linked_task(link);
    link = link->next;
    task->link.back = NULL;
    if (timer_is_due(task, &vm->clock)) {
      admit_sleeper(&vm->scheduler, task);
    } else {
      file_timer(wheel, task);
    }
  }
}

// Moves enough of the coming slot down a level that it is empty by the time it comes.
static void move_down_early(Wheel *wheel, int level, size_t task_count) {
  Link **slot = wheel_slot(wheel, level, slot_number(wheel->now, level) + 1);
  for (int64_t share = slot_number((int64_t)task_count, level) + 1; *slot && share > 0; share--) {
    Task *task = linked_task(*slot);
    link_remove(&task->link);
    file_timer(wheel, task);
  }
}

static void advance_wheel(mt_vm *vm, Wheel *wheel, int64_t now) {
  int64_t before = wheel->now;
  wheel->now = now;
  if (wheel->soon) empty_slot(vm, wheel, &wheel->soon);
  for (int level = 0; level < wheel->levels; level++) {
    int64_t first = slot_number(before, level) + 1;
    int64_t last = SMALLER(slot_number(now, level), first + WHEEL_SLOTS - 1);
    for (int64_t number = first; number <= last; number++) {
      empty_slot(vm, wheel, wheel_slot(wheel, level, number));
    }
    if (level > 0) move_down_early(wheel, level, vm->scheduler.live_count);
  }
}

void mt_timers_advance(mt_vm *vm) {
  advance_wheel(vm, &vm->timers.frames, vm->clock.frame);
  advance_wheel(vm, &vm->timers.seconds, frames_covering(vm->clock.now));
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
