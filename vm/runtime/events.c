// Signals and queues.
//
// A queue's item stays in the queue until its taker runs. Each item calls the oldest waiter, which
// runs its `wait` again; one that is frozen or cancelled first passes the call on.
#include "runtime/array.h"
#include "runtime/vm.h"
#include "runtime/waiting.h"

static inline void call_oldest_waiter(mt_vm *vm, Queue *queue) {
  if (queue->waiters) wake(&vm->scheduler, age_heap_take(&queue->waiters));
}

void mt_wait_leave_queue(mt_vm *vm, Task *task) {
  Queue *queue = as_queue(task->base[task->pc->b]);
  if (task_is(task, TASK_BLOCKED)) {
    mt_age_heap_remove(task);
  } else if (array_length(&queue->items) > 0) {
    call_oldest_waiter(vm, queue);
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

static void wake_all(mt_vm *vm, Signal *signal, Value item) {
  for (Batch *batch = roster_take_all(&signal->waiters); batch;
       batch = mt_batch_free(&vm->heap, batch)) {
    prefetch_batch(batch);
    for (uint32_t i = 0; i < batch->count; i++) {
      roster_dismiss(batch->tasks[i]);
      wake_with(&vm->scheduler, batch->tasks[i], item);
    }
    // They will probably all wait again, so the largest batch stays.
    if (batch->older) continue;
    batch->count = 0;
    signal->waiters = batch;
    return;
  }
}

Value mt_wait_emit(mt_vm *vm, Value source, Value item) {
  if (is_signal(source)) {
    wake_all(vm, as_signal(source), item);
    return NIL;
  }
  if (!array_push(&vm->heap, &as_queue(source)->items, item)) return NO_MEMORY;
  call_oldest_waiter(vm, as_queue(source));
  return NIL;
}
