// Looking inside a VM.
#include "api/api.h"

static const char *waiting_for(const Task *task) {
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
  return task_is(task, TASK_BLOCKED) ? reasons[task->wait] : "its turn";
}

static mt_place place_of_task(Task *task) {
  Frame frame = innermost_frame(task);
  // Only the waits that give a result stay at their instruction.
  bool has_moved_on = task->wait >= WAIT_FRAMES && task->wait <= WAIT_FOREVER;
  if (has_moved_on && frame.pc->position > 0) frame.pc--;
  while (!mt_frame_is_shown(frame.pc, NULL) && leave_frame(task, &frame)) continue;
  return mt_place_of(frame.pc);
}

// Siblings are listed youngest first, and shown oldest first.
static Task *oldest_child(const Task *task) {
  Link *link = task_children(task);
  while (link && link->next) link = link->next;
  return link ? sibling_task(link) : NULL;
}

static Task *next_younger_sibling(const Task *task) {
  if (task->sibling.back == &task_parent(task)->children) return NULL;
  return sibling_task(OWNER_OF(task->sibling.back, Link, next));
}

mt_result mt_each_task(mt_vm *vm, void (*visit)(void *user, const mt_task_info *task), void *user) {
  if (is_busy(vm)) return REFUSAL(vm, MT_ERROR_STATE, "this cannot be done from within a callback");
  if (!visit) return REFUSAL(vm, MT_ERROR_VALUE, "the callback is NULL");
  // No script can run now, so no task can end.
  vm->host.nest_depth = MT_MAX_NESTING;
  FloatMode mode;
  float_mode_enter(&mode);
  size_t depth = 0;
  for (Task *task = oldest_child(vm->scheduler.root); task;) {
    Callback callback = start_callback(vm, NULL);
    visit(user, &(mt_task_info){depth, place_of_task(task), waiting_for(task),
                                task_is(task, TASK_FROZEN)});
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
  vm->host.nest_depth = 0;
  mt_api_take_notices(vm);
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
