#include "runtime/trace.h"

#include "runtime/natives.h"
#include "runtime/operations.h"

const Slot *mt_task_origin(Task *task) {
  Value *bottom = stack_bottom(task);
  return task->base == bottom ? task->pc : (const Slot *)as_address(*bottom) - 1;
}

const char *mt_task_name(Task *task) {
  Frame frame = innermost_frame(task);
  const Function *function = nullptr;
  if (frame.base > stack_bottom(task)) {
    while (frame.base > stack_bottom(task) + 1) leave_frame(task, &frame);
    function = function_at(frame.pc);
  } else if (is_call(slot_opcode(frame.pc))) {
    bool reads_callee = mt_opcodes[slot_opcode(frame.pc)].operands[0] == OPERAND_CALLEE;
    function = callee_of(frame.pc, reads_callee ? frame.base[0] : NIL);
  }
  return function ? mt_place_of(function->slots).function : "";
}

void mt_trace_tell(mt_vm *vm, mt_event_kind kind, Task *task) {
  if (task && task_is(task, TASK_HOSTED)) return;
  mt_event event = {.kind = kind, .task = task ? task->age : 0, .place = {"", "", 0}};
  if (kind == MT_EVENT_SPAWN && task) {
    event.parent = task_parent(task)->task->age;
    event.place = mt_place_of(mt_task_origin(task));
    event.place.function = mt_task_name(task);
  } else if (kind == MT_EVENT_TURN && task) {
    event.place = mt_place_of(task->pc);
    if (task->base == stack_bottom(task)) event.place.function = mt_task_name(task);
  } else if (kind == MT_EVENT_TURN_OVER) {
    event.task = vm->trace.turn;
  }
  vm->trace.tell(vm->trace.user, &event);
}

void mt_trace_turn(mt_vm *vm, Task *task) {
  // What runs within a host's call is part of its caller's turn.
  if (vm->host.nest) return;
  if (vm->trace.turn) TRACE(vm, MT_EVENT_TURN_OVER, nullptr);
  vm->trace.turn = task ? task->age : 0;
  if (task) TRACE(vm, MT_EVENT_TURN, task);
}

void mt_trace_sample(mt_vm *vm) {
  unsigned requests = atomic_exchange_explicit(&vm->sample_requests, 0, memory_order_relaxed);
  if (requests == 0 || !vm->config.sample) return;
  Callback callback = start_callback(vm, nullptr);
  int depth = forbid_scripts(vm);
  vm->config.sample(vm->config.user, requests);
  vm->host.nest_depth = depth;
  end_callback(vm, callback, NIL);
}
