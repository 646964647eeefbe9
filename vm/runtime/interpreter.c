// The dispatch loop: how control passes between routines, calls and tasks. The routines themselves
// are in routines.h, task_routines.h and chain.h.
#include "base/elementary.h"
#include "runtime/array.h"
#include "runtime/chain.h"
#include "runtime/collector.h"
#include "runtime/ending.h"
#include "runtime/map.h"
#include "runtime/natives.h"
#include "runtime/routines.h"
#include "runtime/show.h"
#include "runtime/spawning.h"
#include "runtime/task_routines.h"
#include "runtime/text.h"
#include "runtime/waiting.h"

#ifdef THREADED_DISPATCH
#define CASE(name) run_##name
#define DISPATCH() goto * pc->routine
#define DISPATCH_PLAIN() goto *routines[pc->plain]
#else
#define CASE(name) case RUN_##name
#define DISPATCH() goto dispatch
#define DISPATCH_PLAIN() \
  routine = pc->plain;   \
  goto dispatch_routine
#endif

// Macros of several statements are only ever used within braces.
#define GO_TO(slot) \
  pc = (slot);      \
  DISPATCH()

// Goes somewhere at a cost to the budget.
#define GO_PAYING(slot, cost)          \
  fuel -= (cost);                      \
  pc = (slot);                         \
  if (UNLIKELY(fuel < 0)) goto refuel; \
  DISPATCH()

#define JUMP_FROM(slot) GO_PAYING(jump_target(slot), (slot)->jump_cost)

// The interpreter's locals are the truth; these two hand them to the rest of the runtime and back.
#define SAVE() (task->pc = pc, task->base = base, vm->budget.fuel = fuel, scheduler->running = task)
#define LOAD() (pc = task->pc, base = task->base, fuel = vm->budget.fuel)

// Calls out of the loop, leaving what that gives in `outcome`.
#define ATTEMPT(operation)                                  \
  SAVE();                                                   \
  if (UNLIKELY(heap->debt > 0)) mt_collector_step(vm);      \
  outcome = (operation);                                    \
  if (UNLIKELY(is_interruption(outcome))) goto interrupted; \
  fuel = vm->budget.fuel

// The scheduler's fast path.
#define FIND_NEXT_TASK()                                                                         \
  task = *scheduler->cursor;                                                                     \
  if (UNLIKELY(task->age >= scheduler->unrivalled_below || (uint8_t)task->flags != heap->color)) \
    goto choose_task;                                                                            \
  prefetch_ready(scheduler->cursor++);                                                           \
  base = task->base

#define RUN_NEXT_TASK() \
  FIND_NEXT_TASK();     \
  GO_PAYING(task->pc, 1)

#define PLAIN_ROUTINE(name) \
  CASE(name) : {            \
    DO_##name;              \
    GO_TO(pc + 1);          \
  }

#define PAIR_BODY(first, second)  \
  CASE(first##_THEN_##second) : { \
    DO_##first;                   \
    pc++;                         \
    DO_##second;                  \
    GO_TO(pc + 1);                \
  }

#define DO_CHAIN(start, step1, with1, step2, with2, end)                                 \
  {                                                                                      \
    chain.first = chain.next = pc;                                                       \
    if (!run_chain(&chain, base, FROM_##start, STEP_##step1, WITH_##with1, STEP_##step2, \
                   WITH_##with2, TO_##end)) {                                            \
      goto unfused;                                                                      \
    }                                                                                    \
    if (TO_##end == TO_JUMP && chain_test(STEP_##step2, chain.number, chain.operand)) {  \
      JUMP_FROM(chain.next - 1);                                                         \
    }                                                                                    \
    GO_TO(chain.next);                                                                   \
  }
#define CHAIN_BODY(...) CHAIN_ROUTINE(__VA_ARGS__) DO_CHAIN(__VA_ARGS__)
#define COPY_BODY(...) COPY_ROUTINE(__VA_ARGS__) DO_CHAIN(__VA_ARGS__)

// NOLINTNEXTLINE(readability-function-size): routines can jump to each other only in one function.
bool mt_vm_run(mt_vm *vm, Task *task) {
#ifdef THREADED_DISPATCH
#define ROUTINE(name) &&run_##name,
  static const RoutineAddress routines[ROUTINE_COUNT] = {ALL_ROUTINES};
#undef ROUTINE
  // Only this function can name its labels, so a new VM calls it once to ask for them.
  if (UNLIKELY(!vm->routines)) {
    vm->routines = routines;
    return true;
  }
#else
  unsigned routine;
#endif
  Scheduler *const scheduler = &vm->scheduler;
  Heap *const heap = &vm->heap;
  Slot *pc = nullptr;
  Value *base = nullptr;
  int64_t fuel = vm->budget.fuel;

  // These hold nothing from one routine to the next.
  Value outcome, *place, pair[2];
  Object *object;
  Function *function;
  Field field;
  Chain chain;
  double number;

#ifndef THREADED_DISPATCH
  // WebAssembly has only loops with one way in, so the start goes through the switch too.
  static const volatile unsigned no_routine = ROUTINE_COUNT;
  routine = no_routine;
  goto dispatch_routine;
start:
#endif
  if (task) goto resume;

choose_task:
  vm->budget.fuel = fuel;
  task = mt_scheduler_next(vm);
  if (!task) return true;
  fuel = vm->budget.fuel;
resume:
  base = task->base;
  GO_PAYING(task->pc, 1);

refuel:
  SAVE();
  outcome = mt_vm_refuel(vm);
  if (is_same(outcome, FAILED)) goto interrupted;
  if (is_same(outcome, SWITCH_TASK)) return false;
  LOAD();
  DISPATCH();

// The less common cases of some routines, which all their pairs share.
unknown_method:
  REQUIRE(find_method(vm, R(b), pc, &R(a)));
  GO_TO(pc + 1);

next_in_map:
  REQUIRE(is_map(place[1]));
  BRANCH(mt_next_in_map(pc, base, place))
  GO_TO(pc + 1);

yield_out_of_turn:
  YIELD_OUT_OF_TURN();

// What METHOD found was a function in a field, which takes no `self`.
call_field:
  REQUIRE(pc->b > 0);
  CALL_VALUE(1);

cache_missed:
  REQUIRE(cache_own_fields(vm, pc->plain == RUN_GET_FIELD ? R(b) : R(a), pc));
  DISPATCH();

unfused:
  DISPATCH_PLAIN();

general:
  ATTEMPT(mt_execute(vm, task));
  LOAD();
  GO_PAYING(pc, 0);

interrupted:
  if (!is_same(outcome, SWITCH_TASK) && mt_vm_recover(vm, task, outcome)) {
    LOAD();
    GO_PAYING(pc, 0);
  }
  fuel = vm->budget.fuel;
  RUN_NEXT_TASK();

#ifndef THREADED_DISPATCH
dispatch:
  routine = pc->routine;
dispatch_routine:
  switch (routine)
#endif
  {
#ifndef THREADED_DISPATCH
  default: goto start;
#endif
#define ROUTINE PLAIN_ROUTINE
    SINGLE_ROUTINES // NOLINT(bugprone-branch-clone): several only go to `general`.
#undef ROUTINE
    PAIRS(PAIR_BODY)
#define ROUTINE(name) CASE(name) :
        CHAINS(CHAIN_BODY) UPDATES(COPY_BODY)
#undef ROUTINE
  }
  return true;
}
