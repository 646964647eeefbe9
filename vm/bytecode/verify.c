#include "bytecode/verify.h"

typedef struct {
  const Image *image;
  const FunctionInfo *function;
  const Instruction *instructions;
  uint32_t count;
} Verifier;

static bool is_spawn_at(const Instruction *instructions, uint32_t position) {
  return mt_opcodes[instructions[position].op].flow == FLOW_SPAWN;
}

// Whether the instruction is one of the two that only a new task runs.
static bool is_child_code(const Instruction *instructions, uint32_t position) {
  return (position >= 1 && is_spawn_at(instructions, position - 1)) ||
         (position >= 2 && is_spawn_at(instructions, position - 2));
}

static bool is_valid_target(const Verifier *v, uint32_t position) {
  return position < v->count && !is_child_code(v->instructions, position);
}

static bool operand_is_in_range(const Verifier *v, OperandKind kind, uint32_t operand) {
  const Image *image = v->image;
  switch (kind) {
  case OPERAND_SOURCE:
    if (source_kind(operand) == SOURCE_CONSTANT)
      return source_index(operand) < image->constants.count;
    if (source_kind(operand) == SOURCE_GLOBAL) return source_index(operand) < image->globals.count;
    return source_kind(operand) == SOURCE_REGISTER;
  case OPERAND_FIRST: return operand <= MAX_REGISTERS;
  case OPERAND_NUMBER: return operand <= UINT16_MAX;
  case OPERAND_TARGET: return is_valid_target(v, operand);
  case OPERAND_MEMBER: return operand < image->strings.count;
  case OPERAND_GLOBAL: return operand < image->globals.count;
  case OPERAND_FUNCTION: return operand < image->functions.count;
  case OPERAND_STRUCT: return operand < image->structs.count;
  case OPERAND_EXTERN: return operand < image->externs.count;
  default: return true;
  }
}

static const char *operand_problem(const Verifier *v, uint32_t position) {
  const Instruction *instruction = &v->instructions[position];
  const OperandKind *kinds = mt_opcodes[instruction->op].operands;
  bool guards_closure =
      v->function->flags & FUNCTION_CLOSURE && !is_child_code(v->instructions, position);
  int memory_sources = 0;
  for (int i = 0; i < MAX_OPERANDS && kinds[i] != OPERAND_NONE; i++) {
    uint32_t operand = instruction->operands[i];
    RegisterUse use = register_use(instruction, i);
    if (!operand_is_in_range(v, kinds[i], operand) ||
        LARGER(use.read_end, use.written_end) > v->function->register_count) {
      return "an operand is out of range";
    }
    if (guards_closure && use.written_end > 0 && use.first <= v->function->most &&
        (use.written_end > v->function->most || is_call(instruction->op))) {
      return "a closure's own register is overwritten";
    }
    memory_sources += kinds[i] == OPERAND_SOURCE && source_kind(operand) != SOURCE_REGISTER;
  }
  return memory_sources > 1 ? "an instruction has two operands that are not registers" : nullptr;
}

static bool builtin_takes(uint32_t builtin, uint32_t count) {
  return count >= mt_builtins[builtin].fewest && count <= mt_builtins[builtin].most;
}

static bool child_code_fits(const Instruction *spawn) {
  const Instruction *call = spawn + 1;
  const Instruction *finish = spawn + 2;
  if (!is_call(call->op)) return false;
  bool reads_callee = mt_opcodes[call->op].operands[0] == OPERAND_CALLEE;
  return call->operands[0] == 0 && spawn->operands[2] == call->operands[1] + reads_callee &&
         finish->op == OP_FINISH && finish->operands[0] == 0 && !call->handler && !finish->handler;
}

// What an instruction needs of the things that its operands name.
static bool operands_agree(const Verifier *v, uint32_t position) {
  const Image *image = v->image;
  const uint32_t *operands = v->instructions[position].operands;
  switch (v->instructions[position].op) {
  case OP_SET_GLOBAL: return image->globals.items[operands[0]].kind != GLOBAL_FUNCTION;
  case OP_CALL_GLOBAL: return image->globals.items[operands[2]].kind == GLOBAL_FUNCTION;
  case OP_CALL_FUNCTION: return !(image->functions.items[operands[2]].flags & FUNCTION_CLOSURE);
  case OP_CALL_METHOD: return operands[1] >= 1;
  case OP_CALL_EXTERN: return image->externs.items[operands[1]].parameter_count == operands[3];
  case OP_BUILTIN: return builtin_takes(operands[1], operands[3]);
  case OP_BUILTIN2: return builtin_takes(operands[1], 2);
  case OP_CLOSURE: return image->functions.items[operands[1]].capture_count == operands[3];
  case OP_GET_CAPTURE:
    return operands[1] == v->function->most && operands[2] < v->function->capture_count;
  case OP_NEW: {
    const StructInfo *type = &image->structs.items[operands[1]];
    return !type->is_extern && type->field_count == operands[3];
  }
  case OP_SPAWN:
  case OP_SPAWN_IN:
    return position + SPAWN_LENGTH < v->count && child_code_fits(&v->instructions[position]);
  case OP_REPEAT_NEXT: return operands[1] <= position;
  case OP_COUNT_NEXT:
  case OP_RANGE_NEXT:
  case OP_EACH_NEXT: return operands[2] <= position;
  case OP_PAIR_NEXT: return operands[3] <= position;
  case OP_FINISH: return is_child_code(v->instructions, position);
  default: return true;
  }
}

static const char *instruction_problem(const Verifier *v, uint32_t position) {
  const char *problem = operand_problem(v, position);
  if (problem) return problem;
  if (!operands_agree(v, position)) return "an instruction does not fit what it names";
  uint32_t handler = v->instructions[position].handler;
  if (handler && (handler <= position || !is_valid_target(v, handler))) {
    return "a handler is out of place";
  }
  return nullptr;
}

Verdict mt_verify_operands(const Image *image, const FunctionInfo *function, const Code *code) {
  Verifier v = {image, function, code->instructions.items, code->instructions.count};
  if (v.count == 0 || v.count > MAX_INSTRUCTIONS) {
    return verdict_malformed("a function is empty or too long");
  }
  Flow last = mt_opcodes[v.instructions[v.count - 1].op].flow;
  if (last != FLOW_END && last != FLOW_JUMP) return verdict_malformed("code runs off its end");

  const char *problem = nullptr;
  for (uint32_t i = 0; i < v.count && !problem; i++) problem = instruction_problem(&v, i);
  return verdict_malformed(problem);
}

// A call's own register holds the return address until it holds the result.
static bool call_destroys_a_live_register(const Instruction *call, uint32_t position,
                                          Liveness liveness) {
  return mt_liveness_any_from(liveness, position + 1, call->operands[0] + 1) ||
         (call->handler && mt_liveness_any_from(liveness, call->handler, call->operands[0]));
}

Verdict mt_verify_flow(const FunctionInfo *function, const Code *code, Liveness liveness) {
  if (!mt_liveness_find(code, liveness)) return verdict_malformed("loops are nested too deeply");
  if (mt_liveness_any_from(liveness, 0, function_inputs(function))) {
    return verdict_malformed("a register is read before it is written");
  }
  for (uint32_t i = 0; i < code->instructions.count; i++) {
    const Instruction *instruction = &code->instructions.items[i];
    if (is_call(instruction->op) && call_destroys_a_live_register(instruction, i, liveness)) {
      return verdict_malformed("a register is read after a call has destroyed it");
    }
  }
  return VERDICT_OK;
}
