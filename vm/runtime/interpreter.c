// The dispatch loop. Each routine does the common case of its instruction, and otherwise goes to
// `general` having changed nothing. Switching to the next task is one of the common cases.
#include "runtime/chain.h"
#include "runtime/collector.h"
#include "runtime/ending.h"
#include "runtime/text.h"
#include "runtime/vm.h"
#include "runtime/waiting.h"

#if defined(__GNUC__) && !defined(MT_SWITCH_DISPATCH)
#define CASE(name) run_##name
#define DISPATCH_TO(routine) goto *routines[routine]
#define ROUTINES_START
#define ROUTINES_END
#else
#define CASE(name) case RUN_##name
#define DISPATCH_TO(chosen) \
  do {                      \
    routine = (chosen);     \
    goto dispatch;          \
  } while (0)
#define ROUTINES_START \
  unsigned routine;    \
  dispatch:            \
  switch (routine) {
#define ROUTINES_END }
#endif

#define R(operand) base[pc->operand]
#define IN_MEMORY (*pc->value)

// The statement macros below all end in a jump, and each is the last statement of its block.
#define GO_TO(slot) \
  pc = (slot);      \
  DISPATCH_TO(pc->routine)
#define NEXT() GO_TO(pc + 1)

// Goes somewhere at a cost to the budget.
#define GO_PAYING(slot, cost)                      \
  pc = (slot);                                     \
  if (UNLIKELY((fuel -= (cost)) < 0)) goto refuel; \
  DISPATCH_TO(pc->routine)
#define JUMP_FROM(slot)             \
  fuel -= (slot)->jump < 0 ? 1 : 0; \
  GO_PAYING(jump_target(slot), 0)

#define REQUIRE(condition) \
  if (UNLIKELY(!(condition))) goto general

// A global may be unset. Where no other check would notice that, this one does.
#define REQUIRE_SET() REQUIRE(!is_unset(IN_MEMORY))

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

#define RESULT_OF(operation) \
  ATTEMPT(operation);        \
  R(a) = outcome;            \
  NEXT()

#define TAKE_NEXT_TASK()                                                                 \
  task = *scheduler->cursor;                                                             \
  if (UNLIKELY(task->pass != heap->color || task->age >= scheduler->unrivalled_below)) { \
    vm->budget.fuel = fuel;                                                              \
    goto choose_task;                                                                    \
  }                                                                                      \
  prefetch_task(scheduler->cursor++[READY_LOOKAHEAD]);                                   \
  base = task->base;                                                                     \
  GO_PAYING(task->pc, 1)

// ---- The routines that come in families

#define ARITHMETIC(op, left, right)                  \
  {                                                  \
    double result = calculate(OP_##op, left, right); \
    REQUIRE(result == result);                       \
    R(a) = real_value(result);                       \
    NEXT();                                          \
  }
#define ARITHMETIC_ROUTINES(op)                 \
  CASE(op)                                      \
      : ARITHMETIC(op, R(b), R(c)) CASE(op##_B) \
      : ARITHMETIC(op, IN_MEMORY, R(c)) CASE(op##_C) : ARITHMETIC(op, R(b), IN_MEMORY)

#define BRANCH(condition) \
  if (condition) {        \
    JUMP_FROM(pc);        \
  }                       \
  NEXT()

#define ORDER(op, left, right)                              \
  REQUIRE(!isunordered(as_number(left), as_number(right))); \
  BRANCH(order_jumps(OP_##op, as_number(left), as_number(right)));
#define ORDER_ROUTINES(op)                 \
  CASE(op)                                 \
      : ORDER(op, R(a), R(b)) CASE(op##_A) \
      : ORDER(op, IN_MEMORY, R(b)) CASE(op##_B) : ORDER(op, R(a), IN_MEMORY)

// `right` is the operand that may be a constant, whose kind is then the same each time.
#define EQUALITY(wanted, left, right)                              \
  REQUIRE(!is_string(right) || !string_is_long(as_string(right))); \
  BRANCH(values_equal(right, left) == (wanted));
#define EQUALITY_ROUTINES(op, wanted)                                   \
  CASE(op) : EQUALITY(wanted, R(a), R(b)) CASE(op##_A) : REQUIRE_SET(); \
  EQUALITY(wanted, R(b), IN_MEMORY)                                     \
  CASE(op##_B) : REQUIRE_SET();                                         \
  EQUALITY(wanted, R(a), IN_MEMORY)

#define GET_INDEX(container, key)                        \
  if (LIKELY(find_array_item(container, key, &place))) { \
    R(a) = *place;                                       \
    NEXT();                                              \
  }                                                      \
  REQUIRE(is_map(container) && !is_unset(key));          \
  RESULT_OF(mt_get_index(vm, container, key))

#define SET_INDEX(container, key, item)                  \
  if (LIKELY(find_array_item(container, key, &place))) { \
    overwrite(heap, place, item);                        \
    NEXT();                                              \
  }                                                      \
  REQUIRE(is_map(container) && !is_unset(key));          \
  ATTEMPT(mt_set_index(vm, container, key, item));       \
  NEXT()

#define SET_FIELD(value)                        \
  REQUIRE(find_cached_field(R(a), pc, &field)); \
  if (LIKELY(field.kind == FIELD_VALUE)) {      \
    overwrite(heap, field.address, value);      \
    NEXT();                                     \
  }                                             \
  REQUIRE(is_number(value));                    \
  set_field_number(field, as_number(value));    \
  NEXT()

#define MAKE(size, fill)                           \
  {                                                \
    REQUIRE((size) <= LARGEST_BLOCK);              \
    void *block = pool_take(&heap->objects, size); \
    REQUIRE(block);                                \
    R(a) = (fill);                                 \
    NEXT();                                        \
  }

#define CALL(called)                                      \
  {                                                       \
    Function *function = (called);                        \
    REQUIRE(can_enter(task, function, &R(a) + 1, pc->b)); \
    base = &R(a) + 1;                                     \
    enter_function(function, base, pc->b, pc + 1);        \
    GO_PAYING(function->slots, 1);                        \
  }

#define RETURN(value)                       \
  {                                         \
    Slot *return_to = as_address(base[-1]); \
    base[-1] = (value);                     \
    base -= return_to[-1].a + 1;            \
    GO_TO(return_to);                       \
  }

#define BUILTIN2(first, second) RESULT_OF(vm->builtins[pc->b](vm, (Value[]){first, second}, 2))

#define CHAIN(start, step1, with1, step2, with2, end)                                            \
  CHAIN_ROUTINE(start, step1, with1, step2, with2, end) {                                        \
    Chain chain = {.next = pc, .base = base};                                                    \
    if (!run_chain(&chain, FROM_##start, STEP_##step1, WITH_##with1, STEP_##step2, WITH_##with2, \
                   TO_##end)) {                                                                  \
      goto unfused;                                                                              \
    }                                                                                            \
    if (TO_##end == TO_JUMP && chain_test(STEP_##step2, chain.number, chain.operand)) {          \
      JUMP_FROM(chain.next - 1);                                                                 \
    }                                                                                            \
    GO_TO(chain.next);                                                                           \
  }

// What lies beyond the end of the ready array is never followed, only prefetched.
ALWAYS_INLINE void prefetch_task(const Task *task) {
  PREFETCH((void *)((uintptr_t)task + offsetof(Task, due)));
  PREFETCH((void *)((uintptr_t)task + offsetof(Task, due) + 64));
}

// NOLINTNEXTLINE(readability-function-size): only within one function can a routine jump to the
// next.
bool mt_vm_run(mt_vm *vm, Task *task) {
#if defined(__GNUC__) && !defined(MT_SWITCH_DISPATCH)
#define ROUTINE(name) &&run_##name,
  static const void *const routines[ROUTINE_COUNT] = {ALL_ROUTINES};
#undef ROUTINE
#endif
  Scheduler *const scheduler = &vm->scheduler;
  Heap *const heap = &vm->heap;
  Slot *pc = NULL;
  Value *base = NULL;
  int64_t fuel = 0;
  Value outcome;
  Value *place = NULL;
  Field field = {0};
  double turn = 0;

  if (task) {
    LOAD();
    GO_PAYING(pc, 1);
  }

choose_task:
  task = mt_scheduler_next(vm);
  if (!task) return true;
  LOAD();
  GO_PAYING(pc, 1);

refuel:
  SAVE();
  outcome = mt_vm_refuel(vm);
  if (is_same(outcome, FAILED)) goto interrupted;
  if (is_same(outcome, SWITCH_TASK)) return false;
  LOAD();
  GO_TO(pc);

unfused:
  DISPATCH_TO(pc->plain);

general:
  ATTEMPT(mt_execute(vm, task));
  LOAD();
  GO_PAYING(pc, 0);

interrupted:
  if (UNLIKELY(!is_same(outcome, SWITCH_TASK)) && mt_vm_recover(vm, task, outcome)) {
    LOAD();
    GO_PAYING(pc, 0);
  }
  fuel = vm->budget.fuel;
  TAKE_NEXT_TASK();

  // clang-format off
  ROUTINES_START
  CASE(MOVE): R(a) = R(b); NEXT();
  CASE(MOVE_B): REQUIRE_SET(); R(a) = IN_MEMORY; NEXT();
  CASE(SET_GLOBAL): IN_MEMORY = R(b); NEXT();

  ARITHMETIC_ROUTINES(ADD)
  ARITHMETIC_ROUTINES(SUBTRACT)
  ARITHMETIC_ROUTINES(MULTIPLY)
  ARITHMETIC_ROUTINES(DIVIDE)
  ARITHMETIC_ROUTINES(REMAINDER)
  ARITHMETIC_ROUTINES(BIT_AND)
  ARITHMETIC_ROUTINES(BIT_OR)
  ARITHMETIC_ROUTINES(BIT_XOR)
  ARITHMETIC_ROUTINES(SHIFT_LEFT)
  ARITHMETIC_ROUTINES(SHIFT_RIGHT)
  CASE(NEGATE): ARITHMETIC(NEGATE, R(b), R(b))
  CASE(BIT_NOT): ARITHMETIC(BIT_NOT, R(b), R(b))
  CASE(NOT): R(a) = bool_value(!is_truthy(R(b))); NEXT();

#define ROUTINE(name) CASE(name):
  CHAINS(CHAIN)
#undef ROUTINE

  CASE(JUMP): JUMP_FROM(pc);
  CASE(IF): BRANCH(is_truthy(R(a)));
  CASE(UNLESS): BRANCH(!is_truthy(R(a)));
  CASE(IF_GIVEN): BRANCH(!is_unset(R(a)));
  EQUALITY_ROUTINES(IF_EQUAL, true)
  EQUALITY_ROUTINES(UNLESS_EQUAL, false)
  ORDER_ROUTINES(IF_LESS)
  ORDER_ROUTINES(UNLESS_LESS)
  ORDER_ROUTINES(IF_AT_MOST)
  ORDER_ROUTINES(UNLESS_AT_MOST)

  CASE(REPEAT_START):
    REQUIRE(is_number(R(b)));
    R(a) = turns_in(as_number(R(b)));
    JUMP_FROM(pc);
  CASE(REPEAT_NEXT):
    if (UNLIKELY(R(a).bits - 1 >= MOST_TURNS)) { NEXT(); }
    R(a).bits--;
    GO_PAYING(jump_target(pc), 1);
  CASE(COUNT_START):
    REQUIRE(is_number(R(b)));
    (&R(a))[1] = turns_in(as_number(R(b)));
    R(a).bits = 0;
    JUMP_FROM(pc);
  CASE(COUNT_NEXT):
    if (!next_turn(&R(b), (&R(b))[1].bits, &turn)) goto loop_is_over;
    R(a) = real_value(turn);
    GO_PAYING(jump_target(pc), 1);
  CASE(RANGE_START):
    REQUIRE(start_range(&R(a), &R(b)));
    JUMP_FROM(pc);
  CASE(RANGE_NEXT):
    place = &R(b);
    if (!next_turn(place, place[1].bits, &turn)) goto loop_is_over;
    R(a) = number_value(as_number(place[2]) + turn * as_number(place[3]));
    GO_PAYING(jump_target(pc), 1);
  CASE(EACH_START):
    (&R(a))[1] = R(b);
    R(a).bits = 0;
    JUMP_FROM(pc);
  CASE(EACH_NEXT):
    place = &R(b);
    REQUIRE(is_array(place[1]));
    if (!next_turn(place, as_object(place[1])->count, &turn)) goto loop_is_over;
    R(a) = as_array(place[1])->items[place[0].bits - 1];
    GO_PAYING(jump_target(pc), 1);
  CASE(PAIR_NEXT):
    place = &R(c);
    REQUIRE(is_array(place[1]) && next_turn(place, as_object(place[1])->count, &turn));
    R(b) = as_array(place[1])->items[place[0].bits - 1];
    R(a) = real_value(turn);
    GO_PAYING(jump_target(pc), 1);
  loop_is_over:
    R(a) = NIL;
    NEXT();

  CASE(GET_INDEX): GET_INDEX(R(b), R(c));
  CASE(GET_INDEX_B): GET_INDEX(IN_MEMORY, R(c));
  CASE(GET_INDEX_C): GET_INDEX(R(b), IN_MEMORY);
  CASE(SET_INDEX): SET_INDEX(R(a), R(b), R(c));
  CASE(SET_INDEX_A): SET_INDEX(IN_MEMORY, R(b), R(c));
  CASE(SET_INDEX_B): SET_INDEX(R(a), IN_MEMORY, R(c));
  CASE(SET_INDEX_C): REQUIRE_SET(); SET_INDEX(R(a), R(b), IN_MEMORY);
  CASE(GET_FIELD):
    REQUIRE(find_cached_field(R(b), pc, &field));
    R(a) = LIKELY(field.kind == FIELD_VALUE) ? *(Value *)field.address : number_value(field_number(field));
    NEXT();
  CASE(SET_FIELD): SET_FIELD(R(b));
  CASE(SET_FIELD_B): REQUIRE_SET(); SET_FIELD(IN_MEMORY);

  CASE(NEW): MAKE(instance_size(pc->d), fill_instance(heap, block, pc, base))
  CASE(CLOSURE): MAKE(closure_size(pc->d), fill_closure(heap, block, pc, base))
  CASE(CELL): MAKE(sizeof(Cell), fill_cell(heap, block, R(b)))
  CASE(CELL_B): REQUIRE_SET(); MAKE(sizeof(Cell), fill_cell(heap, block, IN_MEMORY))
  CASE(GET_CAPTURE): R(a) = as_closure(R(b))->captures[pc->c]; NEXT();
  CASE(GET_CELL): REQUIRE(is_cell(R(b))); R(a) = as_cell(R(b))->value; NEXT();
  CASE(SET_CELL): REQUIRE(is_cell(R(a))); overwrite(heap, &as_cell(R(a))->value, R(b)); NEXT();

  CASE(METHOD): RESULT_OF(mt_get_method(vm, R(b), pc->c, &R(a)));
  CASE(CALL_METHOD): REQUIRE(is_closure(R(a)) && !is_unset((&R(a))[1])); CALL(as_closure(R(a))->function)
  CASE(CALL): REQUIRE(is_closure(R(a))); CALL(as_closure(R(a))->function)
  CASE(CALL_GLOBAL): CALL(slot_global(pc)->function)
  CASE(CALL_FUNCTION): CALL(pc->function)
  CASE(RETURN): RETURN(R(a))
  CASE(RETURN_A): REQUIRE_SET(); RETURN(IN_MEMORY)
  CASE(CALL_EXTERN): RESULT_OF(mt_native_call(vm, task));
  CASE(BUILTIN): RESULT_OF(vm->builtins[pc->b](vm, &R(c), pc->d));
  CASE(BUILTIN2): BUILTIN2(R(c), R(d));
  CASE(BUILTIN2_C): REQUIRE_SET(); BUILTIN2(IN_MEMORY, R(d));
  CASE(BUILTIN2_D): REQUIRE_SET(); BUILTIN2(R(c), IN_MEMORY);

  CASE(YIELD):
    REQUIRE(task->pass);
    task->pc = pc + 1;
    task->base = base;
    task->wait = WAIT_FRAMES;
    task->due = vm->clock.frame + 1;
    *scheduler->kept++ = task;
    TAKE_NEXT_TASK();
  CASE(SPAWN):
  CASE(SPAWN_IN):
    ATTEMPT(mt_spawn_child(vm, task));
    R(a) = outcome;
    GO_TO(pc + SPAWN_LENGTH);
  CASE(FINISH): ATTEMPT(mt_ending_finish(vm, task, R(a))); NEXT();
  CASE(RETURN_TO_HOST):
    vm->host.nest->result = R(a);
    REQUIRE(!task_is(task, TASK_HAS_HANDLE | TASK_SPILLED | TASK_ENDED) && !vm->host.spare_task);
    task_set(task, TASK_RELEASED);
    vm->host.spare_task = task;
    vm->budget.fuel = fuel;
    scheduler->running = NULL;
    return true;
  CASE(SLEEP): ATTEMPT(mt_wait_seconds(vm, task, R(a))); NEXT();
  CASE(SLEEP_A): REQUIRE_SET(); ATTEMPT(mt_wait_seconds(vm, task, IN_MEMORY)); NEXT();
  CASE(SLEEP_FRAMES): ATTEMPT(mt_wait_frames(vm, task, R(a))); NEXT();
  CASE(SLEEP_FRAMES_A): REQUIRE_SET(); ATTEMPT(mt_wait_frames(vm, task, IN_MEMORY)); NEXT();
  CASE(JOIN): RESULT_OF(mt_wait_join(vm, task, R(b)));
  CASE(WAIT): RESULT_OF(mt_wait_event(vm, task, R(b)));

  CASE(ARRAY): CASE(APPEND): CASE(MAP): CASE(FORMAT): CASE(APPLY):
  CASE(PUBLISH): CASE(JOIN_CHILDREN): CASE(ENTER_DEFER): CASE(LEAVE_DEFER): CASE(RETURNING):
  CASE(UNWIND):
    goto general;
  ROUTINES_END
  // clang-format on
  return true;
}
