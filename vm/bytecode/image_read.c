// Reads a `.mtb` file, which may come from anyone. image_write.c gives the order of its parts.
#include "base/utf8.h"
#include "bytecode/image.h"

const FileKind mt_bytecode_kind = {
    {'\x89', 'M', 'T', 'B'}, BYTECODE_VERSION, "it is not MT bytecode"};

bool mt_is_bytecode(const void *bytes, size_t size) {
  return mt_envelope_matches(&mt_bytecode_kind, (Text){bytes, size});
}

void mt_image_free(Memory *memory, Image *image) {
  LIST_FREE(memory, &image->strings);
  LIST_FREE(memory, &image->constants);
  LIST_FREE(memory, &image->globals);
  LIST_FREE(memory, &image->members);
  LIST_FREE(memory, &image->structs);
  LIST_FREE(memory, &image->externs);
  LIST_FREE(memory, &image->imports);
  LIST_FREE(memory, &image->functions);
  *image = (Image){};
}

void mt_code_free(Memory *memory, Code *code) {
  LIST_FREE(memory, &code->instructions);
  LIST_FREE(memory, &code->locals);
  *code = (Code){};
}

// Reads a count and then that many items into the list, unless the reader stops first.
#define READ_TABLE(table, read_item)                                                    \
  do {                                                                                  \
    uint32_t length = read_length(in);                                                  \
    if (!LIST_RESERVE(memory, &(table), length)) reader_stop(in, VERDICT_NO_MEMORY);    \
    for ((table).count = 0; (table).count < length && reader_ok(in); (table).count++) { \
      (table).items[(table).count] = read_item;                                         \
    }                                                                                   \
  } while (0)

static uint32_t read_name(Reader *in, const Image *image) {
  return read_below(in, image->strings.count);
}

static Text read_string(Reader *in) {
  Text text = read_text(in);
  reader_require(in, mt_utf8_valid_size(text) == text.size, "it holds text that is not UTF-8");
  return text;
}

static Constant read_constant(Reader *in, const Image *image) {
  Constant constant = {.kind = (ConstantKind)read_below(in, CONSTANT_STRING + 1)};
  if (constant.kind == CONSTANT_STRING) constant.string = read_name(in, image);
  if (constant.kind == CONSTANT_NUMBER) {
    uint64_t bits = read_word(in);
    memcpy(&constant.number, &bits, sizeof bits);
  }
  return constant;
}

static FunctionInfo read_function(Reader *in, const Image *image) {
  FunctionInfo function;
  function.name = read_name(in, image);
  function.file = read_name(in, image);
  function.line = read_below(in, INT32_MAX);
  function.flags = read_below(in, FUNCTION_INITIALISER << 1);
  function.fewest = read_below(in, MAX_REGISTERS + 1);
  function.most = read_below(in, MAX_REGISTERS + 1);
  function.capture_count = read_below(in, MAX_REGISTERS + 1);
  function.register_count = read_below(in, MAX_REGISTERS + 1);
  function.body = read_text(in);

  bool is_closure = function.flags & FUNCTION_CLOSURE;
  reader_require(in,
                 function.fewest <= function.most &&
                     function_inputs(&function) <= function.register_count &&
                     (is_closure ? !(function.flags & FUNCTION_VARIADIC) : !function.capture_count),
                 "a function's parameters do not fit it");
  return function;
}

// A function that can be called with no closure.
static uint32_t read_plain_function(Reader *in, const Image *image) {
  uint32_t index = read_below(in, image->functions.count);
  reader_require(in, reader_ok(in) && !(image->functions.items[index].flags & FUNCTION_CLOSURE),
                 "a top-level function is a closure");
  return index;
}

// One that runs alone: the top level, or an initialiser.
static uint32_t read_entry_point(Reader *in, const Image *image) {
  uint32_t index = read_plain_function(in, image);
  reader_require(in, reader_ok(in) && function_inputs(&image->functions.items[index]) == 0,
                 "top-level code has parameters");
  return index;
}

static GlobalInfo read_global(Reader *in, const Image *image) {
  GlobalInfo global = {};
  global.name = read_name(in, image);
  global.kind = (GlobalKind)read_below(in, GLOBAL_FUNCTION + 1);
  uint32_t form = read_below(in, INITIAL_BORROWED + 1);
  global.is_constant = form == INITIAL_CONSTANT;
  global.is_borrowed = form == INITIAL_BORROWED;
  if (global.is_borrowed) return global;
  reader_require(in, !global.is_constant || global.kind != GLOBAL_FUNCTION,
                 "a function is a constant");
  global.initial = global.is_constant               ? read_below(in, image->constants.count)
                   : global.kind == GLOBAL_FUNCTION ? read_plain_function(in, image)
                                                    : read_entry_point(in, image);
  return global;
}

