// What each routine of the interpreter does: the common case of its instruction. For any other it
// goes to `general`, having changed nothing. A routine that falls through goes on to the next slot.
//
// These are macros over the interpreter's locals, so that it can also join them in pairs.
#ifndef MT_RUNTIME_ROUTINES_H
#define MT_RUNTIME_ROUTINES_H

#define R(operand) base[pc->operand]
#define IN_MEMORY (*pc->value)
#define NUMBER(operand) number_at(&(operand))

#define REQUIRE(condition) \
  if (UNLIKELY(!(condition))) goto general

// A global may be unset. Where no other check would notice that, this one does.
#define REQUIRE_SET() REQUIRE(!is_unset(IN_MEMORY))

// Ends a routine that may have been charged for. No other instruction runs on an empty tank, so
// where a task fails never depends on which of them happen to go to `general`.
#define PAY(cost)           \
  fuel -= (cost);           \
  if (UNLIKELY(fuel < 0)) { \
    GO_PAYING(pc + 1, 0);   \
  }

#define RESULT_OF(operation, cost) \
  ATTEMPT(operation);              \
  R(a) = outcome;                  \
  PAY(cost)

// clang-format off

// ---- Moves and arithmetic

#define DO_MOVE       R(a) = R(b)
#define DO_MOVE_B     REQUIRE_SET(); R(a) = IN_MEMORY
#define DO_SET_GLOBAL IN_MEMORY = R(b)
#define DO_NOT        R(a) = bool_value(!is_truthy(R(b)))

