// Which instructions get a routine other than their plain one. fusion.c finds them. There are three
// kinds of rule: intrinsics, pairs and chains.
//
// A chain carries one number in a machine register through up to two steps:
//
//   start         step        step           end
//   b.vx          * dt        + b.x          back into b.x        b.x += b.vx * dt
//   FIELD         MULTIPLY R  ADD F          FIELD
//
// A step's other operand is a register (R), a constant or global (M, for memory) or a field (F).
// S is a field of the same struct as the start's, which then need not be checked again. L is memory
// that an instruction of its own loads, as for `dt()`.
// The chains are every term with every use, and a few more. chain.h runs them.
#ifndef MT_RUNTIME_FUSION_RULES_H
#define MT_RUNTIME_FUSION_RULES_H

typedef enum { FROM_REGISTER, FROM_MEMORY, FROM_FIELD } ChainStart;
typedef enum { WITH_R, WITH_M, WITH_F, WITH_S, WITH_L } ChainOperand;

// The field is the one that the chain read last.
typedef enum { TO_REGISTER, TO_GLOBAL, TO_FIELD, TO_JUMP } ChainEnd;

typedef enum {
  STEP_NONE,
  STEP_ADD,
  STEP_SUBTRACT,
  STEP_SUBTRACT_FROM,
  STEP_MULTIPLY,
  STEP_DIVIDE,
  STEP_DIVIDE_INTO,
  STEP_REMAINDER,
  STEP_LESS, // These four jump if the number is so, beside the operand.
  STEP_AT_MOST,
  STEP_MORE,
  STEP_AT_LEAST,
} ChainStep;

// clang-format off
// These two uses stand apart from the rest, as their chains are among the UPDATES.
#define CHAIN_SUMS(X, ...) \
  X(__VA_ARGS__, ADD, R, REGISTER) \
  X(__VA_ARGS__, ADD, F, FIELD)

#define CHAIN_USES(X, ...) \
  X(__VA_ARGS__, ADD, M, REGISTER) \
  X(__VA_ARGS__, ADD, F, REGISTER) \
  X(__VA_ARGS__, SUBTRACT, R, REGISTER) \
  X(__VA_ARGS__, SUBTRACT, M, REGISTER) \
  X(__VA_ARGS__, SUBTRACT, F, REGISTER) \
  X(__VA_ARGS__, SUBTRACT_FROM, R, REGISTER) \
  X(__VA_ARGS__, MULTIPLY, R, REGISTER) \
  X(__VA_ARGS__, MULTIPLY, M, REGISTER) \
  X(__VA_ARGS__, MULTIPLY, F, REGISTER) \
  X(__VA_ARGS__, DIVIDE, R, REGISTER) \
  X(__VA_ARGS__, DIVIDE, M, REGISTER) \
  X(__VA_ARGS__, DIVIDE_INTO, R, REGISTER) \
  X(__VA_ARGS__, SUBTRACT_FROM, F, FIELD) \
  X(__VA_ARGS__, ADD, M, GLOBAL)

#define CHAIN_TESTS(X, ...) \
  X(__VA_ARGS__, LESS, R, JUMP) \
  X(__VA_ARGS__, LESS, M, JUMP) \
  X(__VA_ARGS__, AT_MOST, R, JUMP) \
  X(__VA_ARGS__, AT_MOST, M, JUMP) \
  X(__VA_ARGS__, MORE, R, JUMP) \
  X(__VA_ARGS__, MORE, M, JUMP) \
  X(__VA_ARGS__, AT_LEAST, R, JUMP) \
  X(__VA_ARGS__, AT_LEAST, M, JUMP)

#define CHAIN_TERMS(USES, X) \
  USES(X, FIELD, NONE, R) \
  USES(X, FIELD, MULTIPLY, R) \
  USES(X, FIELD, MULTIPLY, M) \
  USES(X, FIELD, MULTIPLY, F) \
  USES(X, REGISTER, ADD, R) \
  USES(X, REGISTER, ADD, M) \
  USES(X, REGISTER, SUBTRACT, R) \
  USES(X, REGISTER, SUBTRACT, M) \
  USES(X, REGISTER, SUBTRACT_FROM, M) \
  USES(X, REGISTER, MULTIPLY, R) \
  USES(X, REGISTER, MULTIPLY, M) \
  USES(X, REGISTER, DIVIDE, R)

