// A task is one small record: these fields, then its registers. It is not an object. The scheduler
// owns it, and releases it as soon as the task has ended and cleaned up.
#ifndef MT_RUNTIME_TASK_H
#define MT_RUNTIME_TASK_H

#include "runtime/program.h"

// What a task last paused for. It is still waiting only while it is TASK_BLOCKED.
typedef enum : uint8_t {
  WAIT_NONE,
  WAIT_START, // for its first turn
  WAIT_FRAMES,
  WAIT_SECONDS,
  WAIT_FOREVER,
  // In the rest, `pc` stays at the instruction that waits.
  WAIT_CHILDREN,
  WAIT_TASK,
  WAIT_SIGNAL,
  WAIT_QUEUE,
  WAIT_ALL,
  WAIT_RACE,
  WAIT_HOST,
} Wait;

// The low byte of a task that can simply run is the heap's color, so one comparison clears it.
typedef enum {
  TASK_COLOR = 3,          // the heap's, when the collector last scanned it
  TASK_HAS_ENTRY = 1 << 2, // in the scheduler, from before it was frozen, ended or made urgent
  TASK_BLOCKED = 1 << 3,
  TASK_ENROLLED = 1 << 4,
  TASK_FROZEN = 1 << 5, // it or an ancestor is paused
  TASK_IN_DEFER = 1 << 6,
  TASK_ENDED = 1 << 7,
  TASK_UNWINDING = 1 << 8, // its next turn starts with a search for a handler
  TASK_RELEASED = 1 << 9,  // all that is left is for the scheduler to drop its entry
  TASK_OUTLASTS = 1 << 10, // it has ended, and stays until a descendant has cleaned up
  TASK_HOSTED = 1 << 11,   // it runs a host's call: it is nobody's child, and cannot pause
  TASK_PINNED = 1 << 12,   // it is in a callback that is running other tasks
  TASK_WOKEN = 1 << 13,    // within this frame, so younger tasks may have run before it
  TASK_HAS_HANDLE = 1 << 14,
  TASK_SPILLED = 1 << 15, // its registers have outgrown the record

  // The interpreter's quick ways to pause, spawn and finish are for a task with none of these.
  TASK_UNUSUAL = TASK_HAS_ENTRY | TASK_FROZEN | TASK_IN_DEFER | TASK_ENDED | TASK_HOSTED,
} TaskFlag;

typedef struct {
  Batch **roster;
  Task **place;
} Enrolment;

struct Task {
  Handle *kin;  // its own handle if it has one, or else its parent's
  Link sibling; // in its parent's children
  union {
    Link link;           // with what it waits for, or on the urgent stack
    Enrolment enrolment; // while TASK_ENROLLED: with a timer or a signal
  };

  union {
    int64_t due; // a frame or a tick: see `time_left`
    Watch *watch;
    Link *followers; // in an age heap
  };

  // From here on is all that a plain turn touches.
  uint64_t age;
  uint16_t flags;
  Wait wait;
  Status status;
  uint32_t stack_end; // the low half of the address, which is enough to compare with
  Slot *pc;           // the next instruction to run
  Value *base;        // register 0 of the innermost call

  // The stack. A call's registers follow the caller's, and the one just below them holds the return
  // address. At the bottom is the code after the spawn. Once spilled, these point to the stack.
  Value registers[];
};

static_assert(sizeof(Task) <= 80, "with six registers, a task must stay within 160 bytes");

enum { MOST_REGISTERS_INSIDE = (LARGEST_BLOCK - sizeof(Task)) / sizeof(Value) };

static inline bool task_is(const Task *task, int flags) { return task->flags & flags; }

// Left to itself, clang stores only the byte that changes, and the next load of both then stalls.
static inline void task_change(Task *task, int cleared, int set) {
  *(volatile uint16_t *)&task->flags = (uint16_t)((task->flags & ~cleared) | set);
}

static inline void task_set(Task *task, int flags) { task_change(task, 0, flags); }
static inline void task_clear(Task *task, int flags) { task_change(task, flags, 0); }

ALWAYS_INLINE void prefetch_task(const Task *task) { prefetch_bytes(&task->age, 2 * CACHE_LINE); }

static inline Task *linked_task(Link *link) { return OWNER_OF(link, Task, link); }
static inline Task *sibling_task(Link *link) { return OWNER_OF(link, Task, sibling); }

static inline Handle *task_handle(const Task *task) {
  return task_is(task, TASK_HAS_HANDLE) ? task->kin : nullptr;
}

static inline Handle *task_parent(const Task *task) {
  return task_is(task, TASK_HAS_HANDLE) ? task->kin->parent : task->kin;
}

static inline Link *task_children(const Task *task) {
  return task_is(task, TASK_HAS_HANDLE) ? task->kin->children : nullptr;
}

static inline bool handle_is_alive(const Handle *handle) {
  return handle->header.shape == STATUS_ALIVE;
}

static inline mt_status handle_status(const Handle *handle) {
  if (!handle_is_alive(handle)) return (mt_status)(MT_DONE + handle->header.shape - STATUS_DONE);
  return task_is(handle->task, TASK_FROZEN) ? MT_PAUSED : MT_RUNNING;
}

static inline bool task_is_scanned(const Heap *heap, const Task *task) {
  return (task->flags & TASK_COLOR) == heap->color;
}

// The task after this one in a walk of the tree under `top`, parents first; or null.
static inline Task *next_in_tree(Task *task, const Task *top, bool into_children) {
  if (into_children && task_children(task)) return sibling_task(task_children(task));
  while (task != top && !task->sibling.next) task = task_parent(task)->task;
  return task == top ? nullptr : sibling_task(task->sibling.next);
}

// ---- The stack

