// From a file's bytes to a Program: its names find their slots, and its code is checked and
// translated.
#include "bytecode/verify.h"
#include "runtime/array.h"
#include "runtime/natives.h"
#include "runtime/text.h"
#include "runtime/translate.h"
#include "runtime/vm.h"

typedef struct {
  mt_vm *vm;
  Program *program;
  const Image *image;
  Code code;
  Buffer link_problems;
  Verdict verdict;
} Loader;

// Gives `ok`.
static bool have_memory(Loader *l, bool ok) {
  if (!ok) l->verdict = VERDICT_NO_MEMORY;
  return ok;
}

static bool accept(Loader *l, Verdict verdict) {
  l->verdict = verdict;
  return verdict.result == MT_OK;
}

static void *take_array(Loader *l, Arena *arena, size_t count, size_t item_size) {
  void *items =
      count < SIZE_MAX / 2 / item_size ? mt_arena_take(arena, count * item_size) : nullptr;
  have_memory(l, items);
  return items;
}

void mt_program_release(Heap *heap, Program *program) {
  heap->large_size -= program->weight;
  mt_image_free(heap->memory, &program->image);
  mt_arena_free(&program->arena);
}

// ---- Values

static Value constant_value(const Program *program, const Constant *constant) {
  switch (constant->kind) {
  case CONSTANT_NIL: return NIL;
  case CONSTANT_NUMBER: return number_value(constant->number);
  case CONSTANT_STRING: return program->values->items[constant->string];
  default: return bool_value(constant->kind == CONSTANT_TRUE);
  }
}

static bool load_values(Loader *l) {
  const Image *image = l->image;
  Array *values = mt_array_new(&l->vm->heap, (size_t)image->strings.count + image->constants.count);
  if (!have_memory(l, values)) return false;
  l->program->values = values;
  for (uint32_t i = 0; i < image->strings.count; i++) {
    Value string = mt_string_new(l->vm, image->strings.items[i]);
    if (!have_memory(l, !is_interruption(string))) return false;
    array_add(values, string);
  }
  for (uint32_t i = 0; i < image->constants.count; i++) {
    array_add(values, constant_value(l->program, &image->constants.items[i]));
  }
  return true;
}

// ---- Names

// Gives 0 on failure.
static uint16_t member_id(Loader *l, uint32_t name) {
  uint16_t id = mt_names_member(l->vm, program_string(l->program, name));
  have_memory(l, id);
  return id;
}

static bool link_globals(Loader *l) {
  Program *program = l->program;
  program->globals = take_array(l, &program->arena, l->image->globals.count, sizeof(Global *));
  for (uint32_t i = 0; program->globals && i < l->image->globals.count; i++) {
    const GlobalInfo *info = &l->image->globals.items[i];
    program->globals[i] =
        mt_names_global(l->vm, program_string(program, info->name), info->kind == GLOBAL_FUNCTION);
    if (!have_memory(l, program->globals[i])) return false;
  }
  return program->globals;
}

// Starts a line of the link error, and gives the buffer for the rest of it.
static Buffer *note_link_problem(Loader *l, const char *kind, const String *name) {
  Buffer *out = &l->link_problems;
  mt_buffer_printf(out, "%sextern %s `", out->size > 0 ? "\n" : "", kind);
  // The host writes "stage.Sprite".
  for (size_t i = 0; i < string_size(name); i++) {
    char byte = string_bytes(name)[i];
    buffer_add_byte(out, (uint8_t)(byte == ':' ? '.' : byte));
  }
  buffer_add_text(out, text_of("` "));
  return out;
}

static uint16_t find_host_struct(Loader *l, String *name, const uint16_t *fields, uint32_t count) {
  const Names *names = &l->vm->names;
  uint32_t shape = mt_names_find(l->vm, TABLE_HOST_STRUCTS, string_text(name));
  if (!shape) mt_buffer_printf(note_link_problem(l, "struct", name), "is not supplied by the host");
  for (uint32_t i = 0; shape && i < count; i++) {
    const Member *member = find_member(&names->structs.items[shape], fields[i]);
    if (member && !member->method) continue;
    mt_buffer_printf(note_link_problem(l, "struct", name), "has no field `%s` in the host",
                     string_bytes(names->members.items[fields[i]]));
  }
  return (uint16_t)shape;
}

