#include "runtime/nest.h"

#include "runtime/ending.h"
#include "runtime/host_object.h"

Value mt_nest_refuse(mt_vm *vm) {
  if (scripts_are_forbidden(vm))
    return REFUSE(vm, MT_ERROR_STATE, "this callback can run no script code");
  return REFUSE(vm, MT_ERROR_STATE, "natives and scripts have called each other more than %d deep",
                MT_MAX_NESTING);
}

static void run_urgent_tasks(mt_vm *vm) {
  if (vm->scheduler.urgent != vm->scheduler.floor) mt_vm_run(vm, nullptr);
}

void mt_nest_take_notices(mt_vm *vm) {
  while (vm->host.notices) {
    mt_host_take_notice(vm);
    run_urgent_tasks(vm);
  }
}

Value mt_nest_cancel(mt_vm *vm, Handle *handle) {
  Nest nest;
  if (!enter_nest(vm, &nest)) return mt_nest_refuse(vm);
  mt_ending_cancel(vm, handle);
  run_urgent_tasks(vm);
  leave_nest(vm, &nest);
  return NIL;
}

void mt_nest_release(mt_vm *vm, HostObject *object) {
  Nest nest;
  mt_object_retire(vm, object);
  if (object->owner.link.back) link_remove(&object->owner.link);
  // The host is about to free the data, so this cannot be refused. Where no script may run, the
  // bound tasks are cancelled later.
  if (!enter_nest(vm, &nest)) {
    mt_object_let_go(vm, object);
    return;
  }
  while (mt_object_cancel_next(vm, object)) run_urgent_tasks(vm);
  mt_object_let_go(vm, object);
  leave_nest(vm, &nest);
}

Value mt_host_spawn(mt_vm *vm, Value callee, const Value *args, uint32_t count, Handle *parent) {
  if (vm->is_stepping && is_overdrawn(&vm->budget)) return mt_fail_for_budget(vm);
  Launch launch = {callee, args, count, NIL};
  Value outcome = prepare_launch(vm, &launch);
  if (is_interruption(outcome)) return outcome;
  Handle *handle = new_handle(&vm->heap, parent);
  if (!handle) return NO_MEMORY;
  if (handle_is_alive(parent)) {
    Task *task = mt_scheduler_start_task(vm, parent, as_closure(callee)->function->stack_hint);
    if (!task) return NO_MEMORY;
    attach_handle(task, handle, STATUS_ALIVE);
    start_launch(task, &launch, &vm->launcher->slots[LAUNCHER_FINISH]);
    charge(&vm->budget, COST_OF_SPAWN);
    TRACE(vm, MT_EVENT_SPAWN, task);
  }
  return tagged_value(TAG_OTHER, handle);
}
