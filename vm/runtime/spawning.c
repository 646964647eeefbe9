#include "runtime/spawning.h"

#include "runtime/ending.h"

// Gives the parent that the spawn asks for, or an interruption.
static inline Value parent_for(mt_vm *vm, Task *task) {
  if (task->pc->plain == RUN_SPAWN_IN) {
    Value parent = task->base[task->pc->d];
    return is_handle(parent) ? parent : mt_fail(vm, "cannot spawn in %v: it is not a task", parent);
  }
  if (LIKELY(!task_is(task, TASK_ENDED | TASK_HOSTED)))
    return new_value(TAG_OTHER, need_handle(&vm->heap, task));
  return tagged_value(TAG_OTHER, mt_ending_living_ancestor(vm, task));
}

Value mt_spawn_child(mt_vm *vm, Task *task) {
  Heap *heap = &vm->heap;
  Slot *spawn = task->pc;
  if (UNLIKELY(is_overdrawn(&vm->budget))) return mt_fail_for_budget(vm);
  Value parent = parent_for(vm, task);
  if (is_interruption(parent)) return parent;

  // The handle comes first, since nothing can be undone once the task is in the scheduler.
  Handle *handle = nullptr;
  if (spawn->is_result_read) {
    handle = new_handle(heap, as_handle(parent));
    if (!handle) return NO_MEMORY;
  }
  Value result = handle ? tagged_value(TAG_OTHER, handle) : NIL;
  if (UNLIKELY(!handle_is_alive(as_handle(parent)))) return result;

  Task *child = mt_scheduler_start_task(vm, as_handle(parent), child_size(spawn, task->base));
  if (!child) return NO_MEMORY;
  pass_arguments(child, spawn, task->base);
  if (handle) attach_handle(child, handle, STATUS_ALIVE);
  charge(&vm->budget, COST_OF_SPAWN);
  TRACE(vm, MT_EVENT_SPAWN, child);
  return result;
}
