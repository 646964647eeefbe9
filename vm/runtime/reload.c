// Puts a new version of the program into a running VM. Calls in progress keep the old code alive.
#include "runtime/nest.h"
#include "runtime/snapshot.h"
#include "runtime/text.h"

// Instances of the old struct would be all over the heap, where new code would meet them.
static Value check_structs(mt_vm *vm, const Program *old, Program *program) {
  const Names *names = &vm->names;
  bool *is_in_old = mt_arena_take(&program->arena, names->structs.count);
  if (!is_in_old) return NO_MEMORY;
  for (uint32_t i = 0; i < old->image.structs.count; i++) is_in_old[old->shapes[i]] = true;
  for (uint32_t i = 0; i < program->image.structs.count; i++) {
    const StructType *type = &names->structs.items[program->shapes[i]];
    if (is_in_old[program->shapes[i]] || type->host) continue;
    uint32_t namesake = mt_names_find(vm, TABLE_STRUCTS, string_text(type->full_name));
    while (namesake && !is_in_old[namesake]) namesake = names->structs.items[namesake].namesake;
    if (namesake) {
      return REFUSE(vm, MT_ERROR_LINK,
                    "the fields of struct `%t` have changed, which needs a restart",
                    string_text(type->name));
    }
  }
  return NIL;
}

// Whether it only makes a number, a bool or a string out of such things.
static bool is_pure(Builtin builtin) {
  switch (builtin) {
  case BUILTIN_type:
  case BUILTIN_str:
  case BUILTIN_num:
  case BUILTIN_len:
  case BUILTIN_slice:
  case BUILTIN_contains:
  case BUILTIN_find: return true;
  default:
    return (builtin >= BUILTIN_abs && builtin <= BUILTIN_fixed) ||
           (builtin >= BUILTIN_replace && builtin <= BUILTIN_ord);
  }
}

static bool is_constant_step(const Program *program, const Slot *slot) {
  if (mt_routine_meanings[slot->plain].memory_operand >= 0) {
    uintptr_t offset = (uintptr_t)slot->value - (uintptr_t)program->values->items;
    bool is_global = offset >= array_length(program->values) * sizeof(Value);
    if (is_global && !slot_global(slot)->is_constant) return false;
  }
  Opcode op = slot_opcode(slot);
  if (op == OP_BUILTIN || op == OP_BUILTIN2) return is_pure((Builtin)slot->b);
  return op == OP_MOVE || (op >= OP_ADD && op <= OP_UNLESS_AT_MOST) || op == OP_FORMAT ||
         op == OP_CLOSURE || op == OP_RETURN;
}

// A constant is a `let` made of literals, operators, pure built-ins, functions and other constants.
// One that makes an array, a map or a struct holds state, and is not.
static bool is_constant(const Program *program, const GlobalInfo *info) {
  if (info->kind != GLOBAL_LET || info->is_constant) return info->kind != GLOBAL_VAR;
  const Function *initialiser = program->functions[info->initial];
  for (uint32_t i = 0; i < initialiser->length; i++) {
    if (!is_constant_step(program, &initialiser->slots[i])) return false;
  }
  return true;
}

static void find_constants(const Program *program) {
  for (uint32_t i = 0; i < program->image.globals.count; i++) {
    program->globals[i]->is_constant = program->image.globals.items[i].kind == GLOBAL_FUNCTION;
  }
  for (uint32_t i = 0; i < program->image.globals.count; i++) {
    program->globals[i]->is_constant = is_constant(program, &program->image.globals.items[i]);
  }
}

// Marks the variables that this reload is to initialise.
static void choose_variables(const Program *old, const Program *program) {
  // A `let` that was a constant has no state to keep. One that is unset is still to be reached by
  // the old top level.
  find_constants(old);
  for (uint32_t i = 0; i < program->image.globals.count; i++) {
    Global *global = program->globals[i];
    if (global->kind == GLOBAL_FUNCTION) continue;
    if (!global->is_current) set_global(global, UNSET, true);
    if (is_unset(global->value)) continue;
    global->awaits_reload =
        global->is_constant && program->image.globals.items[i].kind == GLOBAL_LET;
  }
  find_constants(program);
  for (uint32_t i = 0; i < program->image.globals.count; i++) {
    Global *global = program->globals[i];
    if (global->kind == GLOBAL_FUNCTION || is_unset(global->value)) continue;
    if (global->is_constant) {
      global->awaits_reload = true;
    } else if (global->awaits_reload) {
      set_global(global, UNSET, true);
    }
  }
}

// If this fails, a constant keeps its value, and a new variable waits for the next reload.
static bool initialise(mt_vm *vm, const Program *program, const GlobalInfo *info, Global *global) {
  Closure initialiser = {.function =
                             info->is_constant ? nullptr : program->functions[info->initial]};
  Value value = info->is_constant
                    ? *program_constant(program, info->initial)
                    : nest_call(vm, tagged_value(TAG_CLOSURE, &initialiser), nullptr, 0);
  bool succeeded = !is_interruption(value) && mt_check(value) == MT_OK;
  if (is_same(value, NO_MEMORY)) mt_fail_for_memory(vm);
  if (succeeded) global->value = value;
  global->awaits_reload = is_unset(global->value);
  return succeeded;
}

Value mt_program_replace(mt_vm *vm, Text bytecode) {
  mt_result result = MT_OK;
  Program *program = mt_program_load(vm, bytecode, &result);
  if (!program) return result == MT_ERROR_MEMORY ? NO_MEMORY : error_value(result);
  Value outcome = mt_program_check_borrowed(vm, program, false);
  if (is_nil(outcome)) outcome = check_structs(vm, vm->program, program);
  if (!is_nil(outcome)) return outcome;
  Array *closures = mt_program_make_closures(vm, program);
  if (!closures) return NO_MEMORY;

  choose_variables(vm->program, program);
  mt_program_install(vm, program, closures);
  for (uint32_t i = 0; i < program->image.globals.count; i++) {
    const GlobalInfo *info = &program->image.globals.items[i];
    if (program->globals[i]->awaits_reload && !initialise(vm, program, info, program->globals[i])) {
      outcome = error_value(MT_ERROR_SCRIPT);
    }
  }
  return outcome;
}