// These often come twice in a short loop, for x and for y. A routine that does so goes on to two
// places in turn, which some processors mispredict every time, depending on where the code lies.
// So each of these has a copy, and the two take turns.
#define UPDATES(X) \
  CHAIN_TERMS(CHAIN_SUMS, X) \
  X(FIELD, NONE, R, ADD, S, FIELD) \
  X(FIELD, NONE, R, SUBTRACT_FROM, S, FIELD) \
  X(FIELD, MULTIPLY, R, ADD, S, FIELD) \
  X(FIELD, MULTIPLY, M, ADD, S, FIELD) \
  X(FIELD, MULTIPLY, L, ADD, S, FIELD) \
  X(FIELD, MULTIPLY, L, ADD, F, FIELD) \
  X(FIELD, MULTIPLY, L, ADD, R, REGISTER) \
  X(FIELD, NONE, R, ADD, R, FIELD) \
  X(FIELD, NONE, R, ADD, M, FIELD) \
  X(FIELD, NONE, R, SUBTRACT, R, FIELD) \
  X(FIELD, NONE, R, SUBTRACT, M, FIELD) \
  X(FIELD, NONE, R, MULTIPLY, R, FIELD) \
  X(FIELD, NONE, R, MULTIPLY, M, FIELD) \
  X(FIELD, NONE, R, MULTIPLY, F, FIELD) \
  X(MEMORY, MULTIPLY, R, ADD, R, REGISTER) \
  X(MEMORY, MULTIPLY, R, ADD, F, FIELD) \
  X(MEMORY, MULTIPLY, M, ADD, F, FIELD)

#define CHAINS(X) \
  UPDATES(X) \
  CHAIN_TERMS(CHAIN_USES, X) \
  CHAIN_TESTS(X, FIELD, NONE, R) \
  CHAIN_TESTS(X, REGISTER, ADD, R) \
  X(FIELD, NONE, R, MULTIPLY, S, REGISTER) \
  X(FIELD, NONE, R, MULTIPLY, L, REGISTER) \
  X(FIELD, NONE, R, ADD, S, REGISTER) \
  X(MEMORY, NONE, R, ADD, M, GLOBAL) \
  X(MEMORY, NONE, R, SUBTRACT, M, GLOBAL) \
  X(MEMORY, NONE, R, SUBTRACT_FROM, M, GLOBAL) \
  X(MEMORY, NONE, R, MULTIPLY, M, REGISTER) \
  X(MEMORY, NONE, R, ADD, R, REGISTER) \
  X(MEMORY, NONE, R, SUBTRACT, R, REGISTER) \
  X(MEMORY, NONE, R, MULTIPLY, R, REGISTER) \
  X(MEMORY, NONE, R, ADD, F, FIELD) \
  X(MEMORY, NONE, R, SUBTRACT_FROM, F, FIELD) \
  X(MEMORY, ADD, R, ADD, R, REGISTER) \
  X(REGISTER, NONE, R, ADD, M, GLOBAL) \
  X(REGISTER, NONE, R, SUBTRACT_FROM, M, GLOBAL) \
  X(REGISTER, ADD, R, REMAINDER, M, REGISTER) \
  X(REGISTER, ADD, M, REMAINDER, M, REGISTER) \
  X(REGISTER, MULTIPLY, M, REMAINDER, M, REGISTER) \
  X(MEMORY, MULTIPLY, M, REMAINDER, M, GLOBAL)

// Built-ins that are instructions: a routine, its built-in, and the plain routine that it replaces.
// `frame`, `time` and `dt` need none, for they are read as globals are.
#define INTRINSICS(X) \
  X(abs, abs, BUILTIN) \
  X(floor, floor, BUILTIN) \
  X(sqrt, sqrt, BUILTIN) \
  X(sin, sin, BUILTIN) \
  X(cos, cos, BUILTIN) \
  X(lerp, lerp, BUILTIN) \
  X(clamp, clamp, BUILTIN) \
  X(alive, alive, BUILTIN) \
  X(len, len, BUILTIN) \
  X(push, push, BUILTIN2) \
  X(emit, emit, BUILTIN2) \
  X(emit_C, emit, BUILTIN2_C) \
  X(emit_D, emit, BUILTIN2_D) \
  X(emit_nil, emit, BUILTIN) \
  X(min, min, BUILTIN2) \
  X(min_C, min, BUILTIN2_C) \
  X(min_D, min, BUILTIN2_D) \
  X(max, max, BUILTIN2) \
  X(max_C, max, BUILTIN2_C) \
  X(max_D, max, BUILTIN2_D)

