#include "lib/library.h"

#include "runtime/text.h"

const BuiltinFunction mt_library[BUILTIN_COUNT] = {
#define X(name, fewest, most, parameters) mt_builtin_##name,
    BUILTINS(X)
#undef X
};

Value mt_library_refuse(mt_vm *vm, const Value *args, int index, const char *wanted) {
  const BuiltinInfo *info =
      &mt_builtins[vm->host_builtin ? vm->host_builtin - 1 : vm->scheduler.running->pc->b];
  if (info->most == 1) return mt_fail(vm, "`%s` needs %s, not %v", info->name, wanted, args[index]);
  return mt_fail(vm, "`%s(%s)` needs %s as argument %d, not %v", info->name, info->parameters,
                 wanted, index + 1, args[index]);
}

Value mt_library_word(mt_vm *vm, Text word) {
  Value *shared = vm->words;
  while (is_string(*shared) && !text_equals(string_text(as_string(*shared)), word)) shared++;
  assert(shared < vm->words + SHARED_WORD_COUNT - 1);
  if (is_string(*shared)) return *shared;
  Value made = mt_string_new(vm, word);
  if (!is_interruption(made)) *shared = made;
  return made;
}
