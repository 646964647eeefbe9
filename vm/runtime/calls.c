// Calling a function.
#include "runtime/array.h"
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
  charge(&vm->budget, (size_t)function->cost);
  return NIL;
}
