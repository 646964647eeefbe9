// Looking inside a VM.
#include "api/api.h"
#include "runtime/text.h"

// A task that has yielded is not blocked: it keeps its place among the ready ones.
static bool is_waiting(const mt_vm *vm, const Task *task) {
  return task_is(task, TASK_BLOCKED) ||
         (task->wait == WAIT_FRAMES && !follows_kept(&vm->scheduler, task));
}

static const char *waiting_for(const mt_vm *vm, const Task *task) {
  static const char *const reasons[] = {
      [WAIT_FRAMES] = "a later frame",
      [WAIT_SECONDS] = "time to pass",
      [WAIT_FOREVER] = "a sleep that never ends",
      [WAIT_CHILDREN] = "its children",
      [WAIT_TASK] = "a task to end",
      [WAIT_SIGNAL] = "a signal",
      [WAIT_QUEUE] = "a queue",
      [WAIT_ALL] = "several tasks to end",
      [WAIT_HOST] = "the host",
      [WAIT_RACE] = "a race to be won",
  };
  return is_waiting(vm, task) ? reasons[task->wait] : "its turn";
}

// The instruction that a frame is at, for a person: after a pause, that is the pause.
static const Slot *shown_slot(const Task *task, Frame frame) {
  bool has_moved_on = frame.base == task->base && task->wait >= WAIT_FRAMES &&
                      task->wait <= WAIT_FOREVER && frame.pc->position > 0 &&
                      slot_opcode(frame.pc - 1) >= OP_YIELD &&
                      slot_opcode(frame.pc - 1) <= OP_SLEEP_FRAMES;
  return frame.pc - has_moved_on;
}

static int64_t frames_left(const mt_vm *vm, const Task *task) {
  if (!has_timer(task) || !is_waiting(vm, task)) return -1;
  int64_t left = time_left(task, &vm->clock);
  return task->wait == WAIT_FRAMES ? left : LARGER(frames_covering(left - FORGIVEN_TICKS), 1);
}

static mt_task_info describe_task(const mt_vm *vm, Task *task, size_t depth) {
  Frame frame = innermost_frame(task);
  while (!mt_frame_is_shown(frame.pc, nullptr) && leave_frame(task, &frame)) continue;
  mt_task_info info = {.id = task->age,
                       .depth = depth,
                       .name = mt_task_name(task),
                       .place = mt_place_of(shown_slot(task, frame)),
                       .origin = mt_place_of(mt_task_origin(task)),
                       .waiting = waiting_for(vm, task),
                       .frames_left = frames_left(vm, task),
                       .paused = task_is(task, TASK_FROZEN)};
  if (vm->scheduler.urgent == &task->link) { // A stop has cut its turn short.
    info.place = mt_place_of(frame.pc);
    info.waiting = "the rest of its turn";
    info.frames_left = -1;
  }
  if (frame.base == stack_bottom(task)) info.place.function = info.name;
  const Handle *joined = task->wait == WAIT_TASK ? as_handle(task->base[task->pc->b]) : nullptr;
  if (joined && joined->task) info.awaited = joined->task->age;
  return info;
}

// Siblings are listed youngest first, and shown oldest first.
static Task *oldest_child(const Task *task) {
  Link *link = task_children(task);
  while (link && link->next) link = link->next;
  return link ? sibling_task(link) : nullptr;
}

static Task *next_younger_sibling(const Task *task) {
  if (task->sibling.back == &task_parent(task)->children) return nullptr;
  return sibling_task(OWNER_OF(task->sibling.back, Link, next));
}

mt_result mt_each_task(mt_vm *vm, void (*visit)(void *user, const mt_task_info *task), void *user) {
  if (is_busy(vm)) return refuse_in_callback(vm);
  if (!visit) return REFUSAL(vm, MT_ERROR_VALUE, "the callback is NULL");
  int nest_depth = forbid_scripts(vm);
  FloatMode mode;
  float_mode_enter(&mode);
  size_t depth = 0;
  for (Task *task = oldest_child(vm->scheduler.root); task;) {
    mt_task_info info = describe_task(vm, task, depth);
    Callback callback = start_callback(vm, nullptr);
    vm->visited_task = task;
    visit(user, &info);
    end_callback(vm, callback, NIL);
    if (task_children(task)) {
      task = oldest_child(task);
      depth++;
      continue;
    }
    for (; depth > 0 && !next_younger_sibling(task); depth--) task = task_parent(task)->task;
    task = next_younger_sibling(task);
  }
  float_mode_leave(&mode);
  vm->visited_task = nullptr;
  vm->host.nest_depth = nest_depth;
  mt_api_take_notices(vm);
  return MT_OK;
}

