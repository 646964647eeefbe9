// One VM: all the state there is.
#ifndef MT_RUNTIME_VM_H
#define MT_RUNTIME_VM_H

#include "runtime/budget.h"
#include "runtime/failure.h"
#include "runtime/scheduler.h"
#include "runtime/timers.h"

#include <stdatomic.h>

// Gives its result or an interruption. The count is within the built-in's limits.
typedef Value (*BuiltinFunction)(mt_vm *vm, const Value *args, int count);

enum { SHARED_WORD_COUNT = 16 };

struct mt_vm {
  Scheduler scheduler;
  Clock clock;
  Budget budget;
  Heap heap;
  Names names;
  const BuiltinFunction *builtins;
  uint64_t random[4];

  Program *program;
  Function *launcher;    // the bottom frame of a task that the host starts: a call, then FINISH
  Value characters[128]; // strings of one ASCII character, each made on first use
  Value words[SHARED_WORD_COUNT]; // the same for what `type` and `status` give

  Memory memory;
  size_t headroom; // kept back from the memory cap, for the collector and for messages
  mt_config config;
  Buffer message; // of the last failure
  Buffer scratch; // for text that an operation is putting together
  uint64_t failure_count;
  bool is_stepping;
  bool frame_is_open; // a stop has left it unfinished
  atomic_bool stop_requested;

  Timers timers;
};

// The config is in range. Gives NULL if there is no memory.
mt_vm *mt_vm_new(const mt_config *config, const BuiltinFunction *builtins);
void mt_vm_free(mt_vm *vm);

// Makes a task that calls this function, which takes no arguments. Gives NULL if there is no
// memory.
Task *mt_vm_launch(mt_vm *vm, Function *function);

// Moves the clock on, and makes ready the tasks that are then due.
void mt_vm_start_frame(mt_vm *vm, int64_t frames, int64_t ticks);

// Runs tasks until the frame is over, and gives true, or until a request to stop.
bool mt_vm_run(mt_vm *vm);

// Deals with an interruption of the running task. True if that task goes straight on.
bool mt_vm_recover(mt_vm *vm, Task *task, Value interruption);

void mt_vm_seed(mt_vm *vm, uint64_t seed);

#endif