static inline Value address_value(const void *address) { return (Value){(uintptr_t)address}; }
static inline void *as_address(Value value) { return (void *)(uintptr_t)value.bits; }

static inline Value *stack_bottom(Task *task) {
  return task_is(task, TASK_SPILLED) ? as_address(task->registers[0]) : task->registers;
}

// Whether the stack has `size` bytes from `base` up.
static inline bool stack_has_room(const Task *task, const Value *base, uint32_t size) {
  return (int32_t)(task->stack_end - (uint32_t)(uintptr_t)base) >= (int32_t)size;
}

typedef struct {
  Slot *pc; // in a frame that is not the innermost, its call
  Value *base;
} Frame;

static inline Frame innermost_frame(const Task *task) { return (Frame){task->pc, task->base}; }

static inline Frame caller_of(Frame frame) {
  Slot *call = (Slot *)as_address(frame.base[-1]) - 1;
  return (Frame){call, caller_base(call, frame.base)};
}

// Moves to the caller. False at the bottom.
static inline bool leave_frame(Task *task, Frame *frame) {
  if (frame->base == stack_bottom(task)) return false;
  *frame = caller_of(*frame);
  return true;
}

// The first live register of a frame from `from` on; or MAX_REGISTERS. In a frame that has made a
// call, those of the call belong to the callee.
static inline uint32_t next_live_register(Frame frame, bool is_innermost, uint32_t from) {
  Liveness liveness = function_at(frame.pc)->liveness;
  const uint64_t *live = live_set(liveness, frame.pc->position);
  for (uint32_t end = is_innermost ? liveness.words * 64 : frame.pc->a; from < end; from++) {
    uint64_t rest = live[from / 64] >> from % 64;
    if (rest & 1) return from;
    if (rest == 0) from |= 63;
  }
  return MAX_REGISTERS;
}

#define EACH_LIVE_REGISTER(r, frame, is_innermost) \
  for (uint32_t r = 0; ((r) = next_live_register(frame, is_innermost, r)) < MAX_REGISTERS; (r)++)

enum { LARGEST_STACK = 1 << 27 };

// A stack that cannot be inside a record doubles.
static inline size_t stack_capacity_for(size_t size) {
  size_t capacity = 64;
  while (capacity < size) capacity *= 2;
  return size > MOST_REGISTERS_INSIDE ? capacity : size;
}

static inline void set_stack_end(Task *task, const Value *bottom, size_t size) {
  task->stack_end = (uint32_t)(uintptr_t)(bottom + size);
}

static inline size_t record_size(size_t registers) {
  return sizeof(Task) + registers * sizeof(Value);
}

ALWAYS_INLINE Task *init_task(const Heap *heap, Task *task, size_t size) {
  task->flags = heap->color;
  task->wait = WAIT_START;
  task->status = STATUS_ALIVE;
  task->link.back = nullptr;
  task->base = task->registers;
  set_stack_end(task, task->registers, size);
  return task;
}

// A task with `size` registers and no place in the scheduler; or null.
Task *mt_task_new(Heap *heap, size_t size);

// Frees its stack and its record, and tells nobody.
void mt_task_free(Heap *heap, Task *task);

// Frees a spilled stack.
void mt_task_drop_stack(Heap *heap, Task *task);

// Makes the stack hold `size` registers from the task's base up. Gives nil, or an interruption.
Value mt_task_grow_stack(mt_vm *vm, Task *task, size_t size);

// The handle of a task that never started, until it is attached to one.
ALWAYS_INLINE Handle *init_handle(Heap *heap, Handle *handle, Handle *parent) {
  init_object(heap, handle, OBJECT_HANDLE, STATUS_CANCELLED, 0);
  handle->task = nullptr;
  handle->parent = parent;
  handle->value = NIL;
  handle->children = handle->joiners = handle->watchers = nullptr;
  return handle;
}

// Gives null if there is no memory.
static inline Handle *new_handle(Heap *heap, Handle *parent) {
  Handle *handle = heap_take(heap, &heap->objects, sizeof(Handle));
  return handle ? init_handle(heap, handle, parent) : nullptr;
}

static inline Ticket *new_ticket(Heap *heap, Handle *handle, mt_ticket number) {
  Ticket *ticket = new_object(heap, sizeof(Ticket), OBJECT_TICKET, 0, 0);
  if (ticket) *ticket = (Ticket){ticket->header, {.subject = &ticket->header}, handle, number};
  return ticket;
}

static inline void attach_handle(Task *task, Handle *handle, Status status) {
  handle->header.shape = (uint16_t)status;
  handle->task = task;
  task->kin = handle;
  task_set(task, TASK_HAS_HANDLE);
}

Handle *mt_task_make_handle(Heap *heap, Task *task);

// Gives null if there is no memory.
static inline Handle *need_handle(Heap *heap, Task *task) {
  return task_is(task, TASK_HAS_HANDLE) ? task->kin : mt_task_make_handle(heap, task);
}

// ---- Age heaps: pairing heaps, made of the tasks' own `link` and `followers`

static inline void age_heap_add(Link **heap, Task *task) {
  task->followers = nullptr;
  // Tasks that come youngest first then never need pairing.
  if (*heap && !(*heap)->next && task->age < linked_task(*heap)->age)
    link_move_all(heap, &task->followers);
  link_push(heap, &task->link);
}

void mt_age_heap_remove(Task *task);

void mt_age_heap_pair_up(Link **trees);

// Removes the oldest task and gives it. The heap is not empty.
static inline Task *age_heap_take(Link **heap) {
  if ((*heap)->next) mt_age_heap_pair_up(heap);
  Task *oldest = linked_task(*heap);
  oldest->link.back = nullptr;
  link_move_all(&oldest->followers, heap);
  return oldest;
}

#endif
