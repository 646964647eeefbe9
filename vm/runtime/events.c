// Signals and queues.
//
// A queue's item stays in the queue until its taker runs. Each item calls the oldest waiter, which
// runs its `wait` again; one that is frozen or cancelled first passes the call on.
#include "runtime/array.h"
#include "runtime/vm.h"
#include "runtime/waiting.h"

void mt_wait_leave_queue(mt_vm *vm, Task *task) {
  Queue *queue = as_queue(task->base[task->pc->b]);
  if (task_is(task, TASK_BLOCKED)) {
    mt_age_heap_remove(task);
  } else if (array_length(&queue->items) > 0) {
    call_oldest_waiter(&vm->scheduler, queue);
  }
  task_clear(task, TASK_BLOCKED);
  task->wait = WAIT_NONE;
}

static Value wait_for_item(mt_vm *vm, Task *task, Queue *queue) {
  if (array_length(&queue->items) > 0) return take_from_queue(&vm->heap, task, queue);
  if (!can_pause(task)) return mt_cannot_pause(vm);
  wait_in_queue(task, queue);
  return SWITCH_TASK;
}

Value mt_wait_event(mt_vm *vm, Task *task, Value source) {
  if (is_signal(source)) {
    if (UNLIKELY(!can_pause(task))) return mt_cannot_pause(vm);
    if (!roster_add(&vm->heap, &as_signal(source)->waiters, task, FIRST_SIGNAL_BATCH))
      return NO_MEMORY;
    block(task, WAIT_SIGNAL);
    return SWITCH_TASK;
  }
  if (is_queue(source)) return wait_for_item(vm, task, as_queue(source));
  const char *hint = is_number(source)   ? "; to let time pass, use `sleep`"
                     : is_handle(source) ? "; to wait for a task, use `join`"
                                         : "";
  return mt_fail(vm, "`wait` needs a signal or a queue, not %v%s", source, hint);
}

// Newest first, which is usually youngest first, so that each goes just before the last.
void mt_wait_wake_all(mt_vm *vm, Signal *signal, Value item) {
  for (Batch *batch = signal->waiters; batch; batch = batch->older) {
    for (uint32_t i = 0; i < batch->count; i++) prefetch_waiter(batch->tasks[i], record_size(1));
    for (Task **place = batch->tasks + batch->count; place-- > batch->tasks;) {
      Task *task = *place;
      roster_dismiss(task);
      wake_with(&vm->scheduler, task, item);
    }
  }
  // They will probably all wait again, so the largest batch stays.
  Batch *largest = signal->waiters;
  largest->count = 0;
  while (largest->older) largest->older = mt_batch_free(&vm->heap, largest->older);
}

Value mt_wait_emit(mt_vm *vm, Value source, Value item) {
  if (is_queue(source) && !array_reserve(&vm->heap, &as_queue(source)->items, 1)) return NO_MEMORY;
  emit_within(vm, as_object(source), item);
  return NIL;
}
