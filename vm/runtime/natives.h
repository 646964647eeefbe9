// Calling the host: its natives, and its other callbacks.
#ifndef MT_RUNTIME_NATIVES_H
#define MT_RUNTIME_NATIVES_H

#include "base/float_mode.h"
#include "runtime/vm.h"

// The state of things before a callback, which may do nearly anything.
typedef struct {
  Task *task;
  uint32_t loan_count;
  uint16_t flags;
} Callback;

static inline Callback start_callback(mt_vm *vm, Task *task) {
  return (Callback){task, vm->host.loans.count, task ? task->flags : 0};
}

// The callback has cancelled, parked or frozen the task that made it.
Value mt_callback_give_way(mt_vm *vm, Callback callback, Value result);

// Gives the result of the running task's instruction: `result`, unless the task must give way.
ALWAYS_INLINE Value end_callback(mt_vm *vm, Callback callback, Value result) {
  vm->host.loans.count = callback.loan_count;
  float_mode_reset();
  const Task *task = callback.task;
  if (task && UNLIKELY(task->flags != callback.flags)) {
    return mt_callback_give_way(vm, callback, result);
  }
  return result;
}

typedef enum {
  WANTS_ANY = MT_TYPE_OBJECT + 1, // The kinds before this are `mt_type`s.
  WANTS_INT,
} Wanted;

typedef struct {
  uint8_t wanted;
  bool allows_nil;
  uint16_t shape; // for MT_TYPE_OBJECT
} Parameter;

struct Native {
  mt_native function;
  void *user;
  String *name;
  uint8_t parameter_count;
  bool takes_only_numbers;
  Parameter parameters[];
};

mt_type mt_host_type_of(Value value);

ALWAYS_INLINE Value run_native(mt_vm *vm, const Native *native, const mt_value *args,
                               Callback callback) {
  Value result = native->function(vm, args, native->user);
  if (UNLIKELY(!is_plain_data(result))) {
    result = mt_host_find_object(vm, result);
    if (mt_check(result) != MT_OK) result = FAILED;
  }
  return end_callback(vm, callback, result);
}

Value mt_native_call_lending(mt_vm *vm, Task *task);

// CALL_EXTERN. Numbers look the same to the host, so it can read them where they are.
ALWAYS_INLINE Value call_native(mt_vm *vm, Task *task, const Slot *slot, const Value *base) {
  const Value *args = base + slot->c;
  charge(&vm->budget, 1);
  if (UNLIKELY(!slot->native->takes_only_numbers)) return mt_native_call_lending(vm, task);
  for (uint32_t i = 0; i < slot->d; i++) {
    if (UNLIKELY(!is_number(args[i]))) return mt_native_call_lending(vm, task);
  }
  return run_native(vm, slot->native, args, start_callback(vm, task));
}

// Gives the ticket's number, or an interruption.
Value mt_native_park(mt_vm *vm, Task *task);
mt_result mt_native_wake(mt_vm *vm, mt_ticket number, Value result);

#endif
