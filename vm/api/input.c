// Running a console's input. It is a small program that borrows all the names of the one before, so
// the VM always has one current program, and an input that nothing refers to is garbage.
#include "api/api.h"

static bool declares_variable(const Program *program, uint32_t index) {
  const GlobalInfo *info = &program->image.globals.items[index];
  return info->kind != GLOBAL_FUNCTION && !info->is_borrowed;
}

// A VM that starts with an input has had no top level, which is as if that had ended.
static bool have_main_task(mt_vm *vm) {
  if (vm->main_task) return true;
  vm->main_task = new_handle(&vm->heap, nullptr);
  if (vm->main_task) vm->main_task->header.shape = STATUS_DONE;
  return vm->main_task;
}

// Gives nil, NO_MEMORY or an error value. Unless it gives nil, the VM is as it was.
static Value install_input(mt_vm *vm, Text bytecode) {
  mt_result result = MT_OK;
  Program *program = mt_program_load(vm, bytecode, &result);
  if (!program) return result == MT_ERROR_MEMORY ? NO_MEMORY : error_value(result);
  Value outcome = mt_program_check_borrowed(vm, program, true);
  if (!is_nil(outcome)) return outcome;
  Array *closures = mt_program_make_closures(vm, program);
  if (!closures || !have_main_task(vm)) return NO_MEMORY;
  for (uint32_t i = 0; i < program->image.globals.count; i++) {
    Global *global = program->globals[i];
    if (declares_variable(program, i) && !global->is_current) set_global(global, UNSET, false);
  }
  mt_program_install(vm, program, closures);
  return NIL;
}

static Value run_installed_input(mt_vm *vm) {
  const Program *program = vm->program;
  Closure top_level = {.function = program->functions[program->image.main]};
  Value result;
  WITH_MEMORY(vm, result, nest_call(vm, tagged_value(TAG_CLOSURE, &top_level), nullptr, 0));
  // No top level will come to a variable that this one has not.
  for (uint32_t i = 0; i < program->image.globals.count; i++) {
    Global *global = program->globals[i];
    if (declares_variable(program, i)) global->awaits_reload = is_unset(global->value);
  }
  return result;
}

mt_value mt_api_run_input(mt_vm *vm, Text bytecode) {
  FloatMode mode;
  float_mode_enter(&mode);
  Value outcome;
  WITH_MEMORY(vm, outcome, install_input(vm, bytecode));
  mt_value result = lend(vm, is_nil(outcome) ? run_installed_input(vm) : outcome);
  mt_collector_catch_up(vm);
  float_mode_leave(&mode);
  return result;
}
