// One VM: all the state there is.
#ifndef MT_RUNTIME_VM_H
#define MT_RUNTIME_VM_H

#include "runtime/budget.h"
#include "runtime/failure.h"
#include "runtime/host.h"
#include "runtime/scheduler.h"
#include "runtime/timers.h"
#include "runtime/trace.h"

#include <stdatomic.h>

// Gives its result or an interruption. The count is within the built-in's limits.
typedef Value (*BuiltinFunction)(mt_vm *vm, const Value *args, int count);

enum { SHARED_WORD_COUNT = 16 };

// The launcher is the bottom frame of a task that the host starts: a call and its end, twice.
enum { LAUNCHER_FINISH = 1, LAUNCHER_RETURN_TO_HOST = 3 };
enum { LAUNCHER_LENGTH = LAUNCHER_RETURN_TO_HOST + 1 };

struct mt_vm {
  Heap heap; // first, so that the interpreter needs no second pointer
  Scheduler scheduler;
  Clock clock;
  Readings readings;
  Budget budget;
  Names names;
  Host host;
  Trace trace;
  const BuiltinFunction *builtins;
  const RoutineAddress *routines;
  uint64_t random[4];

  Program *program;
  Handle *main_task;
  Array *args; // nil in place of any that is not UTF-8
  Function *launcher;
  Value characters[128];          // strings of one ASCII character, each made on first use
  Value words[SHARED_WORD_COUNT]; // the same for what `type` and `status` give

  Memory memory;
  size_t headroom; // kept back from the memory cap, for the collector and for messages
  mt_config config;
  Buffer message; // of the last failure
  Buffer scratch; // for text that an operation is putting together
  uint64_t failure_count;
  bool is_stepping;
  bool frame_is_open; // while stepping, and after a stop
  int host_builtin;   // the built-in that the host is calling, plus one; or 0
  atomic_bool stop_requested;
  atomic_uint sample_requests;
  Task *visited_task; // by `mt_each_task`
  Frame visited_call; // by `mt_each_call`; its `pc` is null if none is

  Timers timers;
};

static inline RoutineAddress routine_address([[maybe_unused]] const mt_vm *vm, unsigned routine) {
#ifdef THREADED_DISPATCH
  return vm->routines[routine];
#else
  return (RoutineAddress)routine;
#endif
}

static inline const StructType *struct_of(const mt_vm *vm, Value instance) {
  return &vm->names.structs.items[shape_of(instance)];
}

// For a callback that may only look. Gives what to set `nest_depth` back to.
static inline int forbid_scripts(mt_vm *vm) {
  int depth = vm->host.nest_depth;
  vm->host.nest_depth = MT_MAX_NESTING + 1;
  return depth;
}

static inline bool scripts_are_forbidden(const mt_vm *vm) {
  return vm->host.nest_depth > MT_MAX_NESTING;
}

// Whether every switch between tasks must go through `mt_scheduler_next`.
static inline bool needs_every_turn(const mt_vm *vm) {
  return is_overdrawn(&vm->budget) || vm->trace.tell;
}

// The host is to hear of this watcher's subject once the urgent stack is empty.
static inline void post_notice(mt_vm *vm, Watcher *watcher) {
  if (watcher->link.back) link_remove(&watcher->link);
  link_push(&vm->host.notices, &watcher->link);
  vm->scheduler.unrivalled_below = 0;
}

// The config is in range. Gives null if there is no memory.
mt_vm *mt_vm_new(const mt_config *config, const BuiltinFunction *builtins);
void mt_vm_free(mt_vm *vm);

// Moves the clock on, and makes ready the tasks that are then due.
void mt_vm_start_frame(mt_vm *vm, int64_t frames, int64_t ticks);

// Runs tasks, starting with this one if it is not null, until the frame or the host's call is over.
// Gives false if a request to stop has cut the frame short. It leaves no task running.
bool mt_vm_run(mt_vm *vm, Task *task);

// The running task is out of fuel. Gives nil, FAILED, or SWITCH_TASK if the frame is to stop.
Value mt_vm_refuel(mt_vm *vm);

// Deals with an interruption of the running task. True if that task goes straight on.
bool mt_vm_recover(mt_vm *vm, Task *task, Value interruption);

void mt_vm_seed(mt_vm *vm, uint64_t seed);

#endif
