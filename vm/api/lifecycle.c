// Making a VM, loading its program and stepping it.
#include "lib/library.h"

enum { HIGHEST_FRAME_RATE = 10000 };

mt_config mt_default_config(void) {
  return (mt_config){.memory_limit = (size_t)1 << 30, .budget = 500000000, .frame_rate = 60};
}

mt_vm *mt_new(const mt_config *config) {
  mt_config chosen = config ? *config : mt_default_config();
  if (!(chosen.frame_rate >= 1 && chosen.frame_rate <= HIGHEST_FRAME_RATE) || chosen.arg_count < 0)
    return NULL;
  return mt_vm_new(&chosen, mt_library);
}

void mt_free(mt_vm *vm) {
  if (vm) mt_vm_free(vm);
}

const char *mt_last_error(const mt_vm *vm) { return mt_failure_message((mt_vm *)vm); }

static mt_result refuse(mt_vm *vm, mt_result result, const char *reason) {
  mt_fail(vm, "%s", reason);
  return result;
}

mt_result mt_load(mt_vm *vm, const void *bytecode, size_t size) {
  if (vm->program) return refuse(vm, MT_ERROR_STATE, "the VM already has a program");
  mt_result result = MT_OK;
  Program *program = mt_program_load(vm, (Text){bytecode, size}, &result);
  if (!program) return result;
  if (!mt_program_install(vm, program) ||
      !mt_vm_launch(vm, program->functions[program->image.main])) {
    mt_fail_for_memory(vm);
    return MT_ERROR_MEMORY;
  }
  vm->program = program;
  return MT_OK;
}

static mt_result step(mt_vm *vm, double seconds, int64_t ticks) {
  if (vm->is_stepping) return refuse(vm, MT_ERROR_STATE, "the VM is in the middle of a step");
  if (atomic_load_explicit(&vm->stop_requested, memory_order_relaxed)) {
    atomic_store_explicit(&vm->stop_requested, false, memory_order_relaxed);
    return refuse(vm, MT_STOPPED, "the host asked to stop");
  }
  if (!vm->frame_is_open) {
    if (ticks >= LAST_TICK - vm->clock.now)
      return refuse(vm, MT_ERROR_RANGE, "the clock has run out");
    vm->clock.step = seconds;
    mt_vm_start_frame(vm, 1, ticks);
  }
  vm->is_stepping = true;
  vm->frame_is_open = !mt_vm_run(vm);
  vm->is_stepping = false;
  if (vm->frame_is_open) return refuse(vm, MT_STOPPED, "the host asked to stop");
  mt_scheduler_end_frame(&vm->scheduler);
  return MT_OK;
}

mt_result mt_step(mt_vm *vm) { return step(vm, 1 / vm->clock.rate, TICKS_PER_FRAME); }

mt_result mt_step_by(mt_vm *vm, double seconds) {
  if (!(seconds >= 0)) return refuse(vm, MT_ERROR_RANGE, "a step must be 0 seconds or more");
  return step(vm, seconds, ticks_of(&vm->clock, seconds));
}

size_t mt_task_count(const mt_vm *vm) { return vm->scheduler.live_count; }

uint64_t mt_idle_frames(const mt_vm *vm) {
  if (vm->is_stepping || vm->frame_is_open || scheduler_has_entries(&vm->scheduler)) return 0;
  return mt_timers_idle_frames(&vm->timers, &vm->clock);
}

mt_result mt_skip(mt_vm *vm, uint64_t frames) {
  if (frames == 0) return MT_OK;
  if (frames > mt_idle_frames(vm))
    return refuse(vm, MT_ERROR_RANGE, "not all of those frames are idle");
  if (frames > (uint64_t)((LAST_TICK - vm->clock.now) / TICKS_PER_FRAME)) {
    return refuse(vm, MT_ERROR_RANGE, "the clock has run out");
  }
  vm->clock.step = 1 / vm->clock.rate;
  mt_vm_start_frame(vm, (int64_t)frames, (int64_t)frames * TICKS_PER_FRAME);
  return MT_OK;
}

void mt_stop(mt_vm *vm) { atomic_store_explicit(&vm->stop_requested, true, memory_order_relaxed); }
