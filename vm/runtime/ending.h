// How tasks end. All that end together are marked first. Those with `defer` blocks pending then go
// on the urgent stack, youngest on top, so nothing here recurses or allocates.
#ifndef MT_RUNTIME_ENDING_H
#define MT_RUNTIME_ENDING_H

#include "runtime/waiting.h"

// Ends a task and its descendants. True if the running task must now give way: it is on the urgent
// stack, to go on or to unwind.
bool mt_ending_cancel(mt_vm *vm, Handle *handle);

// The running task's own function has returned. FINISH gives SWITCH_TASK; RETURNING gives nil if it
// can go straight on to its `defer` blocks.
Value mt_ending_finish(mt_vm *vm, Task *task, Value result);
Value mt_ending_return(mt_vm *vm, Task *task, Value result);

// The running task has failed, and that has been reported.
void mt_ending_fail(mt_vm *vm, Task *task);

// The nearest one, of a task that has ended.
Handle *mt_ending_living_ancestor(mt_vm *vm, const Task *task);

// UNWIND.
Value mt_ending_go_on(mt_vm *vm, Task *task);

// Moves an ended task to its next handler. If there is none, releases it and gives false.
bool mt_ending_unwind(mt_vm *vm, Task *task);

ALWAYS_INLINE void leave_parent(Scheduler *scheduler, Task *task) {
  scheduler->live_count--;
  link_remove(&task->sibling);
  Handle *parent = task_parent(task);
  if (!parent->children && parent->task->wait == WAIT_CHILDREN) {
    parent->task->wait = WAIT_NONE;
    wake(scheduler, parent->task);
  }
}

// Tells whoever holds or waits for a task that it has ended.
ALWAYS_INLINE void announce_end(mt_vm *vm, Handle *handle, Status status, Value result) {
  handle->header.shape = (uint16_t)status;
  while (handle->joiners) {
    Task *joiner = linked_task(handle->joiners);
    link_remove(&joiner->link);
    wake_with(&vm->scheduler, joiner, result);
  }
  overwrite(&vm->heap, &handle->value, result);
  if (handle->watchers) mt_wait_tell_watchers(vm, handle);
}

// FINISH, for a task that has no children left. Nothing sees its record again, so that is not
// marked as ended. Gives false, having done nothing, if there is more to it than that.
ALWAYS_INLINE bool finish_quickly(mt_vm *vm, Task *task, Value result) {
  if (UNLIKELY(task_is(task, TASK_UNUSUAL | TASK_SPILLED) || task_children(task) || vm->trace.tell))
    return false;
  Handle *handle = task_handle(task);
  leave_parent(&vm->scheduler, task);
  if (handle) {
    handle->task = nullptr;
    announce_end(vm, handle, STATUS_DONE, result);
  }
  free_record(&vm->scheduler, &vm->heap, task);
  return true;
}

#endif