static Task *inspected_task(const mt_vm *vm) {
  return vm->visited_task ? vm->visited_task : vm->scheduler.running;
}

mt_result mt_each_call(mt_vm *vm, bool (*visit)(void *user, const mt_place *call), void *user) {
  Task *task = inspected_task(vm);
  if (!visit) return REFUSAL(vm, MT_ERROR_VALUE, "the callback is NULL");
  if (!task || vm->visited_call.pc)
    return REFUSAL(vm, MT_ERROR_STATE, "no task is running or being visited");
  int nest_depth = forbid_scripts(vm);
  const Function *callee = nullptr;
  bool goes_on = true;
  for (Frame frame = innermost_frame(task); goes_on && frame.base > stack_bottom(task);
       leave_frame(task, &frame)) {
    if (mt_frame_is_shown(frame.pc, callee)) {
      mt_place place = mt_place_of(vm->visited_task ? shown_slot(task, frame) : frame.pc);
      vm->visited_call = frame;
      goes_on = visit(user, &place);
    }
    callee = function_at(frame.pc);
  }
  vm->visited_call.pc = nullptr;
  vm->host.nest_depth = nest_depth;
  return MT_OK;
}

static mt_value lend_local(mt_vm *vm, Task *task, Frame frame, uint32_t reg) {
  if (next_live_register(frame, frame.base == task->base, reg) != reg) {
    return REFUSE(vm, MT_ERROR_EXPIRED, "the variable is no longer needed");
  }
  // The host may store the value in an object that is already marked.
  if (!task_is_scanned(&vm->heap, task)) mt_collector_scan_task(&vm->heap, task);
  Value value = frame.base[reg];
  return lend(vm, is_cell(value) ? as_cell(value)->value : value);
}

mt_result mt_each_local(mt_vm *vm, void (*visit)(void *user, const char *name, mt_value value),
                        void *user) {
  Frame frame = vm->visited_call;
  if (!visit) return REFUSAL(vm, MT_ERROR_VALUE, "the callback is NULL");
  if (!frame.pc) return REFUSAL(vm, MT_ERROR_STATE, "no call is being visited");
  Task *task = inspected_task(vm);
  const Function *function = function_at(frame.pc);
  uint32_t position = (vm->visited_task ? shown_slot(task, frame) : frame.pc)->position;
  Code code = {};
  Verdict verdict = mt_code_read(&vm->memory, &function->program->image, function->info, &code);
  for (uint32_t i = 0; verdict.result == MT_OK && i < code.locals.count; i++) {
    const LocalInfo *local = &code.locals.items[i];
    if (position < local->start || position >= local->end) continue;
    visit(user, string_bytes(program_string(function->program, local->name)),
          lend_local(vm, task, frame, local->reg));
  }
  mt_code_free(&vm->memory, &code);
  return verdict.result == MT_OK ? MT_OK : mt_check(lend(vm, NO_MEMORY));
}

void mt_request_sample(mt_vm *vm) {
  atomic_fetch_add_explicit(&vm->sample_requests, 1, memory_order_relaxed);
}

mt_result mt_trace(mt_vm *vm, mt_tracer tracer, void *user) {
  if (is_busy(vm)) return refuse_in_callback(vm);
  vm->trace = (Trace){tracer, user, 0};
  vm->scheduler.unrivalled_below = 0;
  return MT_OK;
}

mt_stats mt_get_stats(const mt_vm *vm) {
  return (mt_stats){.frame_rate = vm->clock.rate,
                    .frames = (uint64_t)(vm->clock.frame + 1),
                    .work = budget_total_spent(&vm->budget),
                    .tasks_spawned = vm->scheduler.next_age - 1,
                    .tasks_failed = vm->failure_count,
                    .peak_tasks = vm->scheduler.peak_count,
                    .memory = vm->memory.used,
                    .peak_memory = vm->memory.peak,
                    .collections = vm->heap.cycles};
}
