#include "bytecode/disassemble.h"

#include "base/number_text.h"
#include "base/utf8.h"
#include "bytecode/verify.h"

// Any text may be named by every instruction, so each is cut short to keep the listing linear.
enum { LISTED_TEXT_SIZE = 100 };

// A file's lines, in `Listing.lines`.
typedef struct {
  bool asked;
  uint32_t first, count;
} ListedFile;

typedef struct {
  Buffer *out;
  SourceFinder sources;
  Image image;
  LIST(ListedFile) files; // by the string that names each
  LIST(Text) lines;
} Listing;

// ---- Text ----

static void list_text(Listing *listing, Text text, bool quoted) {
  static const char escaped[] = "\n\r\t\\\"$", letters[] = "nrt\\\"$";
  Buffer *out = listing->out;
  if (quoted) buffer_add_byte(out, '"');
  size_t at = 0;
  for (; at < text.size && at < LISTED_TEXT_SIZE; at += utf8_size(text.bytes[at])) {
    uint32_t code = mt_utf8_decode(text.bytes + at);
    const char *escape = quoted ? memchr(escaped, text.bytes[at], sizeof escaped - 1) : nullptr;
    if (escape) {
      mt_buffer_printf(out, "\\%c", letters[escape - escaped]);
    } else if (code == '\t') {
      buffer_add_byte(out, ' ');
    } else if (code < ' ' || (code >= 0x7f && code < 0xa0)) {
      mt_buffer_printf(out, "\\u{%x}", (unsigned)code);
    } else {
      buffer_add(out, text.bytes + at, utf8_size(text.bytes[at]));
    }
  }
  if (quoted) buffer_add_byte(out, '"');
  if (at < text.size) buffer_add_text(out, text_of("..."));
}

static void list_name(Listing *listing, const char *before, uint32_t string) {
  buffer_add_text(listing->out, text_of(before));
  list_text(listing, listing->image.strings.items[string], false);
}

static void list_number(Listing *listing, const char *before, uint32_t number) {
  mt_buffer_printf(listing->out, "%s%lu", before, (unsigned long)number);
}

// ---- Source lines ----

static void list_split_lines(Listing *listing, Text text) {
  text.size = mt_utf8_valid_size(text);
  for (size_t start = 0, end = 0; start < text.size; start = ++end) {
    while (end < text.size && text.bytes[end] != '\n' && text.bytes[end] != '\r') end++;
    Text line = mt_utf8_trim((Text){text.bytes + start, end - start});
    if (!LIST_PUSH(listing->out->memory, &listing->lines, line)) {
      listing->out->failed = true;
      return;
    }
    if (end + 1 < text.size && text.bytes[end] == '\r' && text.bytes[end + 1] == '\n') end++;
  }
}

static void list_source_line(Listing *listing, uint32_t name, uint32_t line) {
  ListedFile *file = &listing->files.items[name];
  if (!file->asked && listing->sources.find) {
    uint32_t first = listing->lines.count;
    Text path = listing->image.strings.items[name];
    list_split_lines(listing, listing->sources.find(listing->sources.user, path));
    *file = (ListedFile){true, first, listing->lines.count - first};
  }
  list_number(listing, "  ; ", line);
  if (line <= file->count) {
    buffer_add_text(listing->out, text_of(": "));
    list_text(listing, listing->lines.items[file->first + line - 1], false);
  }
  buffer_add_byte(listing->out, '\n');
}

// ---- Operands ----

static void list_constant(Listing *listing, uint32_t index) {
  const Constant *constant = &listing->image.constants.items[index];
  char space[NUMBER_TEXT_SIZE];
  switch (constant->kind) {
  case CONSTANT_NIL: list_text(listing, text_of("nil"), false); break;
  case CONSTANT_FALSE: list_text(listing, text_of("false"), false); break;
  case CONSTANT_TRUE: list_text(listing, text_of("true"), false); break;
  case CONSTANT_NUMBER: list_text(listing, mt_number_format(constant->number, space), false); break;
  case CONSTANT_STRING: list_text(listing, listing->image.strings.items[constant->string], true);
  }
}

static void list_global(Listing *listing, uint32_t index) {
  list_name(listing, "@", listing->image.globals.items[index].name);
}

