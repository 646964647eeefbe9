// The host starts script code: between frames, or from within a callback. A call is inline, since
// a host may make millions.
#ifndef MT_RUNTIME_NEST_H
#define MT_RUNTIME_NEST_H

#include "runtime/array.h"
#include "runtime/collector.h"
#include "runtime/operations.h"

// Gives nil or an error value.
Value mt_nest_cancel(mt_vm *vm, Handle *handle);

void mt_nest_release(mt_vm *vm, HostObject *object);

// Gives the new task's handle, or an interruption.
Value mt_host_spawn(mt_vm *vm, Value callee, const Value *args, uint32_t count, Handle *parent);

// Gives the error value for a nest that cannot be entered.
Value mt_nest_refuse(mt_vm *vm);
void mt_nest_take_notices(mt_vm *vm);

// The running task is pinned: it may be cancelled meanwhile, but unwinds only later.
ALWAYS_INLINE void start_nest(mt_vm *vm, Nest *nest) {
  Scheduler *s = &vm->scheduler;
  if (!vm->is_stepping && vm->host.nest_depth == 0) budget_start_frame(&vm->budget);
  *nest =
      (Nest){.outer = vm->host.nest, .caller = s->running, .result = error_value(MT_ERROR_SCRIPT)};
  if (s->running) {
    task_set(s->running, TASK_PINNED);
    s->running = nullptr;
  }
  link_push(&s->urgent, &nest->floor);
  s->floor = &nest->floor;
  s->unrivalled_below = 0;
  vm->host.nest = nest;
  vm->host.nest_depth++;
}

// Gives false if no more script code may run.
static inline bool enter_nest(mt_vm *vm, Nest *nest) {
  if (vm->host.nest_depth >= MT_MAX_NESTING) return false;
  start_nest(vm, nest);
  return true;
}

ALWAYS_INLINE void leave_nest(mt_vm *vm, Nest *nest) {
  Scheduler *s = &vm->scheduler;
  // Within a frame, the scheduler does this.
  if (UNLIKELY(vm->host.notices) && !nest->outer && !vm->frame_is_open) mt_nest_take_notices(vm);
  link_remove(&nest->floor);
  s->floor = nest->outer ? &nest->outer->floor : nullptr;
  vm->host.nest = nest->outer;
  vm->host.nest_depth--;
  s->running = nest->caller;
  if (!s->running) return;
  task_clear(s->running, TASK_PINNED);
  // Or else a loop round a native that ignores its failing calls would be granted more for ever.
  if (UNLIKELY(is_overdrawn(&vm->budget))) budget_grant(&vm->budget, -1);
  if (!task_is_scanned(&vm->heap, s->running)) mt_collector_scan_task(&vm->heap, s->running);
}

// ---- Calls

// A call that has been checked, and needs no more memory but its task's.
typedef struct {
  Value callee;
  const Value *args;
  uint32_t count;
  Value gathered;
} Launch;

// Gives nil or an interruption.
ALWAYS_INLINE Value prepare_launch(mt_vm *vm, Launch *launch) {
  const Function *function =
      is_closure(launch->callee) ? as_closure(launch->callee)->function : nullptr;
  if (LIKELY(function && launch->count == function->most)) return NIL;
  if (is_interruption(mt_check_call(vm, launch->callee, function, launch->count))) return FAILED;
  if (!(as_closure(launch->callee)->function->info->flags & FUNCTION_VARIADIC)) return NIL;
  launch->gathered = mt_array_of(&vm->heap, launch->args, launch->count);
  launch->args = &launch->gathered;
  launch->count = 1;
  return is_interruption(launch->gathered) ? NO_MEMORY : NIL;
}

ALWAYS_INLINE void start_launch(Task *task, const Launch *launch, const Slot *return_to) {
  Function *function = as_closure(launch->callee)->function;
  task->base = stack_bottom(task) + 1;
  task->base[-1] = launch->callee;
  copy_values(task->base, launch->args, launch->count);
  enter_function(function, task->base, function->most == UINT16_MAX ? UINT16_MAX : launch->count,
                 return_to, true);
  task->pc = function->slots;
}

// A task that is in no tree and no queue; or null.
ALWAYS_INLINE Task *task_for_call(mt_vm *vm, size_t size) {
  Task *caller = vm->scheduler.running;
  Handle *parent = !caller                        ? vm->scheduler.root->kin
                   : task_is(caller, TASK_HOSTED) ? task_parent(caller)
                                                  : need_handle(&vm->heap, caller);
  if (!parent) return nullptr;
  Task *task = vm->host.spare_task;
  if (LIKELY(task && size <= MOST_REGISTERS_INSIDE)) {
    vm->host.spare_task = nullptr;
    task->flags = vm->heap.color;
  } else {
    task = mt_task_new(&vm->heap, LARGER(size, MOST_REGISTERS_INSIDE));
    if (!task) return nullptr;
    vm->scheduler.record_count++;
  }
  task_set(task, TASK_HOSTED);
  task->kin = parent;
  task->wait = WAIT_NONE;
  task->age = vm->scheduler.next_age - 1; // older than its children
  return task;
}

// Gives the result, an interruption if the call could not start, or an error value.
ALWAYS_INLINE Value nest_call(mt_vm *vm, Value callee, const Value *args, uint32_t count) {
  if (UNLIKELY(vm->host.nest_depth >= MT_MAX_NESTING)) return mt_nest_refuse(vm);
  Launch launch = {callee, args, count, NIL};
  Value outcome = prepare_launch(vm, &launch);
  if (UNLIKELY(is_interruption(outcome))) return outcome;
  Task *task = task_for_call(vm, 1 + (size_t)as_closure(callee)->function->register_count);
  if (UNLIKELY(!task)) return NO_MEMORY;
  start_launch(task, &launch, &vm->launcher->slots[LAUNCHER_RETURN_TO_HOST]);

  Nest nest;
  uint64_t failures = vm->failure_count;
  start_nest(vm, &nest);
  mt_vm_run(vm, task);
  bool was_cancelled =
      UNLIKELY(mt_check(nest.result) == MT_ERROR_SCRIPT) && failures == vm->failure_count;
  leave_nest(vm, &nest);
  return was_cancelled ? REFUSE(vm, MT_ERROR_SCRIPT, "the call was cancelled") : nest.result;
}

#endif
