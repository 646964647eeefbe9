// Telling a host that is watching what the tasks do. Each hook costs one branch when none is.
#ifndef MT_RUNTIME_TRACE_H
#define MT_RUNTIME_TRACE_H

#include "runtime/task.h"

typedef struct {
  mt_tracer tell;
  void *user;
  uint64_t turn; // the task whose turn has been announced, or 0
} Trace;

// The task is null for the collector's events.
void mt_trace_tell(mt_vm *vm, mt_event_kind kind, Task *task);

#define TRACE(vm, kind, task) \
  if (UNLIKELY((vm)->trace.tell)) mt_trace_tell(vm, kind, task)

// Ends the turn that has been announced, and starts that of this task, if there is one.
void mt_trace_turn(mt_vm *vm, Task *task);

// Calls the host's `sample`, for the running task.
void mt_trace_sample(mt_vm *vm);

// Where a task was spawned: the first instruction that it ran.
const Slot *mt_task_origin(Task *task);

// The name of the function that a task was started on.
const char *mt_task_name(Task *task);

#endif
