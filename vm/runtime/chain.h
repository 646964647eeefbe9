// Runs a fused chain of arithmetic. The interpreter calls this with a constant shape, so each call
// compiles to straight code. Whatever is no number makes the result NaN; a chain that meets one has
// changed nothing, and its instructions then run one by one.
#ifndef MT_RUNTIME_CHAIN_H
#define MT_RUNTIME_CHAIN_H

#include "runtime/operations.h"

typedef struct {
  Slot *first, *next;
  Field field; // the last one read
  double number, operand;
} Chain;

ALWAYS_INLINE bool chain_read_field(Chain *chain, const Value *base, double *number) {
  if (UNLIKELY(!find_cached_field(base[chain->next->b], chain->next, &chain->field))) return false;
  *number = field_number(chain->field);
  chain->next++;
  return true;
}

// The last field that was read is that of the first slot. A host's struct that mixes floats and
// doubles fails this, and is only slower for it.
ALWAYS_INLINE bool chain_read_sibling(Chain *chain, double *number) {
  if (UNLIKELY(cached_shape(chain->next) != cached_shape(chain->first))) return false;
  chain->field = field_in(chain->field.object, chain->next++, chain->field.kind);
  *number = field_number(chain->field);
  return true;
}

ALWAYS_INLINE double chain_calculate(ChainStep step, double number, double operand) {
  switch (step) {
  case STEP_ADD: return number_add(number, operand);
  case STEP_SUBTRACT: return number_subtract(number, operand);
  case STEP_SUBTRACT_FROM: return number_subtract(operand, number);
  case STEP_MULTIPLY: return number_multiply(number, operand);
  case STEP_DIVIDE: return number_divide(number, operand);
  case STEP_DIVIDE_INTO: return number_divide(operand, number);
  case STEP_REMAINDER: return number_remainder_if_quick(number, operand);
  default: return number;
  }
}

// `note_chain_operands` has left a later step's register operand in `d`, or in `c` for a test.
ALWAYS_INLINE bool chain_step(Chain *chain, const Value *base, ChainStep step, ChainOperand with,
                              bool is_first) {
  if (with == WITH_F && !chain_read_field(chain, base, &chain->operand)) return false;
  if (with == WITH_S && !chain_read_sibling(chain, &chain->operand)) return false;
  if (with == WITH_L) chain->operand = number_at(chain->next++->value);
  const Slot *slot = chain->next++;
  if (with == WITH_M) chain->operand = number_at(slot->value);
  if (with == WITH_R) {
    chain->operand = number_at(&base[is_first || step >= STEP_LESS ? slot->c : slot->d]);
  }
  chain->number = chain_calculate(step, chain->number, chain->operand);
  return true;
}

ALWAYS_INLINE bool chain_test(ChainStep step, double number, double operand) {
  return step == STEP_LESS      ? isless(number, operand)
         : step == STEP_AT_MOST ? islessequal(number, operand)
         : step == STEP_MORE    ? isgreater(number, operand)
                                : isgreaterequal(number, operand);
}

// Leaves `next` after the chain. If it ends in a jump, that is for the caller to take.
ALWAYS_INLINE bool run_chain(Chain *chain, Value *base, ChainStart start, ChainStep step1,
                             ChainOperand with1, ChainStep step2, ChainOperand with2,
                             ChainEnd end) {
  if (start == FROM_REGISTER) chain->number = number_at(&base[chain->next->b]);
  if (start == FROM_MEMORY) chain->number = number_at(chain->next++->value);
  if (start == FROM_FIELD && !chain_read_field(chain, base, &chain->number)) return false;
  if (step1 != STEP_NONE && !chain_step(chain, base, step1, with1, start == FROM_REGISTER))
    return false;
  if (!chain_step(chain, base, step2, with2, false)) return false;
  if (UNLIKELY(isunordered(chain->number, end == TO_JUMP ? chain->operand : chain->number)))
    return false;

  Value result = real_value(chain->number);
  if (end == TO_REGISTER) base[chain->next[-1].a] = result;
  if (end == TO_GLOBAL) *chain->next++->value = result;
  if (end == TO_FIELD) {
    // A store caches a host's field only if it may be written.
    if (chain->field.kind != FIELD_VALUE &&
        cached_shape(chain->next) != cached_shape(chain->next - 2))
      return false;
    set_field_number(chain->field, chain->number);
    chain->next++;
  }
  return true;
}

#endif
