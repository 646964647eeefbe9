#include "runtime/vm.h"

#include "base/utf8.h"
#include "runtime/array.h"
#include "runtime/collector.h"
#include "runtime/ending.h"
#include "runtime/operations.h"
#include "runtime/text.h"

enum { HEADROOM_SHARE = 32, BYTES_COLLECTED_PER_UNIT = 4 };

static bool make_launcher(mt_vm *vm) {
  static const FunctionInfo info = {.flags = FUNCTION_HIDDEN, .register_count = 1};
  Arena *arena = &vm->names.arena;
  Function *launcher = mt_arena_take(arena, sizeof(Function) + LAUNCHER_LENGTH * sizeof(Slot));
  uint64_t *live_sets = mt_arena_take(arena, LAUNCHER_LENGTH * sizeof(uint64_t));
  if (!launcher || !live_sets) return false;
  *launcher = (Function){
      .info = &info, .liveness = {live_sets, 1}, .length = LAUNCHER_LENGTH, .register_count = 1};
  for (uint32_t i = 0; i < LAUNCHER_LENGTH; i++) {
    live_sets[i] = i % 2;
    Routine routine = i == LAUNCHER_RETURN_TO_HOST ? RUN_RETURN_TO_HOST : RUN_FINISH;
    launcher->slots[i] = (Slot){routine_address(vm, routine), .frame_offset = sizeof(Value),
                                .plain = RUN_FINISH, .position = i & 3};
  }
  vm->launcher = launcher;
  return true;
}

static bool copy_args(mt_vm *vm) {
  vm->args = mt_array_new(&vm->heap, (size_t)vm->config.arg_count);
  for (int i = 0; vm->args && i < vm->config.arg_count; i++) {
    Text text = text_of(vm->config.args[i]);
    Value arg = mt_utf8_valid_size(text) == text.size ? mt_string_new(vm, text) : NIL;
    if (is_interruption(arg)) return false;
    array_add(vm->args, arg);
  }
  return vm->args;
}

mt_vm *mt_vm_new(const mt_config *config, const BuiltinFunction *builtins) {
  Memory memory = mt_memory_new(config->allocator, config->memory_limit);
  mt_vm *vm = memory_take(&memory, sizeof *vm);
  if (!vm) return nullptr;
  memset(vm, 0, sizeof *vm);
  vm->memory = memory;
  vm->headroom = memory.limit / HEADROOM_SHARE;
  vm->memory.limit -= vm->headroom;
  vm->config = *config;
  vm->builtins = builtins;
  vm->clock =
      (Clock){.frame = -1, .rate = config->frame_rate, .nominal_step = 1 / config->frame_rate};
  vm->message.memory = vm->scratch.memory = &vm->memory;
  atomic_init(&vm->stop_requested, false);
  atomic_init(&vm->sample_requests, 0);
#ifdef THREADED_DISPATCH
  mt_vm_run(vm, nullptr);
#endif
  mt_budget_init(&vm->budget, config->budget);
  mt_vm_seed(vm, config->seed);
  if (mt_heap_init(&vm->heap, &vm->memory, config->stress_collector) && mt_names_init(vm) &&
      mt_host_init(vm) && copy_args(vm) && make_launcher(vm) && mt_scheduler_init(vm) &&
      buffer_reserve(&vm->message, USUAL_MESSAGE_SIZE)) {
    return vm;
  }
  mt_vm_free(vm);
  return nullptr;
}

void mt_vm_free(mt_vm *vm) {
  mt_scheduler_free(vm);
  mt_host_free(vm, &vm->host);
  mt_collector_free(&vm->heap);
  mt_names_free(vm);
  mt_buffer_free(&vm->message);
  mt_buffer_free(&vm->scratch);
  Memory memory = vm->memory;
  memory_give(&memory, vm, sizeof *vm);
}

void mt_vm_start_frame(mt_vm *vm, int64_t frames, int64_t ticks) {
  // Frame 0 is at time 0, whatever its step.
  if (vm->clock.frame < 0) ticks -= ticks / frames;
  vm->clock.frame += frames;
  vm->clock.now += ticks;
  vm->readings = read_clock(&vm->clock);
  budget_start_frame(&vm->budget);
  mt_scheduler_start_frame(vm);
  if (vm->heap.phase != COLLECTOR_IDLE || vm->heap.debt > 0) mt_collector_step(vm);
  // Requests so far would be put down to the first task.
  atomic_store_explicit(&vm->sample_requests, 0, memory_order_relaxed);
}

Value mt_vm_refuel(mt_vm *vm) {
  if (!mt_budget_refuel(&vm->budget)) return mt_fail_for_budget(vm);
  if (vm->config.sample) mt_trace_sample(vm);
  // A cycle must end even if the script has stopped allocating.
  if (vm->heap.phase != COLLECTOR_IDLE) mt_collector_step(vm);
  if (LIKELY(!atomic_load_explicit(&vm->stop_requested, memory_order_relaxed))) return NIL;
  Nest *nest = vm->host.nest;
  // A host's call cannot be finished later, so it has one more tank of fuel to finish now.
  if (nest && !nest->has_seen_stop) {
    nest->has_seen_stop = true;
    return NIL;
  }
  if (!nest || (!nest->outer && !vm->is_stepping)) {
    atomic_store_explicit(&vm->stop_requested, false, memory_order_relaxed);
  }
  if (nest) {
    nest->result = error_value(MT_STOPPED);
    return mt_fail(vm, "the host asked to stop");
  }
  vm->budget.fuel++; // Going on will cost a resumption that the script did not ask for.
  push_running(&vm->scheduler);
  vm->scheduler.running = nullptr;
  mt_trace_turn(vm, nullptr);
  return SWITCH_TASK;
}

// Runs the instruction once more, after freeing all that can be freed. From the second time in a
// frame that is paid for from the budget, so a heap that stays at its cap cannot stall the step.
static Value retry_after_collecting(mt_vm *vm, Task *task) {
  if (!spend(&vm->budget, 0)) return mt_fail_for_budget(vm);
  if (vm->budget.has_collected)
    charge(&vm->budget, (heap_size(&vm->heap) + vm->heap.tasks.size) / BYTES_COLLECTED_PER_UNIT);
  vm->budget.has_collected = true;
  mt_collector_collect(vm);
  Value outcome = mt_execute(vm, task);
  return is_same(outcome, NO_MEMORY) ? mt_fail_for_memory(vm) : outcome;
}

bool mt_vm_recover(mt_vm *vm, Task *task, Value interruption) {
  if (is_same(interruption, NO_MEMORY)) interruption = retry_after_collecting(vm, task);
  if (is_same(interruption, PAUSE_AFTER)) {
    task->base[task->pc->a] = NIL;
    task->pc++;
  } else if (is_same(interruption, FAILED)) {
    // The host's callback may cancel the task first.
    if (is_same(mt_failure_report(vm, task), FAILED)) mt_ending_fail(vm, task);
    // The report, the ending or a full collection may cost more than was left. That must not fail
    // the next task too.
    if (!spend(&vm->budget, 0)) mt_budget_renew(&vm->budget);
  }
  return !is_interruption(interruption);
}

// splitmix64.
void mt_vm_seed(mt_vm *vm, uint64_t seed) {
  for (size_t i = 0; i < COUNT_OF(vm->random); i++) {
    uint64_t word = seed += 0x9e3779b97f4a7c15U;
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9U;
    word = (word ^ word >> 27) * 0x94d049bb133111ebU;
    vm->random[i] = word ^ word >> 31;
  }
}