static bool link_struct(Loader *l, const StructInfo *info, uint16_t *shape) {
  uint16_t fields[MAX_FIELDS];
  for (uint32_t i = 0; i < info->field_count; i++) {
    fields[i] = member_id(l, l->image->members.items[info->first_member + i].name);
    if (!fields[i]) return false;
  }
  if (mt_names_repeat(fields, info->field_count))
    return accept(l, verdict_malformed("two fields have one name"));
  String *name = program_string(l->program, info->name);
  *shape = info->is_extern ? find_host_struct(l, name, fields, info->field_count)
                           : mt_names_struct(l->vm, name, fields, info->field_count, nullptr);
  if (!*shape) return have_memory(l, info->is_extern);

  // A method is not found until its program is current, so this changes nothing yet.
  for (uint32_t i = info->field_count; i < info->field_count + info->method_count; i++) {
    const MemberInfo *method = &l->image->members.items[info->first_member + i];
    uint16_t id = member_id(l, method->name);
    if (!id || !have_memory(
                   l, mt_names_add_method(l->vm, *shape, id, l->program->globals[method->global])))
      return false;
  }
  return true;
}

static bool link_structs(Loader *l) {
  uint32_t count = l->image->structs.count;
  if (count > MAX_STRUCTS) return accept(l, verdict_malformed("it has too many structs"));
  l->program->shapes = take_array(l, &l->program->arena, count, sizeof(uint16_t));
  for (uint32_t i = 0; l->program->shapes && i < count; i++) {
    if (!link_struct(l, &l->image->structs.items[i], &l->program->shapes[i])) return false;
  }
  return l->program->shapes;
}

static bool link_natives(Loader *l) {
  Program *program = l->program;
  program->natives = take_array(l, &program->arena, l->image->externs.count, sizeof(Native *));
  if (!program->natives) return false;
  for (uint32_t i = 0; i < l->image->externs.count; i++) {
    const ExternInfo *info = &l->image->externs.items[i];
    String *name = program_string(program, info->name);
    Native *native =
        l->vm->names.natives.items[mt_names_find(l->vm, TABLE_NATIVES, string_text(name))];
    if (!native) {
      mt_buffer_printf(note_link_problem(l, "fn", name), "is not supplied by the host");
    } else if (native->parameter_count != info->parameter_count) {
      mt_buffer_printf(note_link_problem(l, "fn", name),
                       "has %u parameter%s, but the host's has %u", (unsigned)info->parameter_count,
                       info->parameter_count == 1 ? "" : "s", (unsigned)native->parameter_count);
    }
    program->natives[i] = native;
  }
  if (l->link_problems.failed) return have_memory(l, false);
  return l->link_problems.size == 0 ||
         accept(l, (Verdict){MT_ERROR_LINK, mt_buffer_text(&l->link_problems).bytes});
}

// ---- Code

// Every function is made before any is translated, so that a call can point at a later one.
static bool make_functions(Loader *l) {
  Program *program = l->program;
  program->functions =
      take_array(l, &program->arena, l->image->functions.count, sizeof(Function *));
  for (uint32_t i = 0; program->functions && i < l->image->functions.count; i++) {
    const FunctionInfo *info = &l->image->functions.items[i];
    uint32_t length = code_length(info);
    length = SMALLER(length, MAX_INSTRUCTIONS);
    Function *function =
        take_array(l, &program->arena, 1, sizeof(Function) + length * sizeof(Slot));
    if (!function) return false;
    bool is_variadic = info->flags & FUNCTION_VARIADIC;
    *function = (Function){.program = program,
                           .info = info,
                           .length = length,
                           .cost = cost_of_code(length),
                           .frame_size = info->register_count * (uint32_t)sizeof(Value),
                           .register_count = (uint16_t)info->register_count,
                           .fewest = is_variadic ? UINT16_MAX : (uint16_t)info->fewest,
                           .most = is_variadic ? UINT16_MAX : (uint16_t)info->most,
                           .stack_hint = (uint16_t)(1 + info->register_count),
                           .is_closure = info->flags & FUNCTION_CLOSURE};
    program->functions[i] = function;
  }
  return program->functions;
}

// Keeps the instruction's line and handler, and gives its members their ids.
static bool link_instruction(Loader *l, Function *function, uint32_t position) {
  Instruction *instruction = &l->code.instructions.items[position];
  function->lines[position] = instruction->line;
  if (instruction->handler) {
    if (!function->handlers) {
      function->handlers = take_array(l, &l->program->arena, function->length, sizeof(uint32_t));
    }
    if (!function->handlers) return false;
    function->handlers[position] = instruction->handler;
  }
  for (int i = 0; i < MAX_OPERANDS; i++) {
    if (mt_opcodes[instruction->op].operands[i] != OPERAND_MEMBER) continue;
    instruction->operands[i] = member_id(l, instruction->operands[i]);
    if (instruction->operands[i] == 0) return false;
  }
  return true;
}

