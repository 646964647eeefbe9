#include "runtime/vm.h"

#include "runtime/collector.h"
#include "runtime/ending.h"
#include "runtime/map.h"
#include "runtime/operations.h"

enum { LAUNCHER_LENGTH = 2, HEADROOM_SHARE = 32, BYTES_COLLECTED_PER_UNIT = 4 };

static bool make_launcher(mt_vm *vm) {
  static const FunctionInfo info = {.flags = FUNCTION_HIDDEN, .register_count = 1};
  Arena *arena = &vm->names.arena;
  Function *launcher = mt_arena_take(arena, sizeof(Function) + LAUNCHER_LENGTH * sizeof(Slot));
  uint64_t *live_sets = mt_arena_take(arena, LAUNCHER_LENGTH * sizeof(uint64_t));
  if (!launcher || !live_sets) return false;
  live_sets[1] = 1;
  *launcher = (Function){
      .info = &info, .liveness = {live_sets, 1}, .length = LAUNCHER_LENGTH, .register_count = 1};
  launcher->slots[0] = (Slot){.routine = RUN_CALL, .plain = RUN_CALL};
  launcher->slots[1] = (Slot){.routine = RUN_FINISH, .plain = RUN_FINISH, .position = 1};
  vm->launcher = launcher;
  return true;
}

static bool init_names(mt_vm *vm) {
  Names *names = &vm->names;
  names->arena.memory = &vm->memory;
  names->global_indexes = mt_map_new(&vm->heap, 0);
  names->shapes = mt_map_new(&vm->heap, 0);
  names->member_ids = mt_map_new(&vm->heap, 0);
  return names->global_indexes && names->shapes && names->member_ids &&
         LIST_PUSH(&vm->memory, &names->structs, (StructType){0}) &&
         LIST_PUSH(&vm->memory, &names->members, NULL);
}

mt_vm *mt_vm_new(const mt_config *config, const BuiltinFunction *builtins) {
  Memory memory = mt_memory_new(config->allocator, config->memory_limit);
  mt_vm *vm = memory_take(&memory, sizeof *vm);
  if (!vm) return NULL;
  memset(vm, 0, sizeof *vm);
  vm->memory = memory;
  vm->headroom = memory.limit / HEADROOM_SHARE;
  vm->memory.limit -= vm->headroom;
  vm->config = *config;
  vm->builtins = builtins;
  vm->clock = (Clock){.frame = -1, .rate = config->frame_rate};
  vm->message.memory = vm->scratch.memory = &vm->memory;
  atomic_init(&vm->stop_requested, false);
  mt_budget_init(&vm->budget, config->budget);
  mt_vm_seed(vm, config->seed);
  if (mt_heap_init(&vm->heap, &vm->memory, config->stress_collector) && init_names(vm) &&
      make_launcher(vm) && mt_scheduler_init(vm) &&
      buffer_reserve(&vm->message, USUAL_MESSAGE_SIZE)) {
    return vm;
  }
  mt_vm_free(vm);
  return NULL;
}

void mt_vm_free(mt_vm *vm) {
  mt_scheduler_free(vm);
  mt_collector_free(&vm->heap);
  mt_arena_free(&vm->names.arena);
  LIST_FREE(&vm->memory, &vm->names.globals);
  LIST_FREE(&vm->memory, &vm->names.structs);
  LIST_FREE(&vm->memory, &vm->names.members);
  mt_buffer_free(&vm->message);
  mt_buffer_free(&vm->scratch);
  Memory memory = vm->memory;
  memory_give(&memory, vm, sizeof *vm);
}

Task *mt_vm_launch(mt_vm *vm, Function *function) {
  Task *task = mt_scheduler_add(vm, vm->scheduler.root->kin, 1 + (size_t)function->register_count);
  if (!task) return NULL;
  *task->base++ = address_value(&vm->launcher->slots[1]);
  task->pc = function->slots;
  return task;
}

void mt_vm_start_frame(mt_vm *vm, int64_t frames, int64_t ticks) {
  // Frame 0 is at time 0, whatever its step.
  if (vm->clock.frame < 0) ticks -= ticks / frames;
  vm->clock.frame += frames;
  vm->clock.now += ticks;
  mt_budget_start_frame(&vm->budget);
  mt_scheduler_start_frame(vm);
  // A cycle must end even if the script has stopped allocating.
  if (vm->heap.phase != COLLECTOR_IDLE || vm->heap.debt > 0) mt_collector_step(vm);
}

// Runs the instruction once more, after freeing all that can be freed. That is paid for from the
// budget, so a heap that stays at its cap cannot stall the frame.
static Value retry_after_collecting(mt_vm *vm, Task *task) {
  if (!spend(&vm->budget, 0)) return mt_fail_for_budget(vm);
  charge(&vm->budget, (heap_size(&vm->heap) + vm->heap.tasks.size) / BYTES_COLLECTED_PER_UNIT);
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
    mt_failure_report(vm, task);
    mt_ending_fail(vm, task);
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