// For `==` and `!=` with a constant.
#define CONSTANT_TESTS \
  ROUTINE(IF_NUMBER) ROUTINE(UNLESS_NUMBER) ROUTINE(IF_TEXT) ROUTINE(UNLESS_TEXT) \
  ROUTINE(IF_SAME) ROUTINE(UNLESS_SAME)

// A pair is two routines with no dispatch between them. The rules follow how values are used.
#define THEN_PASSED(X, first) \
  X(first, MOVE) X(first, MOVE_B) X(first, CALL) X(first, CALL_GLOBAL) X(first, CALL_METHOD) \
  X(first, RETURN)
#define THEN_TESTED(X, first) \
  X(first, IF) X(first, UNLESS) X(first, IF_NUMBER) X(first, UNLESS_NUMBER) \
  X(first, IF_SAME) X(first, UNLESS_SAME) X(first, UNLESS_TEXT) X(first, UNLESS_EQUAL_B) \
  X(first, UNLESS_EQUAL) X(first, UNLESS_LESS) X(first, UNLESS_LESS_A) X(first, UNLESS_LESS_B)
#define THEN_LOOKED_INTO(X, first) X(first, GET_FIELD) X(first, GET_INDEX) X(first, GET_INDEX_B)
#define THEN_STORED(X, first) X(first, SET_INDEX) X(first, SET_FIELD) X(first, ADD)
#define THEN_LOOPING(X, first) \
  X(first, REPEAT_NEXT) X(first, COUNT_NEXT) X(first, RANGE_NEXT) X(first, EACH_NEXT) \
  X(first, JUMP) X(first, IF_LESS)

#define PAIRS(X) \
  THEN_PASSED(X, MOVE) THEN_PASSED(X, MOVE_B) THEN_PASSED(X, ADD) THEN_PASSED(X, ADD_C) \
  THEN_PASSED(X, SUBTRACT_C) THEN_PASSED(X, GET_FIELD) THEN_PASSED(X, GET_INDEX) \
  THEN_PASSED(X, GET_CAPTURE) THEN_PASSED(X, METHOD) \
  THEN_TESTED(X, GET_FIELD) THEN_TESTED(X, GET_INDEX) THEN_TESTED(X, GET_INDEX_B) \
  THEN_TESTED(X, REMAINDER_C) \
  THEN_LOOKED_INTO(X, MOVE_B) THEN_LOOKED_INTO(X, ADD) THEN_LOOKED_INTO(X, ADD_C) \
  THEN_LOOKED_INTO(X, SUBTRACT_C) THEN_LOOKED_INTO(X, GET_FIELD) THEN_LOOKED_INTO(X, GET_INDEX) \
  THEN_LOOKED_INTO(X, GET_INDEX_B) \
  THEN_STORED(X, ADD) THEN_STORED(X, ADD_C) THEN_STORED(X, GET_INDEX) THEN_STORED(X, floor) \
  THEN_LOOPING(X, ADD) THEN_LOOPING(X, ADD_C) THEN_LOOPING(X, SET_INDEX) \
  THEN_LOOPING(X, SET_INDEX_C) THEN_LOOPING(X, YIELD_TO_TWIN) \
  X(GET_CAPTURE, GET_CELL) X(GET_CAPTURE, SET_CELL) X(GET_CAPTURE, ADD) X(GET_CELL, RETURN) \
  X(GET_CELL, ADD) X(ADD, SET_CELL) X(GET_FIELD, floor) X(GET_FIELD, sin) X(GET_FIELD, cos) \
  X(UNLESS_LESS_B, RETURN) X(UNLESS_SAME, RETURN_A) X(REMAINDER, RETURN) \
  X(REMAINDER_B, RETURN) X(NEW, RETURN) X(MOVE, NEW) X(MOVE_B, NEW) X(MOVE, CLOSURE) \
  X(MOVE_B, RANGE_START) X(MOVE_B, REPEAT_START) X(MOVE_B, COUNT_START) X(ADD, YIELD) \
  X(ADD_C, ADD_C) X(MOVE, YIELD) X(IF_GIVEN, MOVE_B) X(MULTIPLY, MULTIPLY)
// clang-format on

#define CHAIN_ROUTINE(start, step1, with1, step2, with2, end) \
  ROUTINE(start##_##step1##_##with1##_##step2##_##with2##_##end)
#define COPY_ROUTINE(start, step1, with1, step2, with2, end) \
  ROUTINE(start##_##step1##_##with1##_##step2##_##with2##_##end##_COPY)

#define PAIR_ROUTINE(first, second) ROUTINE(first##_THEN_##second)
#define INTRINSIC_ROUTINE(name, builtin, plain) ROUTINE(name)

#endif
