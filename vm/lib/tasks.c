// Tasks, events and time.
#include "lib/library.h"
#include "runtime/array.h"
#include "runtime/ending.h"
#include "runtime/host_object.h"
#include "runtime/waiting.h"

#define EXPECT_TASK(index) EXPECT(index, is_handle(args[index]), "a task")

BUILTIN(cancel) {
  EXPECT_TASK(0);
  return mt_ending_cancel(vm, as_handle(args[0])) ? PAUSE_AFTER : NIL;
}

BUILTIN(race) {
  if (count > 1 || !is_array(args[0]))
    return mt_wait_race(vm, vm->scheduler.running, args, (uint32_t)count);
  const Array *contestants = as_array(args[0]);
  return mt_wait_race(vm, vm->scheduler.running, contestants->items, array_length(contestants));
}

BUILTIN(pause) {
  EXPECT_TASK(0);
  return mt_wait_pause(vm, as_handle(args[0]));
}

BUILTIN(resume) {
  EXPECT_TASK(0);
  mt_wait_resume(vm, as_handle(args[0]));
  return NIL;
}

BUILTIN(signal) { return new_signal(&vm->heap); }
BUILTIN(queue) { return new_queue(&vm->heap); }

BUILTIN(emit) {
  EXPECT(0, is_signal(args[0]) || is_queue(args[0]), "a signal or a queue");
  return mt_wait_emit(vm, args[0], count > 1 ? args[1] : NIL);
}

BUILTIN(bind) {
  EXPECT(0, is_host_object(args[0]), "a host object");
  return mt_object_bind(vm, vm->scheduler.running, as_host_object(args[0]));
}

BUILTIN(current) { return new_value(TAG_OTHER, need_handle(&vm->heap, vm->scheduler.running)); }
BUILTIN(root) { return tagged_value(TAG_OTHER, vm->scheduler.root->kin); }

BUILTIN(alive) {
  EXPECT_TASK(0);
  return bool_value(handle_is_alive(as_handle(args[0])));
}

BUILTIN(status) {
  static const char *const words[] = {"running", "paused", "done", "cancelled", "failed"};
  EXPECT_TASK(0);
  return mt_library_word(vm, text_of(words[handle_status(as_handle(args[0])) - MT_RUNNING]));
}

BUILTIN(value) {
  EXPECT_TASK(0);
  return as_handle(args[0])->value;
}

BUILTIN(frame) { return vm->readings.frame; }
BUILTIN(time) { return vm->readings.time; }
BUILTIN(dt) { return vm->readings.step; }
