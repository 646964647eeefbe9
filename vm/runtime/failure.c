#include "runtime/failure.h"

#include "base/float_mode.h"
#include "base/number_text.h"
#include "base/utf8.h"
#include "runtime/natives.h"
#include "runtime/show.h"
#include "runtime/text.h"
#include "runtime/vm.h"

#include <inttypes.h>
#include <stdarg.h>

enum { MOST_CALLS_REPORTED = 48, MOST_SPAWNS_REPORTED = 16, LONGEST_QUOTE = 40 };

const char *mt_article_for(Text noun) {
  return noun.size > 0 && strchr("aeiouAEIO", noun.bytes[0]) ? "an" : "a";
}

static void describe_string(Buffer *out, Text text) {
  Text start = {text.bytes, SMALLER(text.size, LONGEST_QUOTE)};
  while (start.size < text.size && utf8_is_continuation(text.bytes[start.size])) start.size--;
  buffer_add_text(out, text_of("the string "));
  mt_show_quoted(out, start);
  if (start.size < text.size) buffer_add_text(out, text_of("..."));
}

static void describe(mt_vm *vm, Buffer *out, Value value) {
  Text type = mt_type_name(vm, value);
  if (is_string(value)) {
    describe_string(out, string_text(as_string(value)));
  } else if (is_number(value) || is_bool(value)) {
    mt_buffer_printf(out, "the %s ", type.bytes);
    mt_show(vm, out, value);
  } else {
    if (is_object(value)) mt_buffer_printf(out, "%s ", mt_article_for(type));
    buffer_add_text(out, type);
  }
}

Value mt_fail(mt_vm *vm, const char *format, ...) {
  Buffer *out = &vm->message;
  char digits[NUMBER_TEXT_SIZE];
  buffer_clear(out);
  FloatMode mode; // Any function of the API may refuse a number.
  float_mode_enter(&mode);
  va_list arguments;
  va_start(arguments, format);
  for (; *format; format++) {
    switch (*format == '%' ? *++format : '\0') {
    case 's': buffer_add_text(out, text_of(va_arg(arguments, const char *))); break;
    case 't': buffer_add_text(out, va_arg(arguments, Text)); break;
    case 'd': buffer_add_text(out, mt_number_format(va_arg(arguments, int), digits)); break;
    case 'u': mt_buffer_printf(out, "%" PRIu64, va_arg(arguments, uint64_t)); break;
    case 'n': buffer_add_text(out, mt_number_format(va_arg(arguments, double), digits)); break;
    case 'v': describe(vm, out, va_arg(arguments, Value)); break;
    default: buffer_add_byte(out, (uint8_t)*format);
    }
  }
  va_end(arguments);
  float_mode_leave(&mode);
  return FAILED;
}

Value mt_fail_for_memory(mt_vm *vm) {
  if (vm->config.memory_limit == 0) return mt_fail(vm, "out of memory");
  return mt_fail(vm, "out of memory: the limit is %u bytes", (uint64_t)vm->config.memory_limit);
}

Value mt_fail_for_budget(mt_vm *vm) {
  double budget = (double)vm->budget.per_frame;
  mt_budget_renew(&vm->budget);
  return mt_fail(vm, "the frame's budget of %n is spent: is there a loop with no `yield`?", budget);
}

const char *mt_failure_message(mt_vm *vm) {
  return vm->message.failed ? "out of memory" : mt_buffer_text(&vm->message).bytes;
}

Buffer mt_failure_set_aside(mt_vm *vm) {
  Buffer message = vm->message;
  vm->message = (Buffer){.memory = &vm->memory};
  return message;
}

void mt_failure_put_back(mt_vm *vm, Buffer message) {
  mt_buffer_free(&vm->message);
  vm->message = message;
}

// A program's own strings have no room to be added to in place, so they keep their NUL.
static const char *name_in(const Program *program, uint32_t index) {
  return string_bytes(program_string(program, index));
}

mt_place mt_place_of(const Slot *slot) {
  const Function *function = function_at(slot);
  if (!function->program) return (mt_place){"host", "", 0};
  return (mt_place){name_in(function->program, function->info->name),
                    name_in(function->program, function->info->file),
                    (int)function->lines[slot->position]};
}

bool mt_frame_is_shown(const Slot *pc, const Function *callee) {
  return !(function_at(pc)->info->flags & FUNCTION_HIDDEN) &&
         !(callee && callee->info->flags & FUNCTION_INITIALISER);
}

static void list_calls(mt_vm *vm, Task *task, mt_error *error, mt_place *calls) {
  const Function *callee = nullptr;
  for (Frame frame = innermost_frame(task); frame.base > stack_bottom(task);
       leave_frame(task, &frame)) {
    if (mt_frame_is_shown(frame.pc, callee)) {
      if (error->call_count < MOST_CALLS_REPORTED) {
        calls[error->call_count++] = mt_place_of(frame.pc);
      } else {
        error->calls_omitted++;
      }
    }
    callee = function_at(frame.pc);
    charge(&vm->budget, 1);
  }
  if (error->call_count == 0) calls[error->call_count++] = mt_place_of(mt_task_origin(task));
}

static void list_spawns(Task *task, mt_error *error, mt_place *spawns) {
  for (; task && task_parent(task); task = task_parent(task)->task) {
    if (!function_at(mt_task_origin(task))->program) continue;
    error->spawns_omitted = error->spawn_count == MOST_SPAWNS_REPORTED;
    if (error->spawns_omitted) return;
    spawns[error->spawn_count++] = mt_place_of(mt_task_origin(task));
  }
}

Value mt_failure_report(mt_vm *vm, Task *task) {
  mt_place calls[MOST_CALLS_REPORTED];
  mt_place spawns[MOST_SPAWNS_REPORTED];
  mt_error error = {.message = mt_failure_message(vm), .calls = calls, .spawns = spawns};
  list_calls(vm, task, &error, calls);
  list_spawns(task, &error, spawns);
  charge(&vm->budget, COST_OF_FAILURE);
  vm->failure_count++;
  if (!vm->config.error) return FAILED;

  Buffer message = mt_failure_set_aside(vm);
  Callback callback = start_callback(vm, vm->scheduler.running);
  bool was_reporting = vm->host.is_reporting;
  vm->host.is_reporting = true;
  vm->config.error(vm->config.user, &error);
  vm->host.is_reporting = was_reporting;
  mt_failure_put_back(vm, message);
  return end_callback(vm, callback, FAILED);
}
