// Waiting for time to pass, and stopping a task's time.
#include "runtime/vm.h"
#include "runtime/waiting.h"

Value mt_cannot_pause(mt_vm *vm) {
  if (task_is(vm->scheduler.running, TASK_HOSTED)) {
    return mt_fail(vm, "cannot pause in a call from the host; to take time, spawn a task");
  }
  return mt_fail(vm, "cannot pause inside a `defer` block");
}

// Only the sleep's length is kept while the task is frozen.
static Value sleep_for(mt_vm *vm, Task *task, Wait wait, int64_t length) {
  if (UNLIKELY(!can_pause(task))) return mt_cannot_pause(vm);
  block(task, wait);
  task->due = length;
  if (has_timer(task) && !task_is(task, TASK_FROZEN)) {
    task->due += present_for(task, &vm->clock);
    mt_timers_file(vm); // so that the next can sleep quickly
    mt_timers_add(vm, task);
  }
  task->pc++;
  return SWITCH_TASK;
}

// For a length that is not more than 0.
static Value no_sleep(mt_vm *vm, Value length) {
  if (as_number(length) <= 0) return NIL;
  return mt_fail(vm, "`sleep` needs a length of time, not %v", length);
}

Value mt_wait_frames(mt_vm *vm, Task *task, Value frames) {
  double count = as_number(frames);
  if (UNLIKELY(!(count > 0))) return no_sleep(vm, frames);
  if (UNLIKELY(count > (double)(LAST_FRAME - vm->clock.frame))) {
    return sleep_for(vm, task, WAIT_FOREVER, 0);
  }
  int64_t whole = (int64_t)count;
  return sleep_for(vm, task, WAIT_FRAMES, whole + ((double)whole < count));
}

Value mt_wait_seconds(mt_vm *vm, Task *task, Value seconds) {
  if (UNLIKELY(!(as_number(seconds) > 0))) return no_sleep(vm, seconds);
  int64_t length = ticks_of(&vm->clock, as_number(seconds));
  if (length < LAST_TICK) length = length_without_drift(task, &vm->clock, length);
  bool ever_ends = length < LAST_TICK - vm->clock.now - TICKS_PER_FRAME;
  return ever_ends ? sleep_for(vm, task, WAIT_SECONDS, length)
                   : sleep_for(vm, task, WAIT_FOREVER, 0);
}

Value mt_wait_publishing(mt_vm *vm, Task *task, Value published) {
  if (!can_pause(task)) return mt_cannot_pause(vm);
  Handle *handle = need_handle(&vm->heap, task);
  if (!handle) return NO_MEMORY;
  overwrite(&vm->heap, &handle->value, published);
  return sleep_for(vm, task, WAIT_FRAMES, 1);
}

static void freeze(mt_vm *vm, Task *task) {
  note_entry(&vm->scheduler, task);
  if (has_timer(task)) task->due = time_left(task, &vm->clock);
  task_set(task, TASK_FROZEN);
  if (task->wait == WAIT_QUEUE) {
    mt_wait_leave_queue(vm, task);
  } else if (has_timer(task) && task_is(task, TASK_BLOCKED)) {
    stop_waiting(&vm->heap, task);
  } else if (task->wait == WAIT_FRAMES && follows_kept(&vm->scheduler, task)) {
    task->wait = WAIT_NONE; // Its frame has come.
  } else if (task->wait == WAIT_FRAMES) {
    task_set(task, TASK_BLOCKED); // It has yielded, and its entry will come up too early.
  }
}

static void thaw(mt_vm *vm, Task *task) {
  task_clear(task, TASK_FROZEN);
  if (has_timer(task)) task->due = SMALLER(task->due + present_for(task, &vm->clock), LAST_TICK);
  if (!task_is(task, TASK_BLOCKED)) {
    if (!is_under_way(&vm->scheduler, task)) wake(&vm->scheduler, task);
  } else if (has_timer(task)) {
    mt_timers_add(vm, task);
  }
}

// Applies a change to `top` and to those of its descendants that no other pause holds.
static void change_tree(mt_vm *vm, Task *top, void (*change)(mt_vm *vm, Task *task)) {
  for (Task *task = top; task;) {
    bool is_held = task != top && task_handle(task) && task->kin->header.count > 0;
    if (!is_held) change(vm, task);
    charge(&vm->budget, 1);
    task = next_in_tree(task, top, !is_held);
  }
}

Value mt_wait_pause(mt_vm *vm, Handle *handle) {
  if (!handle_is_alive(handle)) return NIL;
  if (handle->header.count == UINT32_MAX) return mt_fail(vm, "the task is paused too many times");
  handle->header.count++;
  if (!task_is(handle->task, TASK_FROZEN)) change_tree(vm, handle->task, freeze);

  // A task that has frozen itself stops here if it can, and otherwise at its next pause.
  Task *caller = vm->scheduler.running;
  if (!caller || !task_is(caller, TASK_FROZEN) || !can_pause(caller)) return NIL;
  if (!mt_wait_is_within(vm, caller, handle)) return NIL;
  if (caller->wait == WAIT_START) caller->wait = WAIT_NONE;
  return PAUSE_AFTER;
}

void mt_wait_resume(mt_vm *vm, Handle *handle) {
  if (!handle_is_alive(handle) || handle->header.count == 0 || --handle->header.count > 0) return;
  bool has_parent = handle->parent && !task_is(handle->task, TASK_HOSTED);
  if (has_parent && task_is(handle->parent->task, TASK_FROZEN)) return;
  change_tree(vm, handle->task, thaw);
}
