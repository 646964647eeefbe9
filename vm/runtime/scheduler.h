// The one rule: the oldest ready task runs next. Ready tasks are in three places.
//
// The ready array is in age order. It holds those that yielded, those whose sleep has ended (merged
// in at the start of the frame) and new ones (the youngest, so at its end). A task that yields is
// written back behind the cursor, so the array is ready for the next frame as it stands.
//
// The woken list holds those that became ready within the frame.
//
// The urgent stack holds tasks that are ending, and whoever waits for that. It goes first.
//
// An entry in the first two is only a hint to look at the task, which may have been frozen or
// cancelled since. Both have room for every record, so waking a task never allocates.
#ifndef MT_RUNTIME_SCHEDULER_H
#define MT_RUNTIME_SCHEDULER_H

#include "runtime/task.h"

typedef struct {
  uint64_t age;
  Task *task;
} Woken;

// Sorted, and taken from the front, for as long as tasks come in a suitable order; else a heap.
typedef struct {
  Woken *items;
  uint32_t capacity;
  uint32_t first;
  uint32_t settled; // those from here to `count` are new, and in no order
  uint32_t count;
  bool is_heap;
} WokenList;

enum { READY_LOOKAHEAD = 8, STACK_LOOKAHEAD = 4 };

typedef struct {
  Task **cursor; // the next to run in this frame
  Task **kept;   // where the next to yield goes
  // The array's next task runs with no more ado if it is older than this and has a pass.
  uint64_t unrivalled_below;
  Task **end;         // This and the next few hold the root, which has no pass.
  LIST(Task *) ready; // its count is not used
  WokenList woken;
  Link *urgent;
  Link *floor; // While the host is running script code, the part of the stack that is not its own.

  Task *running;
  Task *root;
  uint64_t next_age;
  size_t room; // for records, and for entries in the ready array
  size_t live_count, record_count, peak_count;
} Scheduler;

bool mt_scheduler_init(mt_vm *vm);
void mt_scheduler_free(mt_vm *vm);

// For one more record.
bool mt_scheduler_make_room(mt_vm *vm);

// For restoring, between frames: make a new root and room for `size` records, which may fail. Then
// drop every task for that root, and adopt its descendants, oldest first.
Task *mt_scheduler_new_root(mt_vm *vm);
bool mt_scheduler_reserve(mt_vm *vm, size_t size);
void mt_scheduler_restart(mt_vm *vm, Task *root);
void mt_scheduler_adopt(mt_vm *vm, Task *youngest);

// The clock has just moved on.
void mt_scheduler_start_frame(mt_vm *vm);

// Gives the task to run, or NULL when the frame is over.
Task *mt_scheduler_next(mt_vm *vm);

void mt_scheduler_end_frame(Scheduler *scheduler);

// Whether any task may be ready for the next frame.
static inline bool scheduler_has_entries(const Scheduler *scheduler) {
  return scheduler->end > scheduler->ready.items || scheduler->woken.count > 0 || scheduler->urgent;
}

// A task's record has been fetched by now, so its stack can be, in case that lies elsewhere.
ALWAYS_INLINE void prefetch_stack(const Scheduler *scheduler) {
  PREFETCH(scheduler->cursor[STACK_LOOKAHEAD]->base);
}

// Must come before anything is done to a task that may have a pass.
static inline void take_pass(Scheduler *scheduler, Task *task) {
  if (task->pass && task != scheduler->running) task_set(task, TASK_IN_READY);
  task->pass = 0;
}

static inline void count_task(Scheduler *s) {
  s->record_count++;
  s->live_count++;
  s->peak_count = LARGER(s->peak_count, s->live_count);
}

static inline void append_ready(Scheduler *s, const Heap *heap, Task *youngest) {
  youngest->pass = heap->color;
  *s->end++ = youngest;
  s->end[STACK_LOOKAHEAD] = s->root;
}

static inline bool scheduler_has_room(const Scheduler *s) {
  return s->record_count < s->room && s->end < s->ready.items + s->room;
}

// Makes a ready task, with room for `size` registers and no `pc` yet; or NULL. The parent is alive,
// and the scheduler has room.
ALWAYS_INLINE Task *add_task(Scheduler *s, Heap *heap, Handle *parent, size_t size) {
  Task *task = task_new(heap, size);
  if (!task) return NULL;
  task->kin = parent;
  task->age = s->next_age++;
  link_push(&parent->children, &task->sibling);
  count_task(s);
  if (UNLIKELY(task_is(parent->task, TASK_FROZEN))) {
    task_set(task, TASK_FROZEN);
  } else {
    append_ready(s, heap, task);
  }
  return task;
}

static inline void free_if_forgotten(Scheduler *s, Heap *heap, Task *task) {
  if ((task->flags & (TASK_RELEASED | TASK_IN_READY | TASK_IN_WOKEN)) != TASK_RELEASED) return;
  s->record_count--;
  pool_give(&heap->tasks, task);
}

// Frees the record of an ended task, now or when its last entry is dropped.
ALWAYS_INLINE void release_task(Scheduler *s, Heap *heap, Task *task) {
  if (UNLIKELY(task_is(task, TASK_SPILLED))) mt_task_drop_stack(heap, task);
  if (task_handle(task)) task->kin->task = NULL;
  task_set(task, TASK_RELEASED);
  // So that spawning and cancelling in a loop takes no memory.
  if (UNLIKELY(task_is(task, TASK_IN_READY)) && s->end > s->cursor && s->end[-1] == task) {
    task_clear(task, TASK_IN_READY);
    *--s->end = s->root;
  }
  free_if_forgotten(s, heap, task);
}

// The running task is to wait.
static inline void block(Task *task, Wait wait) {
  task->pass = 0;
  task->wait = (uint8_t)wait;
  task_set(task, TASK_BLOCKED);
}

void mt_woken_make_room(WokenList *woken);

static inline void add_woken(Scheduler *scheduler, Task *task) {
  WokenList *woken = &scheduler->woken;
  if (UNLIKELY(woken->count == woken->capacity)) mt_woken_make_room(woken);
  woken->items[woken->count++] = (Woken){task->age, task};
}

// Ends a task's wait. It must have left the list that it waited in.
static inline void wake(Scheduler *scheduler, Task *task) {
  task_clear(task, TASK_BLOCKED);
  if (task_is(task, TASK_FROZEN | TASK_IN_WOKEN)) return;
  task_set(task, TASK_IN_WOKEN);
  add_woken(scheduler, task);
  scheduler->unrivalled_below = 0;
}

// The same at the start of a frame, when the woken list is on its way into the array.
static inline void admit_sleeper(Scheduler *scheduler, Task *task) {
  task_clear(task, TASK_BLOCKED);
  if (task_is(task, TASK_IN_READY)) return;
  task->pass = scanned_color(task);
  add_woken(scheduler, task);
}

// The task is to run before any other.
static inline void push_urgent(Scheduler *scheduler, Task *task) {
  take_pass(scheduler, task);
  link_push(&scheduler->urgent, &task->link);
  scheduler->unrivalled_below = 0;
}

// The running task is to go on after those that are pushed next.
static inline void push_running(Scheduler *scheduler) {
  if (scheduler->running->wait == WAIT_START) scheduler->running->wait = WAIT_NONE;
  push_urgent(scheduler, scheduler->running);
}

#endif
