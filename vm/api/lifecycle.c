// Making a VM, loading its program and stepping it.
#include "api/api.h"

mt_config mt_default_config() {
  return (mt_config){.memory_limit = (size_t)1 << 30, .budget = 500000000, .frame_rate = 60};
}

static bool is_valid_config(const mt_config *config) {
  return is_frame_rate(config->frame_rate) &&
         (config->arg_count == 0 || (config->arg_count > 0 && config->args));
}

mt_vm *mt_new(const mt_config *config) {
  mt_config chosen = config ? *config : mt_default_config();
  FloatMode mode;
  float_mode_enter(&mode);
  mt_vm *vm = is_valid_config(&chosen) ? mt_vm_new(&chosen, mt_library) : nullptr;
  float_mode_leave(&mode);
  return vm;
}

void mt_free(mt_vm *vm) {
  if (vm && !is_busy(vm)) mt_vm_free(vm);
}

const char *mt_last_error(const mt_vm *vm) { return mt_failure_message((mt_vm *)vm); }

void *mt_user(const mt_vm *vm) { return vm->config.user; }

// Gives nil, NO_MEMORY or an error value.
static Value load_program(mt_vm *vm, Text bytecode) {
  mt_result result = MT_OK;
  Program *program = mt_program_load(vm, bytecode, &result);
  if (!program) return result == MT_ERROR_MEMORY ? NO_MEMORY : error_value(result);
  Value outcome = mt_program_check_borrowed(vm, program, false);
  if (!is_nil(outcome)) return outcome;
  Array *closures = mt_program_make_closures(vm, program);
  Closure top_level = {.function = program->functions[program->image.main]};
  Value task = closures ? mt_host_spawn(vm, tagged_value(TAG_CLOSURE, &top_level), nullptr, 0,
                                        vm->scheduler.root->kin)
                        : NO_MEMORY;
  if (is_interruption(task)) return task;
  vm->main_task = as_handle(task);
  mt_program_install(vm, program, closures);
  return NIL;
}

mt_result mt_load(mt_vm *vm, const void *bytecode, size_t size) {
  if (vm->program) return REFUSAL(vm, MT_ERROR_STATE, "the VM already has a program");
  if (!bytecode) return REFUSAL(vm, MT_ERROR_VALUE, "the bytecode is NULL");
  Value outcome;
  FloatMode mode;
  float_mode_enter(&mode);
  WITH_MEMORY(vm, outcome, load_program(vm, (Text){bytecode, size}));
  float_mode_leave(&mode);
  return mt_check(lend(vm, outcome));
}

static mt_result run_frame(mt_vm *vm, double seconds, int64_t ticks) {
  if (is_busy(vm)) return refuse_in_callback(vm);
  if (atomic_load_explicit(&vm->stop_requested, memory_order_relaxed)) {
    atomic_store_explicit(&vm->stop_requested, false, memory_order_relaxed);
    return REFUSAL(vm, MT_STOPPED, "the host asked to stop");
  }
  vm->host.loans.count = 0;
  if (!vm->frame_is_open) {
    if (ticks >= LAST_TICK - vm->clock.now)
      return REFUSAL(vm, MT_ERROR_VALUE, "the clock has run out");
    vm->clock.step = seconds;
    mt_vm_start_frame(vm, 1, ticks);
  }
  vm->is_stepping = vm->frame_is_open = true;
  vm->frame_is_open = !mt_vm_run(vm, nullptr);
  vm->is_stepping = false;
  if (vm->frame_is_open) return REFUSAL(vm, MT_STOPPED, "the host asked to stop");
  mt_scheduler_end_frame(vm);
  return MT_OK;
}

mt_result mt_step(mt_vm *vm) { return mt_step_by(vm, vm->clock.nominal_step); }

mt_result mt_step_by(mt_vm *vm, double seconds) {
  FloatMode mode;
  float_mode_enter(&mode);
  mt_result result = seconds >= 0 ? run_frame(vm, seconds, ticks_of(&vm->clock, seconds))
                                  : REFUSAL(vm, MT_ERROR_VALUE, "a step must be 0 seconds or more");
  float_mode_leave(&mode);
  return result;
}

size_t mt_task_count(const mt_vm *vm) { return vm->scheduler.live_count; }

uint64_t mt_idle_frames(const mt_vm *vm) {
  if (is_busy(vm) || vm->frame_is_open || vm->host.notices || scheduler_has_entries(&vm->scheduler))
    return 0;
  return mt_timers_idle_frames(&vm->timers, &vm->clock);
}

mt_result mt_skip(mt_vm *vm, uint64_t frames) {
  if (is_busy(vm)) return refuse_in_callback(vm);
  if (frames == 0) return MT_OK;
  if (frames > mt_idle_frames(vm))
    return REFUSAL(vm, MT_ERROR_VALUE, "not all of those frames are idle");
  if (frames > (uint64_t)((LAST_TICK - vm->clock.now) / TICKS_PER_FRAME)) {
    return REFUSAL(vm, MT_ERROR_VALUE, "the clock has run out");
  }
  vm->clock.step = vm->clock.nominal_step;
  mt_vm_start_frame(vm, (int64_t)frames, (int64_t)frames * TICKS_PER_FRAME);
  return MT_OK;
}

void mt_stop(mt_vm *vm) { atomic_store_explicit(&vm->stop_requested, true, memory_order_relaxed); }