static StructInfo read_struct(Reader *in, Memory *memory, Image *image) {
  StructInfo type = {.first_member = image->members.count};
  type.name = read_name(in, image);
  type.is_extern = read_below(in, 2);
  type.field_count = read_below(in, MAX_FIELDS + 1);
  type.method_count = read_below(in, MAX_MEMBERS + 1);
  for (uint32_t i = 0; i < type.field_count + type.method_count && reader_ok(in); i++) {
    MemberInfo member = {.name = read_name(in, image)};
    if (i >= type.field_count) {
      member.global = read_below(in, image->globals.count);
      reader_require(in,
                     reader_ok(in) && image->globals.items[member.global].kind == GLOBAL_FUNCTION,
                     "a method is not a function");
    }
    if (!LIST_PUSH(memory, &image->members, member)) reader_stop(in, VERDICT_NO_MEMORY);
  }
  return type;
}

static ExternInfo read_extern(Reader *in, const Image *image) {
  ExternInfo function;
  function.name = read_name(in, image);
  function.parameter_count = read_below(in, MAX_ARGUMENTS + 1);
  return function;
}

static ImportInfo read_import(Reader *in, const Image *image) {
  ImportInfo import;
  import.name = read_name(in, image);
  import.file = read_name(in, image);
  import.is_module = read_below(in, 2);
  return import;
}

Verdict mt_image_read(Memory *memory, Text bytes, Image *image) {
  Reader reader = mt_envelope_open(&mt_bytecode_kind, bytes);
  Reader *in = &reader;
  *image = (Image){.stripped = read_below(in, 2)};
  READ_TABLE(image->strings, read_string(in));
  READ_TABLE(image->constants, read_constant(in, image));
  READ_TABLE(image->functions, read_function(in, image));
  READ_TABLE(image->globals, read_global(in, image));
  READ_TABLE(image->structs, read_struct(in, memory, image));
  READ_TABLE(image->externs, read_extern(in, image));
  image->main = read_entry_point(in, image);
  // One byte is too few for a list that is not empty.
  if (reader_left(in) > 1) READ_TABLE(image->imports, read_import(in, image));
  reader_require(in, reader_left(in) == 0, "something follows the program");
  return in->verdict;
}

// ---- Bodies

static uint32_t read_operand(Reader *in, const Image *image, OperandKind kind, uint32_t position) {
  if (kind == OPERAND_TARGET) return position + (uint32_t)read_signed(in);
  if (kind != OPERAND_BUILTIN) return read_below(in, UINT32_MAX);
  uint32_t name = read_name(in, image);
  Builtin builtin = reader_ok(in) ? mt_find_builtin(image->strings.items[name]) : BUILTIN_COUNT;
  reader_require(in, builtin != BUILTIN_COUNT, "it calls a built-in that this version of MT lacks");
  return builtin;
}

static Instruction read_instruction(Reader *in, const Image *image, uint32_t position) {
  Instruction instruction = {.op = (uint8_t)read_below(in, OPCODE_COUNT)};
  const OperandKind *kinds = mt_opcodes[instruction.op].operands;
  for (int i = 0; i < MAX_OPERANDS && kinds[i] != OPERAND_NONE; i++) {
    instruction.operands[i] = read_operand(in, image, kinds[i], position);
  }
  return instruction;
}

static void read_handlers(Reader *in, Instruction *instructions, uint32_t count) {
  for (uint32_t at = 0; at < count && reader_ok(in);) {
    uint32_t end = at + read_below(in, count - at + 1);
    uint32_t handler = read_below(in, count);
    while (at < end) instructions[at++].handler = handler;
  }
}

static void read_lines(Reader *in, Instruction *instructions, uint32_t count) {
  uint32_t line = 0;
  for (uint32_t i = 0; i < count; i++) {
    line = (line + (uint32_t)read_signed(in)) & INT32_MAX;
    instructions[i].line = line;
  }
}

static LocalInfo read_local(Reader *in, const Image *image, const FunctionInfo *function) {
  LocalInfo local;
  local.name = read_name(in, image);
  local.reg = read_below(in, function->register_count);
  local.start = read_below(in, MAX_INSTRUCTIONS + 1);
  local.end = read_below(in, MAX_INSTRUCTIONS + 1);
  return local;
}

Verdict mt_code_read(Memory *memory, const Image *image, const FunctionInfo *function, Code *code) {
  Reader reader = reader_of(function->body);
  Reader *in = &reader;
  READ_TABLE(code->instructions, read_instruction(in, image, code->instructions.count));
  read_handlers(in, code->instructions.items, code->instructions.count);
  code->locals.count = 0;
  if (!image->stripped) {
    read_lines(in, code->instructions.items, code->instructions.count);
    READ_TABLE(code->locals, read_local(in, image, function));
  }
  reader_require(in, reader_left(in) == 0, "something follows a function's code");
  return in->verdict;
}
