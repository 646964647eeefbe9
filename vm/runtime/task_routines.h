// The interpreter's routines that pause, start and end tasks, in the manner of routines.h.
#ifndef MT_RUNTIME_TASK_ROUTINES_H
#define MT_RUNTIME_TASK_ROUTINES_H

// clang-format off

#define REQUIRE_USUAL() REQUIRE(!task_is(task, TASK_UNUSUAL))

// The running task has been put with what it waits for, and will go on at this slot.
#define SWITCH_AWAY(slot) \
  task->pc = (slot);      \
  task->base = base;      \
  RUN_NEXT_TASK()

// Calls out of the loop, for an operation that usually ends the task's turn.
#define PAUSE(operation)                                    \
  SAVE();                                                   \
  outcome = (operation);                                    \
  fuel = vm->budget.fuel;                                   \
  if (is_same(outcome, SWITCH_TASK)) { RUN_NEXT_TASK(); }   \
  if (UNLIKELY(is_interruption(outcome))) goto interrupted; \
  LOAD()

// ---- Time

// A task that was woken keeps a place only if that leaves the array in order.
#define YIELD()                                                                   \
  if (UNLIKELY(task_is(task, TASK_UNUSUAL | TASK_WOKEN))) goto yield_out_of_turn; \
  KEEP_PLACE()
#define KEEP_PLACE()         \
  task->wait = WAIT_FRAMES;  \
  task->pc = ++pc;           \
  task->base = base;         \
  *scheduler->kept++ = task; \
  FIND_NEXT_TASK()
#define DO_YIELD YIELD(); GO_PAYING(task->pc, 1)

#define YIELD_OUT_OF_TURN()                                                   \
  REQUIRE_USUAL();                                                            \
  if (scheduler->kept < scheduler->cursor && follows_kept(scheduler, task)) { \
    task_clear(task, TASK_WOKEN);                                             \
    KEEP_PLACE();                                                             \
    GO_PAYING(task->pc, 1);                                                   \
  }                                                                           \
  SLEEP(frames, 1)

// For a pair. Tasks that follow each other are often at the same place. Then this falls through,
// and the next task's code need not wait for its `pc` to be read.
#define DO_YIELD_TO_TWIN                                    \
  YIELD();                                                  \
  if (UNLIKELY(task->pc != pc)) { GO_PAYING(task->pc, 1); } \
  if (UNLIKELY(--fuel < 0)) goto refuel;                    \
  pc--

#define DO_PUBLISH                                            \
  REQUIRE(task_handle(task) && !task_is(task, TASK_UNUSUAL)); \
  overwrite(heap, &task->kin->value, R(a));                   \
  DO_YIELD

#define SLEEP(unit, length)                                                          \
  REQUIRE(!task_is(task, TASK_UNUSUAL) && sleep_##unit##_quickly(vm, task, length)); \
  SWITCH_AWAY(pc + 1)
#define DO_SLEEP          SLEEP(seconds, NUMBER(R(a)))
#define DO_SLEEP_A        SLEEP(seconds, NUMBER(IN_MEMORY))
#define DO_SLEEP_FRAMES   SLEEP(frames, NUMBER(R(a)))
#define DO_SLEEP_FRAMES_A SLEEP(frames, NUMBER(IN_MEMORY))

// ---- Signals and queues

#define DO_WAIT                                                             \
  REQUIRE(untag(R(b), TAG_OTHER, &object) && !task_is(task, TASK_UNUSUAL)); \
  if (object->kind == OBJECT_SIGNAL) {                                      \
    REQUIRE(roster_has_room(((Signal *)object)->waiters));                  \
    roster_add_within(&((Signal *)object)->waiters, task);                  \
    block(task, WAIT_SIGNAL);                                               \
    SWITCH_AWAY(pc);                                                        \
  }                                                                         \
  REQUIRE(object->kind == OBJECT_QUEUE);                                    \
  if (object->count == 0) {                                                 \
    wait_in_queue(task, (Queue *)object);                                   \
    SWITCH_AWAY(pc);                                                        \
  }                                                                         \
  R(a) = take_from_queue(heap, task, (Queue *)object)

#define EMIT_ON(source, item)                                                  \
  REQUIRE(untag(source, TAG_OTHER, &object) && emit_within(vm, object, item)); \
  R(a) = NIL
#define DO_emit       EMIT_ON(R(c), R(d))
#define DO_emit_C     EMIT_ON(IN_MEMORY, R(d))
#define DO_emit_D     REQUIRE_SET(); EMIT_ON(R(c), IN_MEMORY)
#define DO_emit_nil   if (UNLIKELY(pc->d != 1)) goto unfused; EMIT_ON(R(c), NIL)

// ---- Starting and ending

#define SPAWN(parent)                           \
  REQUIRE(spawn_quickly(vm, parent, pc, base)); \
  pc += SPAWN_LENGTH - 1;                       \
  PAY(COST_OF_SPAWN)
#define DO_SPAWN                                                                          \
  REQUIRE_USUAL();                                                                        \
  if (UNLIKELY(!task_is(task, TASK_HAS_HANDLE))) {                                        \
    REQUIRE(pool_has(&heap->objects, sizeof(Handle)) && mt_task_make_handle(heap, task)); \
  }                                                                                       \
  SPAWN(task->kin)
#define DO_SPAWN_IN                                                         \
  REQUIRE(is_handle(R(d)) && handle_status(as_handle(R(d))) == MT_RUNNING); \
  SPAWN(as_handle(R(d)))

#define DO_FINISH REQUIRE(finish_quickly(vm, task, R(a))); RUN_NEXT_TASK()

#define DO_JOIN                                                            \
  if (!untag(R(b), TAG_OTHER, &object)) {                                  \
    RESULT_OF(mt_wait_join(vm, task, R(b)), 0);                            \
    GO_TO(pc + 1);                                                         \
  }                                                                        \
  REQUIRE(object->kind == OBJECT_HANDLE);                                  \
  if (handle_is_alive((Handle *)object)) {                                 \
    REQUIRE(((Handle *)object)->task->age > task->age && can_pause(task)); \
    start_joining(task, (Handle *)object);                                 \
    SWITCH_AWAY(pc);                                                       \
  }                                                                        \
  R(a) = ((Handle *)object)->value
#define DO_JOIN_CHILDREN PAUSE(mt_wait_children(vm, task))

#define DO_ENTER_DEFER enter_defer(task, &R(a))
#define DO_LEAVE_DEFER leave_defer(task, &R(a))
#define DO_RETURNING   PAUSE(mt_ending_return(vm, task, R(a))); PAY(0)
#define DO_UNWIND      PAUSE(mt_ending_go_on(vm, task)); DISPATCH()

// clang-format on

#endif
