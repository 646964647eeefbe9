// From a file's bytes to a Program: its names find their slots, and its code is checked and
// translated.
#include "bytecode/verify.h"
#include "runtime/array.h"
#include "runtime/map.h"
#include "runtime/text.h"
#include "runtime/translate.h"
#include "runtime/vm.h"

typedef struct {
  mt_vm *vm;
  Program *program;
  const Image *image;
  Code code;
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
  void *items = count < SIZE_MAX / 2 / item_size ? mt_arena_take(arena, count * item_size) : NULL;
  have_memory(l, items);
  return items;
}

Text mt_short_name(const String *name) {
  Text text = string_text(name);
  size_t start = text.size;
  while (start > 0 && text.bytes[start - 1] != ':') start--;
  return (Text){text.bytes + start, text.size - start};
}

void mt_program_release(Heap *heap, Program *program) {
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

// Gives the index that the table has for the name, entering `next` if it has none; or -1.
static int64_t enter_name(Loader *l, Map *table, uint32_t name, uint32_t next) {
  Value key = l->program->values->items[name];
  const MapEntry *entry = mt_map_find(&l->vm->heap, table, key);
  if (entry) return (int64_t)as_number(entry->item);
  return have_memory(l, mt_map_set(&l->vm->heap, table, key, real_value(next))) ? (int64_t)next
                                                                                : -1;
}

// Gives 0 on failure.
static uint16_t member_id(Loader *l, uint32_t name) {
  Names *names = &l->vm->names;
  uint32_t next = names->members.count;
  if (next > MAX_MEMBERS + 1) return accept(l, verdict_malformed("it has too many member names"));
  if (!have_memory(l, LIST_RESERVE(&l->vm->memory, &names->members, next + 1))) return 0;
  int64_t id = enter_name(l, names->member_ids, name, next);
  if (id == next) names->members.items[names->members.count++] = program_string(l->program, name);
  return id < 0 ? 0 : (uint16_t)id;
}

static bool link_globals(Loader *l) {
  Names *names = &l->vm->names;
  uint32_t count = l->image->globals.count;
  l->program->globals = take_array(l, &l->program->arena, count, sizeof(Global *));
  if (!l->program->globals) return false;
  for (uint32_t i = 0; i < count; i++) {
    uint32_t name = l->image->globals.items[i].name;
    uint32_t next = names->globals.count;
    Global *global = take_array(l, &names->arena, 1, sizeof(Global));
    if (!global || !have_memory(l, LIST_RESERVE(&l->vm->memory, &names->globals, next + 1)))
      return false;
    int64_t index = enter_name(l, names->global_indexes, name, next);
    if (index < 0) return false;
    if (index != next) return accept(l, verdict_malformed("two globals have one name"));
    *global = (Global){UNSET, program_string(l->program, name)};
    l->program->globals[i] = names->globals.items[names->globals.count++] = global;
  }
  return true;
}

static bool add_member(Loader *l, StructType *type, const MemberInfo *info, uint32_t index) {
  uint16_t id = member_id(l, info->name);
  if (id == 0) return false;
  if (find_member(type, id)) return accept(l, verdict_malformed("two members have one name"));
  uint32_t at = id;
  while (type->members[at & type->mask].id != 0) at++;
  bool is_field = index < type->field_count;
  type->members[at & type->mask] =
      (Member){id, (uint16_t)index, is_field ? NULL : l->program->globals[info->global]};
  if (is_field) type->fields[index] = id;
  return true;
}

static bool make_struct(Loader *l, const StructInfo *info, StructType *type) {
  uint32_t count = info->field_count + info->method_count;
  uint32_t places = 2;
  while (places < count * 2) places *= 2;
  String *full_name = program_string(l->program, info->name);
  Value name = mt_string_new(l->vm, mt_short_name(full_name));
  *type = (StructType){.full_name = full_name,
                       .name = as_string(name),
                       .is_extern = info->is_extern,
                       .field_count = (uint16_t)info->field_count,
                       .fields =
                           take_array(l, &l->vm->names.arena, info->field_count, sizeof(uint16_t)),
                       .mask = places - 1,
                       .members = take_array(l, &l->vm->names.arena, places, sizeof(Member))};
  if (!have_memory(l, !is_interruption(name) && type->fields && type->members)) return false;
  for (uint32_t i = 0; i < count; i++) {
    if (!add_member(l, type, &l->image->members.items[info->first_member + i], i)) return false;
  }
  return true;
}

static bool link_structs(Loader *l) {
  Names *names = &l->vm->names;
  uint32_t count = l->image->structs.count;
  if (count > MAX_STRUCTS) return accept(l, verdict_malformed("it has too many structs"));
  l->program->shapes = take_array(l, &l->program->arena, count, sizeof(uint16_t));
  if (!l->program->shapes) return false;
  for (uint32_t i = 0; i < count; i++) {
    const StructInfo *info = &l->image->structs.items[i];
    uint32_t next = names->structs.count;
    StructType type;
    if (!make_struct(l, info, &type) ||
        !have_memory(l, LIST_RESERVE(&l->vm->memory, &names->structs, next + 1))) {
      return false;
    }
    int64_t shape = enter_name(l, names->shapes, info->name, next);
    if (shape < 0) return false;
    if (shape != next) return accept(l, verdict_malformed("two structs have one name"));
    names->structs.items[names->structs.count++] = type;
    l->program->shapes[i] = (uint16_t)shape;
  }
  return true;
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
  mt_translate(function, &l->code);
  if (!l->vm->config.unfused) mt_fuse(function, &l->code);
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
      !load_values(l) || !link_globals(l) || !link_structs(l) || !make_functions(l)) {
    return false;
  }
  for (uint32_t i = 0; i < l->image->functions.count; i++) {
    if (!load_function(l, program->functions[i])) return false;
  }
  return true;
}

Program *mt_program_load(mt_vm *vm, Text bytes, mt_result *result) {
  Loader l = {.vm = vm};
  bool loaded = load(&l, bytes);
  mt_code_free(&vm->memory, &l.code);
  *result = l.verdict.result;
  if (loaded) return l.program;
  if (*result == MT_ERROR_MEMORY) {
    mt_fail_for_memory(vm);
  } else {
    mt_fail(vm, "%s", l.verdict.problem);
  }
  return NULL;
}

bool mt_program_install(mt_vm *vm, Program *program) {
  for (uint32_t i = 0; i < program->image.globals.count; i++) {
    const GlobalInfo *info = &program->image.globals.items[i];
    if (info->kind != GLOBAL_FUNCTION) continue;
    Closure *closure = new_object(&vm->heap, sizeof(Closure), OBJECT_CLOSURE, 0, 0);
    if (!closure) return false;
    closure->function = program->functions[info->initial];
    program->globals[i]->value = tagged_value(TAG_CLOSURE, closure);
  }
  return true;
}
