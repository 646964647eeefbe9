#include "bytecode/liveness.h"

// A pass carries liveness round one more level of loops.
enum { MAX_LIVENESS_PASSES = 256, MAX_SET_WORDS = MAX_REGISTERS / 64 };

bool mt_liveness_any_from(Liveness liveness, uint32_t position, uint32_t first) {
  const uint64_t *set = live_set(liveness, position);
  for (uint32_t word = first / 64; word < liveness.words; word++) {
    if (word == first / 64 ? set[word] >> first % 64 : set[word]) return true;
  }
  return false;
}

ALWAYS_INLINE void include_set(uint64_t *set, Liveness liveness, uint32_t position) {
  const uint64_t *other = live_set(liveness, position);
  for (uint32_t word = 0; word < liveness.words; word++) set[word] |= other[word];
}

// Works out one instruction's set from those of its successors, and says whether it grew.
ALWAYS_INLINE bool update_set(const Instruction *instruction, uint32_t position, Liveness liveness,
                              bool *jumps_back) {
  const OpcodeInfo *info = &mt_opcodes[instruction->op];
  uint64_t set[MAX_SET_WORDS];
  uint64_t reads[MAX_SET_WORDS];
  uint64_t writes[MAX_SET_WORDS];
  for (uint32_t word = 0; word < liveness.words; word++) set[word] = reads[word] = writes[word] = 0;

  if (info->flow == FLOW_NEXT || info->flow == FLOW_BRANCH)
    include_set(set, liveness, position + 1);
  if (info->flow == FLOW_SPAWN) include_set(set, liveness, position + SPAWN_LENGTH);
  for (int i = 0; i < MAX_OPERANDS && info->operands[i] != OPERAND_NONE; i++) {
    if (info->operands[i] == OPERAND_TARGET) {
      include_set(set, liveness, instruction->operands[i]);
      *jumps_back |= instruction->operands[i] <= position;
    }
    RegisterUse use = register_use(instruction, i);
    for (uint64_t r = use.first; r < use.written_end; r++) writes[r / 64] |= UINT64_C(1) << r % 64;
    for (uint64_t r = use.read_from; r < use.read_end; r++) reads[r / 64] |= UINT64_C(1) << r % 64;
  }
  // An instruction that fails has written nothing, so its handler's needs count as reads.
  if (instruction->handler) include_set(reads, liveness, instruction->handler);

  uint64_t *stored = live_set(liveness, position);
  bool grew = false;
  for (uint32_t word = 0; word < liveness.words; word++) {
    uint64_t live = (set[word] & ~writes[word]) | reads[word];
    grew |= live != stored[word];
    stored[word] = live;
  }
  return grew;
}

ALWAYS_INLINE bool find_sets(const Code *code, Liveness liveness) {
  for (int pass = 0; pass < MAX_LIVENESS_PASSES; pass++) {
    bool grew = false;
    bool jumps_back = false;
    for (uint32_t position = code->instructions.count; position-- > 0;) {
      grew |= update_set(&code->instructions.items[position], position, liveness, &jumps_back);
    }
    if (!grew || !jumps_back) return true;
  }
  return false;
}

bool mt_liveness_find(const Code *code, Liveness liveness) {
  // Nearly every function fits one word, and gets a copy of the search with no loops over words.
  if (liveness.words == 1) return find_sets(code, (Liveness){liveness.sets, 1});
  return find_sets(code, liveness);
}
