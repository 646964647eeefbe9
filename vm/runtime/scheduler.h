// The one rule: the oldest ready task runs next. Ready tasks are in three places.
//
// The ready array is in age order, with a gap:
//
//   items              kept          cursor                 end
//   | yielded already  |     gap     | still to run          | sentinels
//
// A task that yields is written back before the gap, so the array is ready for the next frame as it
// stands. A new task is the youngest, and goes at the end. A task that is woken usually belongs at
// the cursor or just after it, and takes a place from the gap.
//
// The woken list holds the others that wake. When the oldest of them is due, they are all sorted
// and merged into the array, unless they are few and reach far down it: those go in a heap.
//
// The urgent stack holds tasks that are ending, and whoever waits for that. It goes first.
//
// A task has at most one entry in the first two, and both have room for every record, so waking
// never allocates. Freezing or cancelling a task leaves its entry, to be dropped when it comes up.
#ifndef MT_RUNTIME_SCHEDULER_H
#define MT_RUNTIME_SCHEDULER_H

#include "runtime/task.h"
#include "runtime/woken.h"

// Records are prefetched this far ahead of the cursor, and as many sentinels follow the end. Those
// that are near can be read without waiting for memory.
enum { READY_LOOKAHEAD = 24, READY_NEAR = 4 };

typedef struct {
  Task **cursor, **kept, **end;
  // The task at the cursor need not give way to the other two places if it is older than this.
  uint64_t unrivalled_below;
  uint64_t oldest_new; // No new entry of the woken list is older than this.
  LIST(Task *) ready;  // its count is not used
  WokenList woken;
  Link *urgent;
  Link *floor; // While the host is running script code, the part of the stack that is not its own.

  Task *running;
  Task *root;
  Task *sentinel; // younger than any task
  uint64_t next_age;
  size_t room; // for records, and for entries in the ready array
  size_t live_count, record_count, peak_count;
} Scheduler;

bool mt_scheduler_init(mt_vm *vm);
void mt_scheduler_free(mt_vm *vm);

// Makes a child of a live task, with `size` registers and no `pc` yet; or null. It is ready, unless
// its parent is frozen.
Task *mt_scheduler_start_task(mt_vm *vm, Handle *parent, size_t size);

// For restoring, between frames: make a new root and room for `size` records, which may fail. Then
// drop every task for that root, and adopt its descendants, oldest first.
Task *mt_scheduler_new_root(mt_vm *vm);
bool mt_scheduler_reserve(mt_vm *vm, size_t size);
void mt_scheduler_restart(mt_vm *vm, Task *root);
void mt_scheduler_adopt(mt_vm *vm, Task *youngest);

// The clock has just moved on.
void mt_scheduler_start_frame(mt_vm *vm);

// Gives the task to run, or null when the frame is over.
Task *mt_scheduler_next(mt_vm *vm);

// Until the next frame starts, the whole array has yielded already, and there is no gap.
void mt_scheduler_end_frame(mt_vm *vm);

// Whether any task may be ready for the next frame.
static inline bool scheduler_has_entries(const Scheduler *scheduler) {
  return scheduler->end > scheduler->ready.items || scheduler->woken.count > 0 || scheduler->urgent;
}

// A task's record has been fetched by now, so its stack can be, in case that lies elsewhere.
ALWAYS_INLINE void prefetch_ready(Task *const *cursor) {
  prefetch_task(cursor[READY_LOOKAHEAD]);
  PREFETCH(cursor[READY_NEAR]->base);
}

// Whether no younger task has yielded in this frame, nor this one.
static inline bool follows_kept(const Scheduler *s, const Task *task) {
  return s->kept == s->ready.items || s->kept[-1]->age < task->age;
}

// Whether a task that is not blocked will go on with no entry: it is running, or soon will be.
static inline bool is_under_way(const Scheduler *s, const Task *task) {
  return task == s->running || task->link.back || task_is(task, TASK_PINNED | TASK_HOSTED);
}

// Must come before anything is done to a task that may be ready.
static inline void note_entry(const Scheduler *s, Task *task) {
  if (!task_is(task, TASK_BLOCKED | TASK_FROZEN | TASK_ENDED) && !is_under_way(s, task))
    task_set(task, TASK_HAS_ENTRY);
}

static inline void count_task(Scheduler *s) {
  s->record_count++;
  if (++s->live_count > s->peak_count) s->peak_count = s->live_count;
}

static inline void append_ready(Scheduler *s, Task *youngest) {
  Task **end = s->end;
  end[0] = youngest;
  end[READY_LOOKAHEAD + 1] = s->sentinel;
  s->end = end + 1;
}

static inline bool scheduler_has_room(const Scheduler *s) {
  return s->record_count < s->room && s->end < s->ready.items + s->room;
}

// Makes a new task the youngest, and a child of this one. The scheduler has room.
ALWAYS_INLINE void add_child(Scheduler *s, Handle *parent, Task *child) {
  child->kin = parent;
  child->age = s->next_age++;
  link_push(&parent->children, &child->sibling);
  count_task(s);
}

static inline void free_record(Scheduler *s, Heap *heap, Task *task) {
  s->record_count--;
  pool_give(&heap->tasks, task);
}

// Frees the record of an ended task, now or when its entry is dropped.
ALWAYS_INLINE void release_task(Scheduler *s, Heap *heap, Task *task) {
  if (UNLIKELY(task_is(task, TASK_SPILLED))) mt_task_drop_stack(heap, task);
  if (task_handle(task)) task->kin->task = nullptr;
  if (task_is(task, TASK_HAS_ENTRY)) {
    task_set(task, TASK_RELEASED);
    // The last entry goes now, so that spawning and cancelling in a loop takes no memory.
    if (LIKELY(s->end == s->cursor || s->end[-1] != task)) return;
    *--s->end = s->sentinel;
  }
  free_record(s, heap, task);
}

// The running task is to wait.
static inline void block(Task *task, Wait wait) {
  task->wait = wait;
  task_set(task, TASK_BLOCKED);
}

// One place in the gap is always left for the running task to yield into.
ALWAYS_INLINE void enter_woken(Scheduler *s, Task *task) {
  Task **place = s->cursor;
  uint64_t age = task->age;
  if (LIKELY(place > s->kept + 1 &&
             (LIKELY(age < (*place)->age) || age < place[READY_NEAR]->age))) {
    s->cursor = place - 1;
    for (; UNLIKELY((*place)->age < age); place++) place[-1] = *place;
    place[-1] = task;
  } else {
    woken_add(&s->woken, task);
    s->oldest_new = SMALLER(s->oldest_new, age);
    s->unrivalled_below = SMALLER(s->unrivalled_below, age);
  }
}

// Ends a task's wait. It must have left the list that it waited in.
ALWAYS_INLINE void wake(Scheduler *s, Task *task) {
  if (UNLIKELY(task_is(task, TASK_FROZEN | TASK_HAS_ENTRY))) {
    task_clear(task, TASK_BLOCKED);
  } else {
    task_change(task, TASK_BLOCKED, TASK_WOKEN);
    enter_woken(s, task);
  }
}

// The task is to run before any other.
static inline void push_urgent(Scheduler *s, Task *task) {
  link_push(&s->urgent, &task->link);
  s->unrivalled_below = 0;
}

// The running task is to go on after those that are pushed next.
static inline void push_running(Scheduler *s) {
  if (s->running->wait == WAIT_START) s->running->wait = WAIT_NONE;
  push_urgent(s, s->running);
}

#endif
