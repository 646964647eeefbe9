// The built-in functions, and what they share. bytecode/builtins.h lists them.
#ifndef MT_LIB_LIBRARY_H
#define MT_LIB_LIBRARY_H

#include "runtime/vm.h"

// A built-in gives its result or an interruption. If that is NO_MEMORY it must have changed
// nothing, for it will be called again.
#define BUILTIN(name)                                                                     \
  Value mt_builtin_##name([[maybe_unused]] mt_vm *vm, [[maybe_unused]] const Value *args, \
                          [[maybe_unused]] int count)

#define X(name, fewest, most, parameters) BUILTIN(name);
BUILTINS(X)
#undef X

extern const BuiltinFunction mt_library[BUILTIN_COUNT];

// Fails, saying that the running built-in needs `wanted` for this argument.
Value mt_library_refuse(mt_vm *vm, const Value *args, int index, const char *wanted);

#define EXPECT(index, condition, wanted) \
  if (UNLIKELY(!(condition))) return mt_library_refuse(vm, args, index, wanted)

#define EXPECT_NUMBER(index) EXPECT(index, is_number(args[index]), "a number")
#define EXPECT_STRING(index) EXPECT(index, is_string(args[index]), "a string")
#define EXPECT_ARRAY(index) EXPECT(index, is_array(args[index]), "an array")

// A string for one of a few constant words, made once.
Value mt_library_word(mt_vm *vm, Text word);

// Where `part` first lies in `text` at or after `from`, in bytes; or SIZE_MAX. It is linear.
size_t mt_library_search(Text text, Text part, size_t from);

#endif
