#include "runtime/natives.h"

#include "runtime/host_object.h"
#include "runtime/map.h"
#include "runtime/show.h"
#include "runtime/text.h"
#include "runtime/vm.h"
#include "runtime/waiting.h"

Value mt_callback_give_way(mt_vm *vm, Callback callback, Value result) {
  Task *task = callback.task;
  if (task_is(task, TASK_UNWINDING)) {
    push_urgent(&vm->scheduler, task);
    return SWITCH_TASK;
  }
  if (is_interruption(result)) return result;
  if (task_is(task, TASK_BLOCKED)) {
    if (task->wait == WAIT_HOST) return SWITCH_TASK;
    task_clear(task, TASK_BLOCKED); // It has been woken already.
    result = vm->host.early_result;
    vm->host.early_result = NIL;
  }
  if (!(task->flags & ~callback.flags & TASK_FROZEN) || !can_pause(task)) return result;
  task->base[task->pc->a] = result;
  task->pc++;
  if (task->wait == WAIT_START) task->wait = WAIT_NONE;
  return SWITCH_TASK;
}

// ---- Natives

mt_type mt_host_type_of(Value value) {
  if (is_instance(value)) return is_host_object(value) ? MT_TYPE_OBJECT : MT_TYPE_STRUCT;
  return mt_check(value) != MT_OK ? MT_TYPE_ERROR : mt_simple_type(value);
}

static bool argument_fits(const Parameter *parameter, Value value) {
  if (parameter->wanted == WANTS_ANY || (parameter->allows_nil && is_nil(value))) return true;
  if (parameter->wanted == WANTS_INT) return is_int32(as_number(value));
  if (mt_host_type_of(value) != parameter->wanted) return false;
  return !is_host_object(value) || as_host_object(value)->shape == parameter->shape;
}

static Value refuse_argument(mt_vm *vm, const Native *native, int index, Value value) {
  const Parameter *parameter = &native->parameters[index];
  Text wanted = parameter->wanted == WANTS_INT ? text_of("whole number")
                : parameter->wanted == MT_TYPE_OBJECT
                    ? string_text(vm->names.structs.items[parameter->shape].name)
                    : text_of(mt_type_names[parameter->wanted]);
  return mt_fail(vm, "`%t` needs %s %t%s as argument %d, not %v", string_text(native->name),
                 mt_article_for(wanted), wanted, parameter->allows_nil ? " or nil" : "", index + 1,
                 value);
}

// Gives nil or an interruption.
static Value lend_arguments(mt_vm *vm, const Native *native, const Value *values, mt_value *args) {
  for (int i = 0; i < native->parameter_count; i++) {
    const Parameter *parameter = &native->parameters[i];
    if (!argument_fits(parameter, values[i])) return refuse_argument(vm, native, i, values[i]);
    if (parameter->wanted == MT_TYPE_OBJECT && is_host_object(values[i]) &&
        as_host_object(values[i])->life >= OBJECT_IS_COPIED) {
      return mt_object_fail_released(vm, as_host_object(values[i]));
    }
    args[i] = lend(vm, values[i]);
    if (mt_check(args[i]) != MT_OK) return NO_MEMORY;
  }
  return NIL;
}

Value mt_native_call_lending(mt_vm *vm, Task *task) {
  const Native *native = task->pc->native;
  Callback callback = start_callback(vm, task);
  mt_value args[MT_MAX_PARAMETERS];
  Value outcome = lend_arguments(vm, native, task->base + task->pc->c, args);
  return is_interruption(outcome) ? end_callback(vm, callback, outcome)
                                  : run_native(vm, native, args, callback);
}

// ---- Parking

Value mt_native_park(mt_vm *vm, Task *task) {
  if (!can_pause(task)) return mt_cannot_pause(vm);
  Handle *handle = need_handle(&vm->heap, task);
  Ticket *ticket = handle ? new_ticket(&vm->heap, handle, vm->host.last_ticket + 1) : nullptr;
  Value number = real_value((double)(vm->host.last_ticket + 1));
  if (!ticket ||
      !mt_map_set(&vm->heap, vm->host.tickets, number, tagged_value(TAG_OTHER, ticket))) {
    return NO_MEMORY;
  }
  vm->host.last_ticket++;
  link_push(&handle->watchers, &ticket->watcher.link);
  block(task, WAIT_HOST);
  return number;
}

static void forget_ticket(mt_vm *vm, Ticket *ticket) {
  link_remove(&ticket->watcher.link);
  mt_map_remove(&vm->heap, vm->host.tickets, real_value((double)ticket->number));
}

mt_result mt_native_wake(mt_vm *vm, mt_ticket number, Value result) {
  const MapEntry *entry = number <= vm->host.last_ticket
                              ? mt_map_find(&vm->heap, vm->host.tickets, real_value((double)number))
                              : nullptr;
  Ticket *ticket = entry ? as_pointer(entry->item) : nullptr;
  if (!ticket || !handle_is_alive(ticket->handle)) {
    return mt_check(REFUSE(vm, MT_ERROR_NOT_FOUND, "no task is parked with ticket %u", number));
  }
  forget_ticket(vm, ticket);
  Task *task = ticket->handle->task;
  if (task == vm->scheduler.running || task_is(task, TASK_PINNED)) {
    // Its native is still reading its registers. Only the outermost native can have parked.
    task->wait = WAIT_NONE;
    vm->host.early_result = result;
  } else {
    wake_with(&vm->scheduler, task, result);
  }
  return MT_OK;
}

// ---- Notices

static void abandon_ticket(mt_vm *vm, Ticket *ticket) {
  forget_ticket(vm, ticket);
  if (vm->config.abandoned) vm->config.abandoned(vm->config.user, ticket->number);
}

static void disown_object(mt_vm *vm, HostObject *object) {
  mt_object_retire(vm, object);
  if (mt_object_cancel_next(vm, object)) return;
  const HostStruct *type = vm->names.structs.items[object->shape].host;
  void *data = object->life == OBJECT_IS_COPIED ? nullptr : object->data;
  mt_object_kill(vm, object);
  if (data && type->disown) type->disown(type->user, object->id, data);
}

void mt_host_take_notice(mt_vm *vm) {
  Object *subject = OWNER_OF(vm->host.notices, Watcher, link)->subject;
  Callback callback = start_callback(vm, nullptr);
  Buffer message = mt_failure_set_aside(vm);
  if (subject->kind == OBJECT_TICKET) {
    abandon_ticket(vm, (Ticket *)subject);
  } else {
    disown_object(vm, (HostObject *)subject);
  }
  mt_failure_put_back(vm, message);
  end_callback(vm, callback, NIL);
}
