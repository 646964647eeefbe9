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
  Task *caller; // the task whose native this is within, or null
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
  Value early_result;         // of a task that was woken before its native returned
  bool is_reporting;          // the running task is in the error callback, not in a native
  Array *objects;             // those that are not yet dead
  LIST(HostObject *) buckets; // those that are live, by struct and id; the count is a power of 2
  Link *notices;              // tickets and owned objects whose tasks have ended, by Watcher.link
} Host;

bool mt_host_init(mt_vm *vm);
void mt_host_free(mt_vm *vm, Host *host);

// ---- Values, as the host holds them
//
// An object's pointer is replaced by an index and a stamp, so a value that has expired is noticed.

enum { LOAN_INDEX_BITS = 25, LOAN_STAMP_BITS = 22 };

#define KEPT_BIT (UINT64_C(1) << (LOAN_INDEX_BITS + LOAN_STAMP_BITS))

enum { MOST_LOANS = 1 << LOAN_INDEX_BITS, STAMP_MASK = (1 << LOAN_STAMP_BITS) - 1 };

static inline mt_value held_value(uint64_t kept_bit, uint32_t stamp, uint32_t index) {
  return (mt_value){tagged_value(TAG_OTHER, nullptr).bits | kept_bit |
                    (uint64_t)stamp << LOAN_INDEX_BITS | index};
}

static inline uint32_t held_index(mt_value held) { return held.bits & (MOST_LOANS - 1); }

static inline bool is_kept(const Host *host, mt_value held) {
  uint32_t index = held_index(held);
  return index < host->kept_stamps.count && host->kept_stamps.items[index] % 2 == 1 &&
         is_same(held, held_value(KEPT_BIT, host->kept_stamps.items[index], index));
}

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

#endif