// Functions need not have names of their own, so each is shown with its number.
static void list_function_name(Listing *listing, uint32_t index) {
  list_number(listing, "#", index);
  list_name(listing, " ", listing->image.functions.items[index].name);
}

static void list_registers(Listing *listing, uint32_t first, uint32_t count) {
  list_number(listing, "r", first);
  if (count > 1) list_number(listing, "-r", first + count - 1);
}

static void list_source(Listing *listing, Source source) {
  switch (source_kind(source)) {
  case SOURCE_REGISTER: list_registers(listing, source_index(source), 1); break;
  case SOURCE_CONSTANT: list_constant(listing, source_index(source)); break;
  case SOURCE_GLOBAL: list_global(listing, source_index(source)); break;
  }
}

static void list_operand(Listing *listing, OperandKind kind, uint32_t value) {
  const Image *image = &listing->image;
  switch (kind) {
  case OPERAND_NONE: break;
  case OPERAND_IN:
  case OPERAND_OUT:
  case OPERAND_STATE:
  case OPERAND_FIRST:
  case OPERAND_CALLEE:
  case OPERAND_FRAME: list_registers(listing, value, 1); break;
  case OPERAND_OUT2:
  case OPERAND_STATE2: list_registers(listing, value, 2); break;
  case OPERAND_IN3: list_registers(listing, value, 3); break;
  case OPERAND_OUT4:
  case OPERAND_STATE4: list_registers(listing, value, 4); break;
  case OPERAND_SOURCE: list_source(listing, value); break;
  case OPERAND_COUNT:
  case OPERAND_NUMBER: list_number(listing, "", value); break;
  case OPERAND_TARGET: list_number(listing, "-> ", value); break;
  case OPERAND_MEMBER: list_name(listing, ".", value); break;
  case OPERAND_BUILTIN: list_text(listing, text_of(mt_builtins[value].name), false); break;
  case OPERAND_GLOBAL: list_global(listing, value); break;
  case OPERAND_FUNCTION: list_function_name(listing, value); break;
  case OPERAND_STRUCT: list_name(listing, "", image->structs.items[value].name); break;
  case OPERAND_EXTERN: list_name(listing, "", image->externs.items[value].name); break;
  }
}

// ---- Functions ----

static void list_instruction(Listing *listing, uint32_t position, const Instruction *instruction) {
  const OpcodeInfo *info = &mt_opcodes[instruction->op];
  int width = info->operands[0] == OPERAND_NONE ? 0 : 14;
  mt_buffer_printf(listing->out, "%6lu  %-*s", (unsigned long)position, width, info->name);
  for (int i = 0; i < MAX_OPERANDS && info->operands[i] != OPERAND_NONE; i++) {
    buffer_add_text(listing->out, text_of(i == 0 ? " " : ", "));
    list_operand(listing, info->operands[i], instruction->operands[i]);
  }
  if (instruction->handler) list_number(listing, "  ; unwinds to ", instruction->handler);
  buffer_add_byte(listing->out, '\n');
}

static void list_heading(Listing *listing, uint32_t index, const Code *code) {
  static const char *const flags[] = {"closure", "variadic", "method", "hidden", "initialiser"};
  const FunctionInfo *function = &listing->image.functions.items[index];
  buffer_add_text(listing->out, text_of("\nfunction "));
  list_function_name(listing, index);
  if (function->line > 0) {
    list_name(listing, " at ", function->file);
    list_number(listing, ":", function->line);
  }
  list_number(listing, "\n  arguments ", function->fewest);
  if (function->most > function->fewest) list_number(listing, " to ", function->most);
  list_number(listing, ", registers ", function->register_count);
  if (function->capture_count > 0) list_number(listing, ", captures ", function->capture_count);
  for (size_t bit = 0; bit < COUNT_OF(flags); bit++) {
    if (function->flags >> bit & 1) mt_buffer_printf(listing->out, ", %s", flags[bit]);
  }
  if (index == listing->image.main) buffer_add_text(listing->out, text_of(", main"));
  for (uint32_t i = 0; i < code->locals.count; i++) {
    const LocalInfo *local = &code->locals.items[i];
    list_name(listing, "\n  local ", local->name);
    list_number(listing, " in r", local->reg);
    list_number(listing, " from ", local->start);
    list_number(listing, " to ", local->end);
  }
  buffer_add_byte(listing->out, '\n');
}

