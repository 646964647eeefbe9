// What a VM knows of its host: the values that it has lent, the natives and objects that it has
// been given, and the calls in progress between the two.
#ifndef MT_RUNTIME_HOST_H
#define MT_RUNTIME_HOST_H

#include "runtime/task.h"

typedef struct {
  Value value;
  uint32_t stamp;
} Loan;

// The host is running script code: a call, or the `defer` blocks of tasks that it has cancelled.
// Only tasks above `floor` on the urgent stack run meanwhile.
typedef struct Nest {
  Link floor;
  struct Nest *outer;
  Task *caller; // the task whose native this is within, or NULL
  Value result;
  bool has_seen_stop;
} Nest;

typedef struct {
  LIST(Loan) loans;
  uint32_t loan_stamp;
  Array *kept;                // a free place holds the index of the next one
  LIST(uint32_t) kept_stamps; // odd while the place is in use
  uint32_t first_free_kept;   // the array's length if there is none

  Nest *nest;
  int nest_depth;
  Task *spare_task; // for the next call

  Map *tickets; // by number
  uint64_t last_ticket;
  Array *objects;             // those that are not yet dead
  LIST(HostObject *) buckets; // those that are live, by struct and id; the count is a power of 2
  Link *notices;              // tickets and owned objects whose tasks have ended, by Watcher.link
} Host;

bool mt_host_init(mt_vm *vm);
void mt_host_free(mt_vm *vm);

// ---- Values, as the host holds them
//
// An object's pointer is replaced by an index and a stamp, so a value that has expired is noticed.

enum { LOAN_INDEX_BITS = 25, LOAN_STAMP_BITS = 22 };

static inline Value error_value(mt_result result) { return SIMPLE_VALUE(16 + (uint64_t)result); }

// Sets the VM's message, as `mt_fail` does, and gives an error value.
#define REFUSE(vm, result, ...) (mt_fail(vm, __VA_ARGS__), error_value(result))

mt_value mt_host_lend_object(mt_vm *vm, Value value);
Value mt_host_find_object(mt_vm *vm, mt_value held);

static inline bool is_plain_data(Value value) {
  return is_number(value) || value.bits >= TRUE_VALUE.bits;
}

// An interruption becomes an error value.
static inline mt_value lend(mt_vm *vm, Value value) {
  return LIKELY(is_plain_data(value)) ? value : mt_host_lend_object(vm, value);
}

// Gives the real value, or an error value.
static inline Value take_back(mt_vm *vm, mt_value held) {
  return LIKELY(is_plain_data(held)) ? held : mt_host_find_object(vm, held);
}

mt_value mt_host_keep(mt_vm *vm, Value value);
mt_result mt_host_drop(mt_vm *vm, mt_value kept);

// Tells the host of one thing that has ended with its task, or cancels one task bound to it.
// The urgent stack must be empty.
void mt_host_take_notice(mt_vm *vm);

// ---- Being called

// These give an error value if they fail. The arguments are real values.
Value mt_nest_call(mt_vm *vm, Value callee, const Value *args, uint32_t count);
Value mt_nest_cancel(mt_vm *vm, Handle *handle);
void mt_nest_release(mt_vm *vm, HostObject *object);

// Gives the new task's handle, or an interruption.
Value mt_host_spawn(mt_vm *vm, Value callee, const Value *args, uint32_t count, Handle *parent);

#endif
