// How tasks end. All that end together are marked first. Those with `defer` blocks pending then go
// on the urgent stack, youngest on top, so nothing here recurses or allocates.
#ifndef MT_RUNTIME_ENDING_H
#define MT_RUNTIME_ENDING_H

#include "runtime/scheduler.h"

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

#endif
