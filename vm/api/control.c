// Calling script functions, and controlling tasks.
#include "api/api.h"
#include "runtime/operations.h"

// `args` has room for MAX_ARGUMENTS. Gives nil or an error value.
static inline Value take_back_arguments(mt_vm *vm, const mt_value *held, int count, Value *args) {
  if (UNLIKELY(count < 0 || count > MAX_ARGUMENTS || (count > 0 && !held))) {
    return REFUSE(vm, MT_ERROR_VALUE, "a call takes from 0 to %d arguments, which are not NULL",
                  MAX_ARGUMENTS);
  }
  return take_back_all(vm, held, (size_t)count, args);
}

ALWAYS_INLINE mt_value call_now(mt_vm *vm, Value callee, const Value *args, int count) {
  FloatMode mode;
  float_mode_enter(&mode);
  Value result;
  WITH_MEMORY(vm, result, nest_call(vm, callee, args, (uint32_t)count));
  float_mode_leave(&mode);
  return lend(vm, result);
}

mt_value mt_call(mt_vm *vm, mt_value function, const mt_value *args, int count) {
  Value values[MAX_ARGUMENTS];
  Value callee = is_kept(&vm->host, function) ? vm->host.kept->items[held_index(function)]
                                              : take_back(vm, function);
  Value outcome = is_error(callee) ? callee : take_back_arguments(vm, args, count, values);
  return is_error(outcome) ? outcome : call_now(vm, callee, values, count);
}

mt_value mt_call_method(mt_vm *vm, mt_value instance, const char *name, const mt_value *args,
                        int count) {
  Value window[2 + MAX_ARGUMENTS];
  Value receiver = take_back(vm, instance);
  Value member = mt_api_member(vm, receiver, name);
  Value outcome = is_error(member) ? member : take_back_arguments(vm, args, count, window + 2);
  if (is_error(outcome)) return outcome;
  outcome = mt_get_method(vm, receiver, (uint32_t)as_number(member), window);
  if (is_interruption(outcome)) return lend(vm, outcome);
  bool has_self = !is_unset(window[1]);
  return call_now(vm, window[0], window + 2 - has_self, count + has_self);
}

// Gives the task, or an error value.
static Value take_back_task(mt_vm *vm, mt_value task) {
  Value value = take_back(vm, task);
  return is_error(value) || is_handle(value)
             ? value
             : REFUSE(vm, MT_ERROR_VALUE, "%v is not a task", value);
}

mt_value mt_spawn(mt_vm *vm, mt_value function, const mt_value *args, int count, mt_value parent) {
  Value values[MAX_ARGUMENTS];
  Value callee = take_back(vm, function);
  Value result = is_error(callee) ? callee : take_back_arguments(vm, args, count, values);
  if (is_error(result)) return result;
  Value under = is_nil(parent) ? tagged_value(TAG_OTHER, vm->scheduler.root->kin)
                               : take_back_task(vm, parent);
  if (is_error(under)) return under;
  WITH_MEMORY(vm, result, mt_host_spawn(vm, callee, values, (uint32_t)count, as_handle(under)));
  return lend(vm, result);
}

mt_value mt_main_task(mt_vm *vm) {
  if (!vm->main_task) return REFUSE(vm, MT_ERROR_STATE, "the VM has no program");
  return lend(vm, tagged_value(TAG_OTHER, vm->main_task));
}

mt_value mt_root_task(mt_vm *vm) { return mt_api_builtin(vm, BUILTIN_root, nullptr, 0); }

mt_value mt_current_task(mt_vm *vm) {
  if (!vm->scheduler.running) return REFUSE(vm, MT_ERROR_STATE, "no task is running");
  return mt_api_builtin(vm, BUILTIN_current, nullptr, 0);
}

mt_result mt_cancel(mt_vm *vm, mt_value task) {
  Value result = take_back_task(vm, task);
  if (is_error(result)) return mt_check(result);
  FloatMode mode;
  float_mode_enter(&mode);
  result = mt_nest_cancel(vm, as_handle(result));
  float_mode_leave(&mode);
  return mt_check(result);
}

mt_result mt_pause(mt_vm *vm, mt_value task) {
  return mt_check(mt_api_builtin(vm, BUILTIN_pause, &task, 1));
}
mt_result mt_resume(mt_vm *vm, mt_value task) {
  return mt_check(mt_api_builtin(vm, BUILTIN_resume, &task, 1));
}

mt_status mt_task_status(mt_vm *vm, mt_value task) {
  Value value = take_back_task(vm, task);
  return is_error(value) ? MT_NOT_A_TASK : handle_status(as_handle(value));
}

mt_value mt_task_value(mt_vm *vm, mt_value task) {
  return mt_api_builtin(vm, BUILTIN_value, &task, 1);
}

mt_value mt_signal(mt_vm *vm) { return mt_api_builtin(vm, BUILTIN_signal, nullptr, 0); }
mt_value mt_queue(mt_vm *vm) { return mt_api_builtin(vm, BUILTIN_queue, nullptr, 0); }

mt_result mt_emit(mt_vm *vm, mt_value signal_or_queue, mt_value item) {
  return mt_check(mt_api_builtin(vm, BUILTIN_emit, (mt_value[]){signal_or_queue, item}, 2));
}

void mt_api_take_notices(mt_vm *vm) {
  Nest nest;
  if (!vm->host.notices || is_busy(vm) || !enter_nest(vm, &nest)) return;
  FloatMode mode;
  float_mode_enter(&mode);
  leave_nest(vm, &nest);
  float_mode_leave(&mode);
}