#define CALCULATE(op, left, right)                          \
  number = calculate(OP_##op, NUMBER(left), NUMBER(right)); \
  REQUIRE(number == number);                                \
  R(a) = real_value(number)

#define DO_ADD           CALCULATE(ADD, R(b), R(c))
#define DO_ADD_B         CALCULATE(ADD, IN_MEMORY, R(c))
#define DO_ADD_C         CALCULATE(ADD, R(b), IN_MEMORY)
#define DO_SUBTRACT      CALCULATE(SUBTRACT, R(b), R(c))
#define DO_SUBTRACT_B    CALCULATE(SUBTRACT, IN_MEMORY, R(c))
#define DO_SUBTRACT_C    CALCULATE(SUBTRACT, R(b), IN_MEMORY)
#define DO_MULTIPLY      CALCULATE(MULTIPLY, R(b), R(c))
#define DO_MULTIPLY_B    CALCULATE(MULTIPLY, IN_MEMORY, R(c))
#define DO_MULTIPLY_C    CALCULATE(MULTIPLY, R(b), IN_MEMORY)
#define DO_DIVIDE        CALCULATE(DIVIDE, R(b), R(c))
#define DO_DIVIDE_B      CALCULATE(DIVIDE, IN_MEMORY, R(c))
#define DO_DIVIDE_C      CALCULATE(DIVIDE, R(b), IN_MEMORY)
#define DO_REMAINDER     CALCULATE(REMAINDER, R(b), R(c))
#define DO_REMAINDER_B   CALCULATE(REMAINDER, IN_MEMORY, R(c))
#define DO_REMAINDER_C   CALCULATE(REMAINDER, R(b), IN_MEMORY)
#define DO_BIT_AND       CALCULATE(BIT_AND, R(b), R(c))
#define DO_BIT_AND_B     CALCULATE(BIT_AND, IN_MEMORY, R(c))
#define DO_BIT_AND_C     CALCULATE(BIT_AND, R(b), IN_MEMORY)
#define DO_BIT_OR        CALCULATE(BIT_OR, R(b), R(c))
#define DO_BIT_OR_B      CALCULATE(BIT_OR, IN_MEMORY, R(c))
#define DO_BIT_OR_C      CALCULATE(BIT_OR, R(b), IN_MEMORY)
#define DO_BIT_XOR       CALCULATE(BIT_XOR, R(b), R(c))
#define DO_BIT_XOR_B     CALCULATE(BIT_XOR, IN_MEMORY, R(c))
#define DO_BIT_XOR_C     CALCULATE(BIT_XOR, R(b), IN_MEMORY)
#define DO_SHIFT_LEFT    CALCULATE(SHIFT_LEFT, R(b), R(c))
#define DO_SHIFT_LEFT_B  CALCULATE(SHIFT_LEFT, IN_MEMORY, R(c))
#define DO_SHIFT_LEFT_C  CALCULATE(SHIFT_LEFT, R(b), IN_MEMORY)
#define DO_SHIFT_RIGHT   CALCULATE(SHIFT_RIGHT, R(b), R(c))
#define DO_SHIFT_RIGHT_B CALCULATE(SHIFT_RIGHT, IN_MEMORY, R(c))
#define DO_SHIFT_RIGHT_C CALCULATE(SHIFT_RIGHT, R(b), IN_MEMORY)
#define DO_NEGATE        CALCULATE(NEGATE, R(b), R(b))
#define DO_BIT_NOT       CALCULATE(BIT_NOT, R(b), R(b))

// ---- Branches

#define BRANCH(condition) if (condition) { JUMP_FROM(pc); }

#define DO_JUMP     JUMP_FROM(pc)
#define DO_IF       BRANCH(is_truthy(R(a)))
#define DO_UNLESS   BRANCH(!is_truthy(R(a)))
#define DO_IF_GIVEN BRANCH(!is_unset(R(a)))

// `right` is the operand that may be a constant, whose kind is then the same each time.
#define EQUALITY(wanted, left, right)                                   \
  if (is_number(right)) {                                               \
    BRANCH((as_number(left) == as_number(right)) == (wanted))           \
  } else if (is_string(right)) {                                        \
    REQUIRE(is_same(left, right) || !string_is_long(as_string(right))); \
    BRANCH(equals_short_string(left, right) == (wanted))                \
  } else {                                                              \
    REQUIRE(!is_unset(right));                                          \
    BRANCH(is_same(left, right) == (wanted))                            \
  }

#define DO_IF_EQUAL       EQUALITY(true, R(a), R(b))
#define DO_IF_EQUAL_A     EQUALITY(true, R(b), IN_MEMORY)
#define DO_IF_EQUAL_B     EQUALITY(true, R(a), IN_MEMORY)
#define DO_UNLESS_EQUAL   EQUALITY(false, R(a), R(b))
#define DO_UNLESS_EQUAL_A EQUALITY(false, R(b), IN_MEMORY)
#define DO_UNLESS_EQUAL_B EQUALITY(false, R(a), IN_MEMORY)

// With a constant that is a number, a short string, or else nil or a bool.
#define DO_IF_NUMBER     BRANCH(NUMBER(R(a)) == NUMBER(IN_MEMORY))
#define DO_UNLESS_NUMBER BRANCH(NUMBER(R(a)) != NUMBER(IN_MEMORY))
#define DO_IF_TEXT       BRANCH(equals_short_string(R(a), IN_MEMORY))
#define DO_UNLESS_TEXT   BRANCH(!equals_short_string(R(a), IN_MEMORY))
#define DO_IF_SAME       BRANCH(is_same(R(a), IN_MEMORY))
#define DO_UNLESS_SAME   BRANCH(!is_same(R(a), IN_MEMORY))

#define ORDER(op, left, right)                        \
  REQUIRE(!isunordered(NUMBER(right), NUMBER(left))); \
  BRANCH(order_jumps(OP_##op, NUMBER(left), NUMBER(right)))

#define DO_IF_LESS          ORDER(IF_LESS, R(a), R(b))
#define DO_IF_LESS_A        ORDER(IF_LESS, IN_MEMORY, R(b))
#define DO_IF_LESS_B        ORDER(IF_LESS, R(a), IN_MEMORY)
#define DO_UNLESS_LESS      ORDER(UNLESS_LESS, R(a), R(b))
#define DO_UNLESS_LESS_A    ORDER(UNLESS_LESS, IN_MEMORY, R(b))
#define DO_UNLESS_LESS_B    ORDER(UNLESS_LESS, R(a), IN_MEMORY)
#define DO_IF_AT_MOST       ORDER(IF_AT_MOST, R(a), R(b))
#define DO_IF_AT_MOST_A     ORDER(IF_AT_MOST, IN_MEMORY, R(b))
#define DO_IF_AT_MOST_B     ORDER(IF_AT_MOST, R(a), IN_MEMORY)
#define DO_UNLESS_AT_MOST   ORDER(UNLESS_AT_MOST, R(a), R(b))
#define DO_UNLESS_AT_MOST_A ORDER(UNLESS_AT_MOST, IN_MEMORY, R(b))
#define DO_UNLESS_AT_MOST_B ORDER(UNLESS_AT_MOST, R(a), IN_MEMORY)

// ---- Loops

#define DO_REPEAT_START              \
  REQUIRE(count_turns(R(b), &R(a))); \
  JUMP_FROM(pc)
#define DO_REPEAT_NEXT                             \
  if (LIKELY((R(a).bits - 1) >> TURN_BITS == 0)) { \
    R(a).bits--;                                   \
    JUMP_FROM(pc);                                 \
  }
#define DO_COUNT_START                   \
  REQUIRE(count_turns(R(b), &R(a) + 1)); \
  R(a).bits = 0;                         \
  JUMP_FROM(pc)
#define DO_COUNT_NEXT                             \
  place = &R(b);                                  \
  if (next_turn(place, place[1].bits, &number)) { \
    R(a) = real_value(number);                    \
    JUMP_FROM(pc);                                \
  }                                               \
  R(a) = NIL
#define DO_RANGE_START                \
  REQUIRE(start_range(&R(a), &R(b))); \
  JUMP_FROM(pc)
#define DO_RANGE_NEXT                                                              \
  place = &R(b);                                                                   \
  if (next_turn(place, place[1].bits, &number) && next_in_range(place, &number)) { \
    R(a) = real_value(number);                                                     \
    JUMP_FROM(pc);                                                                 \
  }                                                                                \
  R(a) = NIL
#define DO_EACH_START \
  (&R(a))[1] = R(b);  \
  R(a).bits = 0;      \
  JUMP_FROM(pc)
#define DO_EACH_NEXT                                          \
  place = &R(b);                                              \
  if (!untag(place[1], TAG_ARRAY, &object)) goto next_in_map; \
  if (LIKELY(place[0].bits < object->count)) {                \
    R(a) = ((Array *)object)->items[place[0].bits++];         \
    JUMP_FROM(pc);                                            \
  }                                                           \
  R(a) = NIL
#define DO_PAIR_NEXT                                          \
  place = &R(c);                                              \
  if (!untag(place[1], TAG_ARRAY, &object)) goto next_in_map; \
  if (next_turn(place, object->count, &number)) {             \
    R(b) = ((Array *)object)->items[place[0].bits - 1];       \
    R(a) = real_value(number);                                \
    JUMP_FROM(pc);                                            \
  }                                                           \
  R(a) = R(b) = NIL

// ---- Items and members

#define GET_INDEX(container, key)                                  \
  if (LIKELY(find_array_item(container, NUMBER(key), &place))) {   \
    outcome = *place;                                              \
  } else {                                                         \
    REQUIRE(is_map(container));                                    \
    outcome = mt_map_get_quickly(heap, as_map(container), &(key)); \
    REQUIRE(!is_unset(outcome));                                   \
  }                                                                \
  R(a) = outcome
#define SET_INDEX(container, key, item)                                                      \
  if (LIKELY(find_array_item(container, NUMBER(key), &place))) {                             \
    overwrite(heap, place, item);                                                            \
  } else {                                                                                   \
    REQUIRE(is_map(container) && mt_map_set_quickly(heap, as_map(container), &(key), item)); \
  }

#define DO_GET_INDEX   GET_INDEX(R(b), R(c))
#define DO_GET_INDEX_B GET_INDEX(IN_MEMORY, R(c))
#define DO_GET_INDEX_C GET_INDEX(R(b), IN_MEMORY)
#define DO_SET_INDEX   SET_INDEX(R(a), R(b), R(c))
#define DO_SET_INDEX_A SET_INDEX(IN_MEMORY, R(b), R(c))
#define DO_SET_INDEX_B SET_INDEX(R(a), IN_MEMORY, R(c))
#define DO_SET_INDEX_C REQUIRE_SET(); SET_INDEX(R(a), R(b), IN_MEMORY)

#define DO_GET_FIELD                                                     \
  if (UNLIKELY(!find_cached_field(R(b), pc, &field))) goto cache_missed; \
  R(a) = LIKELY(field.kind == FIELD_VALUE) ? *(Value *)field.address     \
                                           : number_value(field_number(field))
#define SET_FIELD(value)                                                 \
  if (UNLIKELY(!find_cached_field(R(a), pc, &field))) goto cache_missed; \
  if (LIKELY(field.kind == FIELD_VALUE)) {                               \
    overwrite(heap, field.address, value);                               \
  } else {                                                               \
    REQUIRE(is_number(value));                                           \
    set_field_number(field, as_number(value));                           \
  }
#define DO_SET_FIELD   SET_FIELD(R(b))
#define DO_SET_FIELD_B REQUIRE_SET(); SET_FIELD(IN_MEMORY)

#define DO_METHOD                                                                  \
  REQUIRE(untag(R(b), TAG_INSTANCE, &object));                                     \
  if (UNLIKELY(object->shape != cached_shape(pc) || !slot_global(pc)->is_current)) \
    goto unknown_method;                                                           \
  outcome = IN_MEMORY;                                                             \
  place = &R(a);                                                                   \
  place[1] = R(b);                                                                 \
  place[0] = outcome

// ---- Making objects

#define MAKE_OF_CLASS(size_class, size, fill)                    \
  REQUIRE((size_class) <= block_class(LARGEST_BLOCK));           \
  object = pool_take_of_class(&heap->objects, size_class, size); \
  REQUIRE(object);                                               \
  R(a) = (fill)
#define MAKE(size, fill) MAKE_OF_CLASS(block_class(size), size, fill)

#define DO_NEW                                        \
  MAKE_OF_CLASS(pc->size_class, instance_size(pc->d), \
                fill_instance(heap, (Instance *)object, pc, base))
#define DO_CLOSURE MAKE(closure_size(pc->d), fill_closure(heap, (Closure *)object, pc, base))
#define DO_CELL    MAKE(sizeof(Cell), fill_cell(heap, (Cell *)object, R(b)))
#define DO_CELL_B  REQUIRE_SET(); MAKE(sizeof(Cell), fill_cell(heap, (Cell *)object, IN_MEMORY))
#define DO_ARRAY   RESULT_OF(mt_array_of(heap, &R(b), pc->c), COST_OF_OBJECT)
#define DO_FORMAT  RESULT_OF(mt_show_as_string(vm, &R(b), pc->c, text_of("")), 0)

#define REQUIRE_CELL(value) REQUIRE(untag(value, TAG_OTHER, &object) && object->kind == OBJECT_CELL)
#define DO_GET_CAPTURE R(a) = as_closure(R(b))->captures[pc->c]
#define DO_GET_CELL    REQUIRE_CELL(R(b)); R(a) = ((Cell *)object)->value
#define DO_SET_CELL    REQUIRE_CELL(R(a)); overwrite(heap, &((Cell *)object)->value, R(b))

// ---- Calls

#define CALL(called, may_be_closure, skipped)                                \
  function = (called);                                                       \
  place = callee_base(pc, base);                                             \
  REQUIRE(can_enter(task, function, place, pc->b - (skipped)));              \
  base = place;                                                              \
  if (skipped) copy_values(base, base + (skipped), pc->b - (skipped));       \
  enter_function(function, base, pc->b - (skipped), pc + 1, may_be_closure); \
  GO_PAYING(function->slots, function->cost)
#define CALL_VALUE(skipped)                   \
  REQUIRE(untag(R(a), TAG_CLOSURE, &object)); \
  CALL(((Closure *)object)->function, true, skipped)
#define DO_CALL          CALL_VALUE(0)
#define DO_CALL_METHOD   if (UNLIKELY(is_unset(*callee_base(pc, base)))) goto call_field; DO_CALL
#define DO_CALL_GLOBAL   CALL(slot_global(pc)->function, false, 0)
#define DO_CALL_FUNCTION CALL(pc->function, false, 0)

#define RETURN(value)               \
  outcome = (value);                \
  pc = as_address(base[-1]);        \
  base[-1] = outcome;               \
  base = caller_base(pc - 1, base); \
  DISPATCH()
#define DO_RETURN   RETURN(R(a))
#define DO_RETURN_A REQUIRE_SET(); RETURN(IN_MEMORY)

#define CALL_BUILTIN(args, count) RESULT_OF(vm->builtins[pc->b](vm, args, count), 0)
#define BUILTIN2(first, second) \
  pair[0] = (first);            \
  pair[1] = (second);           \
  CALL_BUILTIN(pair, 2)
#define DO_BUILTIN     CALL_BUILTIN(&R(c), pc->d)
#define DO_BUILTIN2    BUILTIN2(R(c), R(d))
#define DO_BUILTIN2_C  REQUIRE_SET(); BUILTIN2(IN_MEMORY, R(d))
#define DO_BUILTIN2_D  REQUIRE_SET(); BUILTIN2(R(c), IN_MEMORY)
#define DO_CALL_EXTERN RESULT_OF(call_native(vm, task, pc, base), 0)

// ---- Built-ins that are instructions: see fusion_rules.h

#define NUMBER_FROM(result)  \
  number = (result);         \
  REQUIRE(number == number); \
  R(a) = real_value(number)
#define DO_abs    NUMBER_FROM(fabs(NUMBER(R(c))))
#define DO_floor  NUMBER_FROM(number_floor(NUMBER(R(c))))
#define DO_sqrt   NUMBER_FROM(sqrt(NUMBER(R(c))))
#define DO_sin    NUMBER_FROM(mt_math_sin(NUMBER(R(c))))
#define DO_cos    NUMBER_FROM(mt_math_cos(NUMBER(R(c))))
#define DO_min    NUMBER_FROM(number_min(NUMBER(R(c)), NUMBER(R(d))))
#define DO_min_C  NUMBER_FROM(number_min(NUMBER(IN_MEMORY), NUMBER(R(d))))
#define DO_min_D  NUMBER_FROM(number_min(NUMBER(R(c)), NUMBER(IN_MEMORY)))
#define DO_max    NUMBER_FROM(number_max(NUMBER(R(c)), NUMBER(R(d))))
#define DO_max_C  NUMBER_FROM(number_max(NUMBER(IN_MEMORY), NUMBER(R(d))))
#define DO_max_D  NUMBER_FROM(number_max(NUMBER(R(c)), NUMBER(IN_MEMORY)))
#define OF_THREE(function) \
  NUMBER_FROM(function(NUMBER(R(c)), NUMBER((&R(c))[1]), NUMBER((&R(c))[2])))
#define DO_lerp   OF_THREE(number_lerp)
#define DO_clamp  OF_THREE(number_clamp)
#define DO_alive            \
  REQUIRE(is_handle(R(c))); \
  R(a) = bool_value(handle_is_alive(as_handle(R(c))))
#define DO_len                                                  \
  if (UNLIKELY(!untag(R(c), TAG_ARRAY, &object))) goto unfused; \
  R(a) = real_value(object->count)
#define DO_push                                                                            \
  REQUIRE(untag(R(c), TAG_ARRAY, &object) && object->count < ((Array *)object)->capacity); \
  array_add((Array *)object, R(d));                                                        \
  R(a) = NIL

// ---- Hosts

// The FINISH of a host's call. Its task is kept for the next one.
#define DO_RETURN_TO_HOST                                                                       \
  vm->host.nest->result = R(a);                                                                 \
  REQUIRE(!task_is(task, TASK_HAS_HANDLE | TASK_SPILLED | TASK_ENDED) && !vm->host.spare_task); \
  task_set(task, TASK_RELEASED);                                                                \
  vm->host.spare_task = task;                                                                   \
  scheduler->running = nullptr;                                                                    \
  vm->budget.fuel = fuel;                                                                       \
  return true

// For a profiler, this stands before each instruction that may leave its function.
#define DO_PROBE                                                                    \
  if (UNLIKELY(atomic_load_explicit(&vm->sample_requests, memory_order_relaxed))) { \
    SAVE();                                                                         \
    mt_trace_sample(vm);                                                            \
  }                                                                                 \
  goto unfused

// ---- Those with no common case worth having here

#define DO_APPEND        goto general
#define DO_MAP           goto general
#define DO_APPLY         goto general

// clang-format on

#endif