static Verdict list_function(Listing *listing, uint32_t index, Code *code) {
  const FunctionInfo *function = &listing->image.functions.items[index];
  Verdict verdict = mt_code_read(listing->out->memory, &listing->image, function, code);
  if (verdict.result == MT_OK) verdict = mt_verify_operands(&listing->image, function, code);
  if (verdict.result != MT_OK) return verdict;

  list_heading(listing, index, code);
  uint32_t line = 0;
  for (uint32_t position = 0; position < code->instructions.count; position++) {
    const Instruction *instruction = &code->instructions.items[position];
    if (instruction->line != line && instruction->line > 0) {
      line = instruction->line;
      list_source_line(listing, function->file, line);
    }
    list_instruction(listing, position, instruction);
  }
  return verdict;
}

// ---- The program ----

static void list_declarations(Listing *listing) {
  static const char *const kinds[] = {
      [GLOBAL_VAR] = "\nvar ", [GLOBAL_LET] = "\nlet ", [GLOBAL_FUNCTION] = "\nfn "};
  const Image *image = &listing->image;
  list_number(listing, "MT bytecode, version ", BYTECODE_VERSION);
  if (image->stripped) buffer_add_text(listing->out, text_of(", stripped"));
  for (uint32_t i = 0; i < image->globals.count; i++) {
    const GlobalInfo *global = &image->globals.items[i];
    buffer_add_text(listing->out, text_of(kinds[global->kind]));
    list_global(listing, i);
    buffer_add_text(listing->out, text_of(" = "));
    if (global->is_borrowed) {
      buffer_add_text(listing->out, text_of("borrowed"));
    } else if (global->is_constant) {
      list_constant(listing, global->initial);
    } else {
      list_number(listing, global->kind == GLOBAL_FUNCTION ? "#" : "call #", global->initial);
    }
  }
  for (uint32_t i = 0; i < image->structs.count; i++) {
    const StructInfo *type = &image->structs.items[i];
    list_name(listing, type->is_extern ? "\nextern struct " : "\nstruct ", type->name);
    for (uint32_t m = 0; m < type->field_count + type->method_count; m++) {
      list_name(listing, m == 0 ? ": " : ", ", image->members.items[type->first_member + m].name);
      if (m >= type->field_count) buffer_add_text(listing->out, text_of("()"));
    }
  }
  for (uint32_t i = 0; i < image->externs.count; i++) {
    list_name(listing, "\nextern fn ", image->externs.items[i].name);
    list_number(listing, ", arguments ", image->externs.items[i].parameter_count);
  }
  for (uint32_t i = 0; i < image->imports.count; i++) {
    const ImportInfo *import = &image->imports.items[i];
    list_name(listing, import->is_module ? "\nimport module " : "\nimport ", import->file);
    if (image->strings.items[import->name].size > 0) list_name(listing, " as ", import->name);
  }
  buffer_add_byte(listing->out, '\n');
}

static Verdict list_program(Listing *listing, Code *code) {
  Buffer *out = listing->out;
  for (uint32_t i = 0; i < listing->image.strings.count; i++) {
    if (!LIST_PUSH(out->memory, &listing->files, (ListedFile){})) return VERDICT_NO_MEMORY;
  }
  list_declarations(listing);
  for (uint32_t i = 0; i < listing->image.functions.count && !out->failed; i++) {
    Verdict verdict = list_function(listing, i, code);
    if (verdict.result != MT_OK) return verdict;
  }
  return out->failed ? VERDICT_NO_MEMORY : VERDICT_OK;
}

Verdict mt_disassemble(Text bytecode, SourceFinder sources, Buffer *out) {
  Listing listing = {.out = out, .sources = sources};
  Code code = {};
  Verdict verdict = mt_image_read(out->memory, bytecode, &listing.image);
  if (verdict.result == MT_OK) verdict = list_program(&listing, &code);
  mt_code_free(out->memory, &code);
  mt_image_free(out->memory, &listing.image);
  LIST_FREE(out->memory, &listing.files);
  LIST_FREE(out->memory, &listing.lines);
  return verdict;
}
