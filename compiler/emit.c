// Instructions, labels, constants and the names of variables: the assembler under the generator.
#include "compiler/generator.h"

// ---- Strings and constants

uint32_t mt_emit_string(Generator *g, Name *name) {
  if (!name->string) {
    COMPILER_PUSH(g->compiler, &g->image.strings, name_text(name));
    name->string = g->image.strings.count;
  }
  return name->string - 1;
}

// `*known` remembers the constant's index, plus one.
static Source pooled_constant(Generator *g, uint32_t *known, Constant constant) {
  if (!*known) {
    COMPILER_PUSH(g->compiler, &g->image.constants, constant);
    *known = g->image.constants.count;
  }
  return source_of(SOURCE_CONSTANT, *known - 1);
}

// A number is interned as its bits, after a byte that no string holds.
Source mt_emit_number(Generator *g, double number) {
  char key[1 + sizeof number] = {'\xff'};
  memcpy(key + 1, &number, sizeof number);
  Name *name = mt_name_intern(g->compiler, (Text){key, sizeof key});
  return pooled_constant(g, &name->constant, (Constant){CONSTANT_NUMBER, 0, number});
}

static_assert((int)NODE_NIL == CONSTANT_NIL && (int)NODE_FALSE == CONSTANT_FALSE &&
                  (int)NODE_TRUE == CONSTANT_TRUE,
              "the two lists agree");

Source mt_emit_plain_constant(Generator *g, NodeKind kind) {
  return pooled_constant(g, &g->plain_constants[kind], (Constant){.kind = (ConstantKind)kind});
}

Source mt_emit_constant(Generator *g, const Node *constant) {
  if (constant->kind == NODE_NUMBER) return mt_emit_number(g, constant->number);
  if (constant->kind != NODE_STRING) return mt_emit_plain_constant(g, constant->kind);
  Constant string = {CONSTANT_STRING, mt_emit_string(g, constant->name), 0};
  return pooled_constant(g, &constant->name->constant, string);
}

// ---- Instructions

// Most instructions are within a few lines of the one before.
static uint32_t line_of_instruction(Generator *g, uint32_t at) {
  const File *file = g->function->file;
  if (!file || g->image.stripped) return 0;
  for (int steps = 0; steps < 8; steps++) {
    if (at < file->line_starts[g->line - 1]) {
      g->line--;
    } else if (at >= file->line_starts[g->line]) {
      g->line++;
    } else {
      return g->line;
    }
  }
  return g->line = mt_file_line(file, at);
}

static void report_large_function(Generator *g, uint32_t at) {
  g->is_too_large = true;
  bool lacks_registers = g->register_count > MAX_REGISTERS;
  Diagnostic *error =
      mt_diagnose(g->compiler, DIAGNOSTIC_ERROR, g->function->file, (Span){at, 1},
                  lacks_registers ? "this function holds too many values at once: the limit is %d"
                                  : "this function is too long: the limit is %d instructions",
                  lacks_registers ? MAX_REGISTERS : MAX_INSTRUCTIONS);
  mt_diagnostic_hint(g->compiler, error, "split it into smaller functions");
}

// The operand that holds a label, or null. It is always the last.
static uint32_t *jump_operand(Instruction *instruction) {
  const OpcodeInfo *info = &mt_opcodes[instruction->op];
  if (info->flow != FLOW_BRANCH && info->flow != FLOW_JUMP) return nullptr;
  int i = 0;
  while (info->operands[i] != OPERAND_TARGET) i++;
  return &instruction->operands[i];
}

void mt_emit_op(Generator *g, uint32_t at, Opcode op, uint32_t a, uint32_t b, uint32_t c,
                uint32_t d) {
  if (!g->is_reachable || g->is_too_large) return;
  const OpcodeInfo *info = &mt_opcodes[op];
  // A result may go to `top` without that being reserved.
  if (info->operands[0] == OPERAND_OUT) g->register_count = LARGER(g->register_count, a + 1);
  if (UNLIKELY(g->register_count > MAX_REGISTERS ||
               g->code.instructions.count == MAX_INSTRUCTIONS)) {
    report_large_function(g, at);
    return;
  }

  Instruction instruction = {op, {a, b, c, d}, line_of_instruction(g, at), g->handler};
  COMPILER_PUSH(g->compiler, &g->code.instructions, instruction);
  if (info->flow == FLOW_NEXT || g->compiler->out_of_memory) return;
  const uint32_t *label = jump_operand(&instruction);
  if (label) g->labels.items[*label].is_used = true;
  g->is_reachable = op == OP_FINISH || (info->flow != FLOW_JUMP && info->flow != FLOW_END);
}

