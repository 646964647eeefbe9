#include "runtime/translate.h"

#include "runtime/operations.h"

#define ROUTINE_MEANINGS(name, flow, a, b, c, d)                                            \
  [RUN_##name] = {OP_##name, -1},                                                           \
  IF_SOURCE(a)((RUN_##name##_A, OP_##name, 0)) IF_SOURCE(b)((RUN_##name##_B, OP_##name, 1)) \
      IF_SOURCE(c)((RUN_##name##_C, OP_##name, 2)) IF_SOURCE(d)((RUN_##name##_D, OP_##name, 3))
#define MEANING_ROW(routine, opcode, operand) [routine] = {opcode, operand},
#define ROUTINE(row) MEANING_ROW row

const Meaning mt_routine_meanings[] = {OPCODES(ROUTINE_MEANINGS)};

#undef ROUTINE

static_assert(COUNT_OF(mt_routine_meanings) <= 256, "a slot has eight bits for its plain routine");

static const uint8_t first_routines[OPCODE_COUNT] = {
#define X(name, flow, a, b, c, d) RUN_##name,
    OPCODES(X)
#undef X
};

static Value *memory_operand(const Program *program, Source source) {
  return source_kind(source) == SOURCE_CONSTANT ? program_constant(program, source_index(source))
                                                : &program->globals[source_index(source)]->value;
}

static void translate_instruction(const Program *program, const Instruction *instruction,
                                  uint32_t position, Slot *slot) {
  const OperandKind *kinds = mt_opcodes[instruction->op].operands;
  uint16_t *places[MAX_OPERANDS] = {&slot->a, &slot->b, &slot->c, &slot->d};
  unsigned routine = first_routines[instruction->op];
  unsigned sources = 0;
  for (int i = 0; i < MAX_OPERANDS && kinds[i] != OPERAND_NONE; i++) {
    uint32_t operand = instruction->operands[i];
    switch (kinds[i]) {
    case OPERAND_SOURCE:
      sources++;
      if (source_kind(operand) == SOURCE_REGISTER) {
        *places[i] = (uint16_t)source_index(operand);
      } else {
        slot->value = memory_operand(program, operand);
        routine += sources;
      }
      break;
    case OPERAND_TARGET:
      slot->jump = ((int32_t)operand - (int32_t)position) * (int32_t)sizeof(Slot);
      slot->jump_cost = operand <= position ? cost_of_code(position - operand) : 0;
      break;
    case OPERAND_GLOBAL: slot->value = &program->globals[operand]->value; break;
    case OPERAND_FUNCTION: slot->function = program->functions[operand]; break;
    case OPERAND_EXTERN: slot->native = program->natives[operand]; break;
    case OPERAND_STRUCT: *places[i] = program->shapes[operand]; break;
    default: *places[i] = (uint16_t)operand;
    }
  }
  slot->plain = routine & 0xff;
  slot->position = position & 0xffffff;
}

// The register whose field an instruction uses; or MAX_REGISTERS.
static uint32_t receiver_of(const Instruction *instruction) {
  return instruction->op == OP_GET_FIELD   ? instruction->operands[1]
         : instruction->op == OP_SET_FIELD ? instruction->operands[0]
                                           : MAX_REGISTERS;
}

// This is only a guess at what is worth caching, so it need not follow jumps.
static uint16_t distance_to_next_access(const Instruction *access, uint32_t left) {
  enum { FARTHEST = 12 };
  uint32_t receiver = receiver_of(access);
  for (uint32_t distance = 1; distance < SMALLER(left, FARTHEST); distance++, access++) {
    const OpcodeInfo *info = &mt_opcodes[access->op];
    bool is_replaced = (info->operands[0] == OPERAND_OUT || is_call(access->op)) &&
                       access->operands[0] == receiver;
    if (is_replaced || (access->op >= OP_YIELD && access->op <= OP_WAIT)) break;
    if (receiver_of(access + 1) == receiver) return (uint16_t)distance;
  }
  return 0;
}

// What the slot's routine would otherwise have to work out each time.
static void add_notes(const Function *function, const Instruction *instruction, Slot *slot) {
  Opcode op = instruction->op;
  bool is_spawn = mt_opcodes[op].flow == FLOW_SPAWN;
  if (is_spawn || op == OP_JOIN) {
    uint32_t after = slot->position + (is_spawn ? SPAWN_LENGTH : 1U);
    slot->is_result_read = is_live(function->liveness, after, slot->a);
  } else if (is_call(op)) {
    slot->frame_offset = (slot->a + 1U) * sizeof(Value);
  } else if (receiver_of(instruction) != MAX_REGISTERS) {
    slot->next_access = distance_to_next_access(instruction, function->length - slot->position);
  } else if (op == OP_NEW) {
    slot->size_class = (uint16_t)block_class(instance_size(slot->d));
    slot->header = (Object){.kind = OBJECT_INSTANCE, .shape = slot->b, .count = slot->d};
  }
}

bool mt_needs_probe(const mt_vm *vm, const Slot *slot) {
  if (!vm->config.sample) return false;
  Opcode op = slot_opcode(slot);
  if (op >= OP_BUILTIN && op <= OP_APPLY)
    return slot->b == BUILTIN_cancel || slot->b == BUILTIN_race || slot->b == BUILTIN_pause;
  return is_call(op) || op == OP_RETURN || (op >= OP_YIELD && op <= OP_WAIT);
}

void mt_translate(const mt_vm *vm, Function *function, const Code *code) {
  for (uint32_t i = 0; i < function->length; i++) {
    Slot *slot = &function->slots[i];
    translate_instruction(function->program, &code->instructions.items[i], i, slot);
    add_notes(function, &code->instructions.items[i], slot);
    slot->routine = routine_address(vm, mt_needs_probe(vm, slot) ? RUN_PROBE : slot->plain);
  }
}
