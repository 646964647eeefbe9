// Sleeping tasks, filed by when they wake. Filing and leaving are O(1) and cannot fail, and a
// frame pays only for the timers that are nearly due.
#ifndef MT_RUNTIME_TIMERS_H
#define MT_RUNTIME_TIMERS_H

#include "runtime/clock.h"
#include "runtime/roster.h"
#include "runtime/scheduler.h"

enum { FIRST_TIMER_BATCH = 14, LONGEST_QUICK_SLEEP = 1 << 29 };
enum { WHEEL_LEVELS = 3, WHEEL_LEVEL_BITS = 8, WHEEL_SLOTS = 2 << WHEEL_LEVEL_BITS };

// A slot of level 0 is a frame, and one of each further level is 256 of the level below. A level
// spans two slots of the next, so those can be moved down a little in each frame, with no spike.
typedef struct {
  int64_t now;        // every slot up to this frame has been emptied
  int64_t latest_due; // a task's `due` has come if it is no later than this
  int levels;         // how many have been used
  Link *soon;         // looked at in every frame: those nearly due, and any that found no memory
  Batch *slots[WHEEL_LEVELS][WHEEL_SLOTS];
} Wheel;

// Steps may vary in length, so frames and seconds are two different orders.
typedef struct {
  // A roster of one batch: tasks that have just gone to sleep. Finding a task's slot is a long
  // chain of loads, which the processor can overlap only if they are done together.
  Batch *unfiled;
  uint64_t quick_frames; // A sleep shorter than this is sure to end before the clock stops.
  Wheel frames, seconds;
} Timers;

static inline bool has_timer(const Task *task) {
  return task->wait == WAIT_FRAMES || task->wait == WAIT_SECONDS;
}

// The present, in the units of the task's `due`.
static inline int64_t present_for(const Task *task, const Clock *clock) {
  return task->wait == WAIT_FRAMES ? clock->frame : clock->now;
}

// While a task is frozen, its `due` is counted from the present.
static inline int64_t origin_of_due(const Task *task, const Clock *clock) {
  return task_is(task, TASK_FROZEN) ? 0 : present_for(task, clock);
}

// Of a task's timer, in the same units. A `yield` does not set `due`.
static inline int64_t time_left(const Task *task, const Clock *clock) {
  if (task->wait == WAIT_FRAMES && !task_is(task, TASK_BLOCKED)) return 1;
  return task->due - origin_of_due(task, clock);
}

// So that sleeps in seconds do not drift, each counts from the deadline of the one before. A
// deadline that is already past counts as now.
static inline int64_t length_without_drift(const Task *task, const Clock *clock, int64_t ticks) {
  return task->wait == WAIT_SECONDS ? LARGER(ticks + time_left(task, clock), 0) : ticks;
}

static inline int64_t frames_covering(int64_t ticks) {
  return (ticks + TICKS_PER_FRAME - 1) / TICKS_PER_FRAME;
}

// Forgets every timer, and starts again from the clock as it now is.
void mt_timers_restart(mt_vm *vm);

// Files a task that has a timer. It leaves by `stop_waiting`.
void mt_timers_add(mt_vm *vm, Task *task);

// Files those that are unfiled, and makes room for more if it can.
void mt_timers_file(mt_vm *vm);

// Puts the running task to sleep. Gives false, having done nothing, if there is no room.
ALWAYS_INLINE bool timers_add_quickly(Timers *timers, Task *task, Wait wait, int64_t due) {
  if (UNLIKELY(!roster_has_room(timers->unfiled))) return false;
  task->due = due;
  roster_add_within(&timers->unfiled, task);
  block(task, wait);
  return true;
}

// Catches up with the clock, and wakes the tasks that are due.
void mt_timers_advance(mt_vm *vm);

// How many nominal frames are sure to wake none, or MT_FOREVER.
uint64_t mt_timers_idle_frames(const Timers *timers, const Clock *clock);

#endif
