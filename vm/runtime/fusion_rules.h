// Which runs of instructions are fused into one routine.
//
// A chain carries one number in a machine register through up to two steps:
//
//   start         step        step           end
//   b.vx          * dt        + b.x          back into b.x        b.x += b.vx * dt
//   FIELD         MULTIPLY R  ADD F          FIELD
//
// A step's other operand is a register (R), a constant or global (M, for memory) or a field (F).
// The rules are every term with every use, and a few more. chain.h runs them; fusion.c finds them.
#ifndef MT_RUNTIME_FUSION_RULES_H
#define MT_RUNTIME_FUSION_RULES_H

typedef enum { FROM_REGISTER, FROM_MEMORY, FROM_FIELD } ChainStart;
typedef enum { WITH_R, WITH_M, WITH_F } ChainOperand;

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
#define CHAIN_USES(X, ...) \
  X(__VA_ARGS__, ADD, R, REGISTER) \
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
  X(__VA_ARGS__, ADD, F, FIELD) \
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

#define CHAINS(X) \
  CHAIN_USES(X, FIELD, NONE, R) \
  CHAIN_USES(X, FIELD, MULTIPLY, R) \
  CHAIN_USES(X, FIELD, MULTIPLY, M) \
  CHAIN_USES(X, FIELD, MULTIPLY, F) \
  CHAIN_USES(X, REGISTER, ADD, R) \
  CHAIN_USES(X, REGISTER, ADD, M) \
  CHAIN_USES(X, REGISTER, SUBTRACT, R) \
  CHAIN_USES(X, REGISTER, SUBTRACT, M) \
  CHAIN_USES(X, REGISTER, SUBTRACT_FROM, M) \
  CHAIN_USES(X, REGISTER, MULTIPLY, R) \
  CHAIN_USES(X, REGISTER, MULTIPLY, M) \
  CHAIN_USES(X, REGISTER, DIVIDE, R) \
  CHAIN_TESTS(X, FIELD, NONE, R) \
  CHAIN_TESTS(X, REGISTER, ADD, R) \
  X(FIELD, NONE, R, ADD, R, FIELD) \
  X(FIELD, NONE, R, ADD, M, FIELD) \
  X(FIELD, NONE, R, SUBTRACT, R, FIELD) \
  X(FIELD, NONE, R, SUBTRACT, M, FIELD) \
  X(FIELD, NONE, R, MULTIPLY, R, FIELD) \
  X(FIELD, NONE, R, MULTIPLY, M, FIELD) \
  X(FIELD, NONE, R, MULTIPLY, F, FIELD) \
  X(MEMORY, NONE, R, ADD, M, GLOBAL) \
  X(MEMORY, NONE, R, SUBTRACT, M, GLOBAL) \
  X(MEMORY, NONE, R, SUBTRACT_FROM, M, GLOBAL) \
  X(MEMORY, NONE, R, MULTIPLY, M, REGISTER) \
  X(REGISTER, NONE, R, ADD, M, GLOBAL) \
  X(REGISTER, NONE, R, SUBTRACT_FROM, M, GLOBAL) \
  X(REGISTER, ADD, R, REMAINDER, M, REGISTER) \
  X(REGISTER, ADD, M, REMAINDER, M, REGISTER) \
  X(REGISTER, MULTIPLY, M, REMAINDER, M, REGISTER)
// clang-format on

#define CHAIN_ROUTINE(start, step1, with1, step2, with2, end) \
  ROUTINE(start##_##step1##_##with1##_##step2##_##with2##_##end)

#define FUSED_ROUTINES CHAINS(CHAIN_ROUTINE)

#endif
