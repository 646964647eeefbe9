// The order of the parts of a `.mtb` file. image_read.c mirrors it.
#include "bytecode/image.h"

#include <math.h>

static void write_instruction(Buffer *out, const Instruction *instruction, uint32_t position) {
  write_count(out, instruction->op);
  const OperandKind *kinds = mt_opcodes[instruction->op].operands;
  for (int i = 0; i < MAX_OPERANDS && kinds[i] != OPERAND_NONE; i++) {
    if (kinds[i] == OPERAND_TARGET) {
      write_signed(out, (int64_t)instruction->operands[i] - position);
    } else {
      write_count(out, instruction->operands[i]);
    }
  }
}

// Each run of instructions with one handler: its length, then the handler.
static void write_handlers(Buffer *out, const Instruction *instructions, uint32_t count) {
  for (uint32_t start = 0, end = 0; start < count; start = end) {
    while (end < count && instructions[end].handler == instructions[start].handler) end++;
    write_count(out, end - start);
    write_count(out, instructions[start].handler);
  }
}

static void write_debug_info(Buffer *out, const Code *code) {
  uint32_t line = 0;
  for (uint32_t i = 0; i < code->instructions.count; i++) {
    write_signed(out, (int64_t)code->instructions.items[i].line - line);
    line = code->instructions.items[i].line;
  }
  write_count(out, code->locals.count);
  for (uint32_t i = 0; i < code->locals.count; i++) {
    const LocalInfo *local = &code->locals.items[i];
    write_count(out, local->name);
    write_count(out, local->reg);
    write_count(out, local->start);
    write_count(out, local->end);
  }
}

void mt_code_write(const Code *code, bool stripped, Buffer *out) {
  write_count(out, code->instructions.count);
  for (uint32_t i = 0; i < code->instructions.count; i++) {
    write_instruction(out, &code->instructions.items[i], i);
  }
  write_handlers(out, code->instructions.items, code->instructions.count);
  if (!stripped) write_debug_info(out, code);
}

static void write_constant(Buffer *out, const Constant *constant) {
  write_count(out, constant->kind);
  if (constant->kind == CONSTANT_STRING) write_count(out, constant->string);
  if (constant->kind == CONSTANT_NUMBER) {
    // Machines differ in the NaN that they make; the file holds one.
    uint64_t bits = 0x7ff8000000000000U;
    if (!isnan(constant->number)) memcpy(&bits, &constant->number, sizeof bits);
    write_word(out, bits);
  }
}

static void write_function(Buffer *out, const FunctionInfo *function) {
  write_count(out, function->name);
  write_count(out, function->file);
  write_count(out, function->line);
  write_count(out, function->flags);
  write_count(out, function->fewest);
  write_count(out, function->most);
  write_count(out, function->capture_count);
  write_count(out, function->register_count);
  write_text(out, function->body);
}

static void write_global(Buffer *out, const GlobalInfo *global) {
  write_count(out, global->name);
  write_count(out, global->kind);
  write_count(out, global->is_borrowed   ? INITIAL_BORROWED
                   : global->is_constant ? INITIAL_CONSTANT
                                         : INITIAL_FUNCTION);
  if (!global->is_borrowed) write_count(out, global->initial);
}

static void write_struct(Buffer *out, const Image *image, const StructInfo *type) {
  write_count(out, type->name);
  write_count(out, type->is_extern);
  write_count(out, type->field_count);
  write_count(out, type->method_count);
  for (uint32_t i = 0; i < type->field_count + type->method_count; i++) {
    const MemberInfo *member = &image->members.items[type->first_member + i];
    write_count(out, member->name);
    if (i >= type->field_count) write_count(out, member->global);
  }
}

static void write_extern(Buffer *out, const ExternInfo *function) {
  write_count(out, function->name);
  write_count(out, function->parameter_count);
}

static void write_import(Buffer *out, const ImportInfo *import) {
  write_count(out, import->name);
  write_count(out, import->file);
  write_count(out, import->is_module);
}

#define WRITE_TABLE(table, write_item) \
  write_count(out, (table).count);     \
  for (uint32_t i = 0; i < (table).count; i++) write_item

// Each table refers only to those before it, and a function's body to any.
void mt_image_write(const Image *image, Buffer *out) {
  size_t start = mt_envelope_start(&mt_bytecode_kind, out);
  write_count(out, image->stripped);
  WRITE_TABLE(image->strings, write_text(out, image->strings.items[i]));
  WRITE_TABLE(image->constants, write_constant(out, &image->constants.items[i]));
  WRITE_TABLE(image->functions, write_function(out, &image->functions.items[i]));
  WRITE_TABLE(image->globals, write_global(out, &image->globals.items[i]));
  WRITE_TABLE(image->structs, write_struct(out, image, &image->structs.items[i]));
  WRITE_TABLE(image->externs, write_extern(out, &image->externs.items[i]));
  write_count(out, image->main);
  if (image->imports.count > 0) {
    WRITE_TABLE(image->imports, write_import(out, &image->imports.items[i]));
  }
  mt_envelope_seal(out, start);
}