static bool load_function(Loader *l, Function *function) {
  const FunctionInfo *info = function->info;
  if (!accept(l, mt_code_read(&l->vm->memory, l->image, info, &l->code)) ||
      !accept(l, mt_verify_operands(l->image, info, &l->code))) {
    return false;
  }
  Arena *arena = &l->program->arena;
  uint32_t words = liveness_words(info->register_count);
  function->liveness =
      (Liveness){take_array(l, arena, function->length, words * sizeof(uint64_t)), words};
  function->lines = take_array(l, arena, function->length, sizeof(uint32_t));
  if (!function->liveness.sets || !function->lines ||
      !accept(l, mt_verify_flow(info, &l->code, function->liveness))) {
    return false;
  }
  for (uint32_t i = 0; i < function->length; i++) {
    if (!link_instruction(l, function, i)) return false;
  }
  mt_translate(l->vm, function, &l->code);
  if (!l->vm->config.unfused) mt_fuse(l->vm, function, &l->code);
  return true;
}

static bool load(Loader *l, Text bytes) {
  Program *program = new_object(&l->vm->heap, sizeof(Program), OBJECT_PROGRAM, 0, 0);
  if (!have_memory(l, program)) return false;
  *program = (Program){.header = program->header, .arena.memory = &l->vm->memory};
  l->program = program;
  l->image = &program->image;
  char *copy = take_array(l, &program->arena, bytes.size, 1);
  if (!copy) return false;
  if (bytes.size > 0) memcpy(copy, bytes.bytes, bytes.size);
  program->bytes = (Text){copy, bytes.size};
  if (!accept(l, mt_image_read(&l->vm->memory, program->bytes, &program->image)) ||
      !load_values(l) || !link_globals(l) || !link_structs(l) || !link_natives(l) ||
      !make_functions(l)) {
    return false;
  }
  for (uint32_t i = 0; i < l->image->functions.count; i++) {
    if (!load_function(l, program->functions[i])) return false;
  }
  return true;
}

Program *mt_program_load(mt_vm *vm, Text bytes, mt_result *result) {
  Loader l = {.vm = vm, .link_problems.memory = &vm->memory};
  bool loaded = load(&l, bytes);
  *result = l.verdict.result;
  if (*result == MT_ERROR_MEMORY) {
    mt_fail_for_memory(vm);
  } else if (!loaded) {
    mt_fail(vm, "%s", l.verdict.problem);
  }
  if (l.program) {
    l.program->weight = l.program->arena.size;
    mt_heap_note_large(&vm->heap, l.program->weight);
  }
  mt_code_free(&vm->memory, &l.code);
  mt_buffer_free(&l.link_problems);
  return loaded ? l.program : nullptr;
}

Value mt_program_check_borrowed(mt_vm *vm, const Program *program, bool may_borrow) {
  for (uint32_t i = 0; i < program->image.globals.count; i++) {
    const Global *global = program->globals[i];
    if (program->image.globals.items[i].is_borrowed && !(may_borrow && global->is_current)) {
      return REFUSE(vm, MT_ERROR_LINK, "it borrows `%t` from a program that it does not follow",
                    string_text(global->name));
    }
  }
  return NIL;
}

Array *mt_program_make_closures(mt_vm *vm, const Program *program) {
  Array *closures = mt_array_new(&vm->heap, program->image.globals.count);
  for (uint32_t i = 0; closures && i < program->image.globals.count; i++) {
    const GlobalInfo *info = &program->image.globals.items[i];
    if (info->kind != GLOBAL_FUNCTION || info->is_borrowed) continue;
    Closure *closure = new_object(&vm->heap, sizeof(Closure), OBJECT_CLOSURE, 0, 0);
    if (!closure) return nullptr;
    closure->function = program->functions[info->initial];
    array_add(closures, tagged_value(TAG_CLOSURE, closure));
  }
  return closures;
}

void mt_program_make_current(mt_vm *vm, Program *program) {
  for (uint32_t i = 1; i < vm->names.globals.count; i++)
    vm->names.globals.items[i]->is_current = false;
  for (uint32_t i = 0; i < program->image.globals.count; i++) {
    program->globals[i]->kind = (uint8_t)program->image.globals.items[i].kind;
    program->globals[i]->is_current = true;
  }
  vm->program = program;
}

void mt_program_install(mt_vm *vm, Program *program, const Array *closures) {
  for (uint32_t i = 0, taken = 0; i < program->image.globals.count; i++) {
    Global *global = program->globals[i];
    if (global->kind != GLOBAL_FUNCTION || program->image.globals.items[i].is_borrowed) continue;
    Value closure = closures->items[taken++];
    keep_for_cycle(&vm->heap, global->value);
    // A function stays the same value, so whatever holds it calls the new code.
    if (global->is_current) {
      keep_for_cycle(&vm->heap, tagged_value(TAG_OTHER, global->function->program));
      as_closure(global->value)->function = as_closure(closure)->function;
    }
    set_global(global, global->is_current ? global->value : closure, false);
  }
  mt_program_make_current(vm, program);
}
