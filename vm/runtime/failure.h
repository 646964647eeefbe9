// Saying what went wrong, and where.
#ifndef MT_RUNTIME_FAILURE_H
#define MT_RUNTIME_FAILURE_H

#include "runtime/task.h"

// There is always room for a message of this size.
enum { USUAL_MESSAGE_SIZE = 500 };

// Sets the VM's message and gives FAILED. The format knows %s, %d (an int), %u (a uint64_t),
// %t (a Text), %n (a double) and %v, which describes a Value: `the number 3`, `an array`.
Value mt_fail(mt_vm *vm, const char *format, ...);

Value mt_fail_for_memory(mt_vm *vm);
Value mt_fail_for_budget(mt_vm *vm);

// The message, terminated.
const char *mt_failure_message(mt_vm *vm);

// Around a callback, so that what it does cannot overwrite the message.
Buffer mt_failure_set_aside(mt_vm *vm);
void mt_failure_put_back(mt_vm *vm, Buffer message);

// Tells the host that the running task has failed, with the VM's message. Gives FAILED, or
// SWITCH_TASK if the host has cancelled it.
Value mt_failure_report(mt_vm *vm, Task *task);

// "a" or "an".
const char *mt_article_for(Text noun);

mt_place mt_place_of(const Slot *slot);

// Whether reports show this frame. `callee` is the function that it has called, or null.
bool mt_frame_is_shown(const Slot *pc, const Function *callee);

#endif
