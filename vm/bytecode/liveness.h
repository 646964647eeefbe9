// Which registers hold a value that may still be read. The verifier uses this to refuse reads of
// unwritten registers, fusion to drop temporaries, and the collector to trace only what is live.
#ifndef MT_BYTECODE_LIVENESS_H
#define MT_BYTECODE_LIVENESS_H

#include "bytecode/image.h"

// The registers from `first` up to `end` that one operand reads and writes.
typedef struct {
  uint32_t first;
  uint64_t read_from, read_end, written_end;
} RegisterUse;

ALWAYS_INLINE RegisterUse register_use(const Instruction *instruction, int operand) {
  uint32_t first = instruction->operands[operand];
  uint64_t at = first;
  uint32_t count = operand + 1 < MAX_OPERANDS ? instruction->operands[operand + 1] : 0;
  switch (mt_opcodes[instruction->op].operands[operand]) {
  case OPERAND_IN: return (RegisterUse){first, at, at + 1, 0};
  case OPERAND_IN3: return (RegisterUse){first, at, at + 3, 0};
  case OPERAND_OUT: return (RegisterUse){first, at, 0, at + 1};
  case OPERAND_OUT2: return (RegisterUse){first, at, 0, at + 2};
  case OPERAND_OUT4: return (RegisterUse){first, at, 0, at + 4};
  case OPERAND_STATE: return (RegisterUse){first, at, at + 1, at + 1};
  case OPERAND_STATE2: return (RegisterUse){first, at, at + 2, at + 2};
  case OPERAND_STATE4: return (RegisterUse){first, at, at + 4, at + 4};
  case OPERAND_FIRST: return (RegisterUse){first, at, count ? at + count : 0, 0};
  case OPERAND_CALLEE: return (RegisterUse){first, at, at + 1 + count, at + 1};
  case OPERAND_FRAME: return (RegisterUse){first, at + 1, at + 1 + count, at + 1};
  case OPERAND_SOURCE:
    if (source_kind(first) != SOURCE_REGISTER) break;
    first = source_index(first);
    return (RegisterUse){first, first, (uint64_t)first + 1, 0};
  default: break;
  }
  return (RegisterUse){};
}

// For each instruction, a set of the registers that are live just before it.
typedef struct {
  uint64_t *sets;
  uint32_t words; // in each set
} Liveness;

static inline uint32_t liveness_words(uint32_t register_count) {
  return LARGER(1, (register_count + 63) / 64);
}

static inline uint64_t *live_set(Liveness liveness, uint32_t position) {
  return liveness.sets + (size_t)position * liveness.words;
}

static inline bool is_live(Liveness liveness, uint32_t position, uint32_t reg) {
  return live_set(liveness, position)[reg / 64] >> reg % 64 & 1;
}

// Whether `first` or any register above it is live.
bool mt_liveness_any_from(Liveness liveness, uint32_t position, uint32_t first);

// Fills in the sets, which start empty. The operands must be in range. False if loops are nested
// more deeply than any source can nest them, which would take too long.
bool mt_liveness_find(const Code *code, Liveness liveness);

#endif
