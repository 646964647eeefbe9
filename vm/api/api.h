// What the functions of mtvm.h share.
#ifndef MT_API_API_H
#define MT_API_API_H

#include "base/float_mode.h"
#include "lib/library.h"
#include "runtime/collector.h"
#include "runtime/natives.h"
#include "runtime/nest.h"

// Sets the VM's message, and gives the result.
#define REFUSAL(vm, result, ...) (mt_fail(vm, __VA_ARGS__), result)

static inline bool is_error(Value value) { return mt_check(value) != MT_OK; }

// Whether this is within a callback.
static inline bool is_busy(const mt_vm *vm) { return vm->is_stepping || vm->host.nest_depth > 0; }

static inline mt_result refuse_in_callback(mt_vm *vm) {
  return REFUSAL(vm, MT_ERROR_STATE, "this cannot be done from within a callback");
}

// Evaluates an operation into `result`, and once more after a full collection if it ran out of
// memory. All that the host holds is lent or kept, so the collector may run at the start of a call.
#define WITH_MEMORY(vm, result, operation)                    \
  do {                                                        \
    if (UNLIKELY((vm)->heap.debt > 0)) mt_collector_step(vm); \
    for (int tries = 0; tries < 2; tries++) {                 \
      (result) = (operation);                                 \
      if (LIKELY(!is_same(result, NO_MEMORY))) break;         \
      if (tries == 0) mt_collector_collect(vm);               \
    }                                                         \
  } while (0)

// Gives nil, or the first error value.
static inline Value take_back_all(mt_vm *vm, const mt_value *held, size_t count, Value *values) {
  Value outcome = NIL;
  for (size_t i = 0; i < count; i++) {
    values[i] = held[i];
    if (LIKELY(is_number(held[i]))) continue;
    values[i] = take_back(vm, held[i]);
    if (is_error(values[i]) && is_nil(outcome)) outcome = values[i];
  }
  return outcome;
}

// Takes back up to three values, runs the function on them, and lends its result.
mt_value mt_api_apply(mt_vm *vm, BuiltinFunction function, const mt_value *held, int count);
mt_value mt_api_builtin(mt_vm *vm, Builtin builtin, const mt_value *held, int count);

mt_result mt_api_check_between_frames(mt_vm *vm, bool needs_program);

// Makes a compiled input the VM's program, runs its top level, and lends the result.
mt_value mt_api_run_input(mt_vm *vm, Text bytecode);

// Between frames there are none left over, so a snapshot need not hold them.
void mt_api_take_notices(mt_vm *vm);

// The id of the member of this name, or an error value.
Value mt_api_member(mt_vm *vm, Value instance, const char *name);

#endif
