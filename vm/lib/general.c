// Printing, converting and failing.
#include "base/number_text.h"
#include "base/utf8.h"
#include "lib/library.h"
#include "runtime/array.h"
#include "runtime/natives.h"
#include "runtime/show.h"
#include "runtime/text.h"

#include <math.h>

enum { COST_OF_PRINT = 32 };

BUILTIN(print) {
  Value outcome = mt_show_all(vm, args, (size_t)count, text_of(" "));
  if (is_interruption(outcome)) return outcome;
  buffer_add_byte(&vm->scratch, '\n');
  charge(&vm->budget, COST_OF_PRINT);

  // The callback may run code that needs the scratch buffer.
  Buffer line = vm->scratch;
  vm->scratch = (Buffer){.memory = &vm->memory};
  Callback callback = start_callback(vm, vm->scheduler.running);
  if (!line.failed && vm->config.print)
    vm->config.print(vm->config.user, mt_buffer_text(&line).bytes, line.size);
  mt_buffer_free(&vm->scratch);
  vm->scratch = line;
  mt_show_done(vm);
  return end_callback(vm, callback, line.failed ? NO_MEMORY : NIL);
}

BUILTIN(type) {
  if (!is_instance(args[0])) return mt_library_word(vm, mt_type_name(vm, args[0]));
  return tagged_value(TAG_STRING, struct_of(vm, args[0])->name);
}

BUILTIN(str) { return mt_show_as_string(vm, args, 1, text_of("")); }

BUILTIN(num) {
  if (is_number(args[0])) return args[0];
  EXPECT_STRING(0);
  charge(&vm->budget, string_size(as_string(args[0])));
  Text text = mt_utf8_trim(string_text(as_string(args[0])));
  bool is_negative = text.size > 0 && text.bytes[0] == '-';
  if (is_negative || (text.size > 0 && text.bytes[0] == '+'))
    text = (Text){text.bytes + 1, text.size - 1};
  double number = INFINITY;
  if (!text_equals(text, text_of("inf")) && !mt_number_parse(text, &number)) return NIL;
  return real_value(is_negative ? -number : number);
}

static Value fail_with(mt_vm *vm, Value message) {
  Value outcome = mt_show_all(vm, &message, 1, text_of(""));
  if (is_interruption(outcome)) return outcome;
  mt_fail(vm, "%t", mt_buffer_text(&vm->scratch));
  mt_show_done(vm);
  return FAILED;
}

BUILTIN(error) { return fail_with(vm, args[0]); }

BUILTIN(assert) {
  if (is_truthy(args[0])) return args[0];
  return count > 1 ? fail_with(vm, args[1]) : mt_fail(vm, "assertion failed");
}

BUILTIN(args) {
  for (uint32_t i = 0; i < array_length(vm->args); i++) {
    if (is_nil(vm->args->items[i])) return mt_fail(vm, "argument %d is not UTF-8", (int)i + 1);
  }
  charge(&vm->budget, array_length(vm->args));
  return mt_array_of(&vm->heap, vm->args->items, array_length(vm->args));
}
