// Calling a function, in this task or in a new one.
#include "runtime/array.h"
#include "runtime/ending.h"
#include "runtime/operations.h"
#include "runtime/vm.h"

Value mt_check_call(mt_vm *vm, Value callee, const Function *function, uint32_t count) {
  if (!function) return mt_fail(vm, "cannot call %v: it is not a function", callee);
  const FunctionInfo *info = function->info;
  if (count >= info->fewest && count <= info->most) return NIL;
  const char *name = mt_place_of(function->slots).function;
  int self = info->flags & FUNCTION_METHOD && info->fewest > 0 && count > 0;
  int limit = (int)(count < info->fewest ? info->fewest : info->most) - self;
  const char *bound = info->fewest == info->most ? ""
                      : count < info->fewest     ? "at least "
                                                 : "at most ";
  return mt_fail(vm, "`%s` takes %s%d argument%s, but was given %d", name, bound, limit,
                 limit == 1 ? "" : "s", (int)count - self);
}

Value mt_call_function(mt_vm *vm, Task *task) {
  Slot *call = task->pc;
  bool reads_callee = call->plain == RUN_CALL || call->plain == RUN_CALL_METHOD;
  Value own = reads_callee ? task->base[call->a] : NIL;
  Function *function = callee_of(call, own);
  uint32_t skipped = call->plain == RUN_CALL_METHOD && is_unset(task->base[call->a + 1]);
  uint32_t count = call->b - skipped;
  if (is_interruption(mt_check_call(vm, own, function, count))) return FAILED;
  Value outcome = mt_task_grow_stack(vm, task, (size_t)call->a + 1 + function->register_count);
  if (is_interruption(outcome)) return outcome;

  Value *base = task->base + call->a + 1;
  if (function->info->flags & FUNCTION_VARIADIC) {
    Value gathered = mt_array_of(&vm->heap, base + skipped, count);
    if (is_interruption(gathered)) return gathered;
    base[0] = gathered;
    count = function->most;
  } else {
    copy_values(base, base + skipped, count);
  }
  enter_function(function, base, count, call + 1, true);
  task->base = base;
  task->pc = function->slots;
  charge(&vm->budget, function->cost);
  return NIL;
}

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
  Slot *call = spawn + 1;
  if (UNLIKELY(is_overdrawn(&vm->budget))) return mt_fail_for_budget(vm);
  Value parent = parent_for(vm, task);
  if (is_interruption(parent)) return parent;

  // The handle comes first, since nothing can be undone once the task is in the scheduler.
  Handle *handle = NULL;
  if (spawn->gives_handle) {
    handle = new_handle(heap, as_handle(parent));
    if (!handle) return NO_MEMORY;
  }
  Value result = handle ? tagged_value(TAG_OTHER, handle) : NIL;
  if (UNLIKELY(!handle_is_alive(as_handle(parent)))) return result;

  const Value *window = task->base + spawn->b;
  size_t size = (size_t)call->b + 1;
  const Function *function = callee_of(call, spawn->c > call->b ? window[0] : NIL);
  Task *child =
      start_task(vm, as_handle(parent), function ? LARGER(size, function->stack_hint) : size);
  if (!child) return NO_MEMORY;
  copy_values(child->base + size - spawn->c, window, spawn->c);
  child->pc = call;
  if (handle) attach_handle(child, handle, STATUS_ALIVE);
  charge(&vm->budget, COST_OF_SPAWN);
  TRACE(vm, MT_EVENT_SPAWN, child);
  return result;
}