void mt_emit_move(Generator *g, uint32_t at, uint32_t destination, Source source) {
  if (source != register_source(destination)) EMIT(g, at, OP_MOVE, destination, source);
}

// ---- Labels

Label mt_emit_new_label(Generator *g) {
  COMPILER_PUSH(g->compiler, &g->labels, (LabelInfo){});
  return g->labels.count - 1;
}

static bool ends_in_jump_to(const Generator *g, Label label) {
  uint32_t count = g->code.instructions.count;
  if (count == 0 || g->last_label_position == count) return false;
  const Instruction *last = &g->code.instructions.items[count - 1];
  return last->op == OP_JUMP && last->operands[0] == label && last->handler == g->handler;
}

void mt_emit_loop_label(Generator *g, Label label, bool is_reachable) {
  if (g->compiler->out_of_memory) return;
  g->labels.items[label].position = g->last_label_position = g->code.instructions.count;
  g->is_reachable |= is_reachable;
}

void mt_emit_label(Generator *g, Label label) {
  if (g->compiler->out_of_memory || !g->labels.items[label].is_used) return;
  if (ends_in_jump_to(g, label)) g->code.instructions.count--;
  mt_emit_loop_label(g, label, true);
}

// Turns labels into positions. A jump to a forward jump, or to a return, goes the whole way; as
// this works from the end, that takes one step.
static void resolve_jump_labels(Generator *g) {
  Instruction *code = g->code.instructions.items;
  for (uint32_t i = g->code.instructions.count; i-- > 0;) {
    Instruction *instruction = &code[i];
    instruction->handler = g->labels.items[instruction->handler].position;
    uint32_t *target = jump_operand(instruction);
    if (!target) continue;
    *target = g->labels.items[*target].position;
    const Instruction *landing = &code[*target];
    if (*target <= i || landing->handler != instruction->handler) continue;
    if (landing->op == OP_JUMP && landing->operands[0] > *target) {
      *target = landing->operands[0];
    } else if (landing->op == OP_RETURN && instruction->op == OP_JUMP) {
      *instruction = *landing;
    }
  }
}

// ---- Variables

void mt_emit_local(Generator *g, Symbol *symbol, uint32_t reg) {
  symbol->slot = reg;
  if (g->image.stripped || !g->function->file) return;
  LocalInfo local = {mt_emit_string(g, symbol->name), reg, g->code.instructions.count, 0};
  COMPILER_PUSH(g->compiler, &g->code.locals, local);
  if (g->compiler->out_of_memory) return;
  COMPILER_PUSH(g->compiler, &g->open_locals, g->code.locals.count - 1);
}

void mt_emit_end_locals(Generator *g, uint32_t count) {
  while (g->open_locals.count > count) {
    LocalInfo *local = &g->code.locals.items[g->open_locals.items[--g->open_locals.count]];
    local->end = LARGER(local->start, g->code.instructions.count);
  }
}

// ---- Functions

void mt_emit_start(Generator *g, FunctionTree *function) {
  if (!g->function || g->function->file != function->file) g->line = 1;
  g->function = function;
  g->code.instructions.count = g->code.locals.count = g->labels.count = 0;
  g->top = g->register_count = g->last_label_position = 0;
  g->is_reachable = true;
  g->is_too_large = false;
  g->result = NO_REGISTER;
  mt_emit_new_label(g); // Label 0 is none, and stays at position 0, which is no handler.
}

Text mt_emit_finish(Generator *g) {
  Compiler *c = g->compiler;
  mt_emit_end_locals(g, 0);
  if (c->out_of_memory || c->error_count > 0) return (Text){};
  if (g->register_count > MAX_REGISTERS) {
    report_large_function(g, g->function->span.at);
    return (Text){};
  }
  resolve_jump_labels(g);

  buffer_clear(&g->body);
  mt_code_write(&g->code, g->image.stripped, &g->body);
  char *bytes = compiler_take(c, g->body.size);
  if (g->body.failed) c->out_of_memory = true;
  if (c->out_of_memory) return (Text){};
  memcpy(bytes, g->body.bytes, g->body.size);
  return (Text){bytes, g->body.size};
}
