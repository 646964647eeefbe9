#include "runtime/ending.h"

#include "runtime/vm.h"
#include "runtime/waiting.h"

// Moves a task to the innermost `defer` block that it has pending, if any. The code at the bottom
// of a stack has none.
ALWAYS_INLINE bool move_to_handler(Task *task) {
  const Value *bottom = stack_bottom(task);
  for (Frame frame = innermost_frame(task); frame.base > bottom; frame = caller_of(frame)) {
    Function *function = function_at(frame.pc);
    if (function->handlers && function->handlers[frame.pc->position]) {
      task->pc = &function->slots[function->handlers[frame.pc->position]];
      task->base = frame.base;
      return true;
    }
  }
  return false;
}

bool mt_ending_unwind(mt_vm *vm, Task *task) {
  task_clear(task, TASK_UNWINDING);
  if (move_to_handler(task)) return true;
  release_task(&vm->scheduler, &vm->heap, task);
  return false;
}

Handle *mt_ending_living_ancestor(mt_vm *vm, const Task *task) {
  Handle *ancestor = task_parent(task);
  for (; !handle_is_alive(ancestor); ancestor = ancestor->parent) charge(&vm->budget, 1);
  return ancestor;
}

// The caller ends its descendants, before any task runs.
ALWAYS_INLINE void mark_ended(mt_vm *vm, Task *task, Status status, Value result) {
  task_change(task, TASK_BLOCKED | TASK_FROZEN, TASK_ENDED);
  task->status = status;
  TRACE(vm, (mt_event_kind)(MT_EVENT_DONE + status - STATUS_DONE), task);
  if (LIKELY(!task_is(task, TASK_HOSTED))) leave_parent(&vm->scheduler, task);
  if (task_handle(task)) announce_end(vm, task->kin, status, result);
}

// Takes a task that is ending out of whatever it waits in.
ALWAYS_INLINE void abandon_wait(mt_vm *vm, Task *task) {
  if (task->wait >= WAIT_QUEUE) mt_wait_abandon(vm, task);
  stop_waiting(&vm->heap, task);
  task->wait = WAIT_NONE;
}

// Ends a task against its will. If it has anything left to do, it joins the age heap `unwinding`,
// and this gives true.
static bool strike(mt_vm *vm, Task *task, Status status, Link **unwinding) {
  note_entry(&vm->scheduler, task);
  abandon_wait(vm, task);
  mark_ended(vm, task, status, NIL);
  charge(&vm->budget, 1);
  bool is_in_use = task == vm->scheduler.running || task_is(task, TASK_PINNED);
  if (is_in_use || !move_to_handler(task)) {
    if (!is_in_use && !task_is(task, TASK_OUTLASTS)) {
      release_task(&vm->scheduler, &vm->heap, task);
      return false;
    }
    task_set(task, TASK_UNWINDING);
  }
  age_heap_add(unwinding, task);
  return true;
}

static void strike_descendants(mt_vm *vm, Task *top, Link **unwinding) {
  for (Task *task = top; task != top || task_children(top);) {
    if (task_children(task)) {
      task = sibling_task(task_children(task));
    } else {
      Task *parent = task_parent(task)->task;
      // A failure in a block is reported with the ancestors' spawn sites, which are in their
      // stacks.
      if (strike(vm, task, STATUS_CANCELLED, unwinding)) task_set(parent, TASK_OUTLASTS);
      task = parent;
    }
  }
}

// Where on the urgent stack the callback of this pinned task began.
static Link **below_nest_of(mt_vm *vm, const Task *task) {
  Nest *nest = vm->host.nest;
  while (nest->caller != task) nest = nest->outer;
  return &nest->floor.next;
}

static void push_youngest_on_top(mt_vm *vm, Link **tasks) {
  Link *bottom = nullptr;
  while (*tasks) {
    Task *task = age_heap_take(tasks);
    if (!task_is(task, TASK_PINNED)) {
      push_urgent(&vm->scheduler, task);
      if (!bottom) bottom = &task->link;
      continue;
    }
    // It unwinds when its callback returns, so the older ones go under that to wait for it.
    Link **place = below_nest_of(vm, task);
    while (bottom) {
      Link *above =
          bottom->back == &vm->scheduler.urgent ? nullptr : OWNER_OF(bottom->back, Link, next);
      link_remove(bottom);
      link_push(place, bottom);
      bottom = above;
    }
  }
}

bool mt_ending_cancel(mt_vm *vm, Handle *handle) {
  if (!handle_is_alive(handle)) return false;
  Scheduler *scheduler = &vm->scheduler;
  Task *top = handle->task;
  Link *unwinding = nullptr;
  if (handle->children) strike_descendants(vm, top, &unwinding);
  if (top != scheduler->root) strike(vm, top, STATUS_CANCELLED, &unwinding);
  if (!unwinding) return false;
  if (scheduler->running && !task_is(scheduler->running, TASK_UNWINDING)) push_running(scheduler);
  push_youngest_on_top(vm, &unwinding);
  return true;
}

void mt_ending_fail(mt_vm *vm, Task *task) {
  Link *unwinding = nullptr;
  if (!task_is(task, TASK_ENDED)) {
    strike_descendants(vm, task, &unwinding);
    strike(vm, task, STATUS_FAILED, &unwinding);
    push_youngest_on_top(vm, &unwinding);
    return;
  }
  abandon_wait(vm, task);
  if (is_overdrawn(&vm->budget)) {
    release_task(&vm->scheduler, &vm->heap, task);
  } else {
    task_set(task, TASK_UNWINDING);
    push_urgent(&vm->scheduler, task);
  }
}

Value mt_ending_go_on(mt_vm *vm, Task *task) {
  if (!task_is(task, TASK_ENDED)) return mt_fail(vm, "a task that has not ended cannot unwind");
  return mt_ending_unwind(vm, task) ? NIL : SWITCH_TASK;
}

// If some children have not started, puts them above the task, whose instruction will run again.
static bool give_first_turns(mt_vm *vm, Task *task) {
  bool any = false;
  for (Link *link = task_children(task); link; link = link->next) {
    Task *child = sibling_task(link);
    charge(&vm->budget, 1);
    if (child->wait != WAIT_START || task_is(child, TASK_FROZEN)) continue;
    if (!any) push_running(&vm->scheduler);
    note_entry(&vm->scheduler, child);
    push_urgent(&vm->scheduler, child);
    any = true;
  }
  return any;
}

// True if the task has had to go on the urgent stack, to run its instruction again.
static bool end_by_returning(mt_vm *vm, Task *task, Value result) {
  if (task_is(task, TASK_ENDED)) return false;
  Link *unwinding = nullptr;
  if (task_children(task) && give_first_turns(vm, task)) return true;
  // It ends before its descendants, so it is the one that wins a race against them.
  mark_ended(vm, task, STATUS_DONE, result);
  if (task_children(task)) strike_descendants(vm, task, &unwinding);
  if (!unwinding) return false;
  push_running(&vm->scheduler);
  push_youngest_on_top(vm, &unwinding);
  return true;
}

Value mt_ending_finish(mt_vm *vm, Task *task, Value result) {
  if (!end_by_returning(vm, task, result)) release_task(&vm->scheduler, &vm->heap, task);
  return SWITCH_TASK;
}

Value mt_ending_return(mt_vm *vm, Task *task, Value result) {
  if (task->base != stack_bottom(task) + 1) return NIL;
  // Its blocks may ask for its status and its result.
  if (!need_handle(&vm->heap, task)) return NO_MEMORY;
  return end_by_returning(vm, task, result) ? SWITCH_TASK : NIL;
}
