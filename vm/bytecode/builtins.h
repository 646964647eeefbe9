// The built-in functions. The compiler checks calls against this table; the runtime finds
// `mt_builtin_NAME`, in vm/lib/, by it. Bytecode holds the names, so the order is free.
#ifndef MT_BYTECODE_BUILTINS_H
#define MT_BYTECODE_BUILTINS_H

#include "base/common.h"

// The most parameters that a function declares, and the most arguments that a call passes.
enum { MAX_ARGUMENTS = 255 };

// Name, fewest and most arguments, and the parameters as the manual writes them.
// clang-format off
#define BUILTINS(X) \
  X(print, 0, MAX_ARGUMENTS, "...") \
  X(type, 1, 1, "x") \
  X(str, 1, 1, "x") \
  X(num, 1, 1, "s") \
  X(error, 1, 1, "msg") \
  X(assert, 1, 2, "cond, msg = \"assertion failed\"") \
  X(args, 0, 0, "") \
  \
  X(abs, 1, 1, "x") \
  X(floor, 1, 1, "x") \
  X(ceil, 1, 1, "x") \
  X(round, 1, 1, "x") \
  X(sign, 1, 1, "x") \
  X(sqrt, 1, 1, "x") \
  X(sin, 1, 1, "x") \
  X(cos, 1, 1, "x") \
  X(tan, 1, 1, "x") \
  X(asin, 1, 1, "x") \
  X(acos, 1, 1, "x") \
  X(atan2, 2, 2, "y, x") \
  X(exp, 1, 1, "x") \
  X(log, 1, 1, "x") \
  X(pow, 2, 2, "x, y") \
  X(hypot, 2, 2, "x, y") \
  X(min, 2, MAX_ARGUMENTS, "a, b, ...") \
  X(max, 2, MAX_ARGUMENTS, "a, b, ...") \
  X(clamp, 3, 3, "x, lo, hi") \
  X(lerp, 3, 3, "a, b, t") \
  X(rad, 1, 1, "degrees") \
  X(deg, 1, 1, "radians") \
  X(fixed, 2, 2, "x, digits") \
  X(random, 0, 2, "lo = 0, hi = 1") \
  X(random_int, 2, 2, "lo, hi") \
  X(seed, 1, 1, "n") \
  \
  X(len, 1, 1, "x") \
  X(push, 2, 2, "a, x") \
  X(pop, 1, 1, "a") \
  X(insert, 3, 3, "a, i, x") \
  X(remove, 2, 2, "a, i") \
  X(slice, 2, 3, "a, from, to = len") \
  X(array, 2, 2, "n, x") \
  X(copy, 1, 1, "x") \
  X(clear, 1, 1, "x") \
  X(reverse, 1, 1, "a") \
  X(contains, 2, 2, "a, x") \
  X(find, 2, 2, "a, x") \
  X(sort, 1, 1, "a") /* with `less`, it is the compiler's own, written in MT */ \
  X(keys, 1, 1, "m") \
  X(values, 1, 1, "m") \
  \
  X(split, 2, 2, "s, sep") \
  X(concat, 1, 2, "array, sep = \"\"") \
  X(replace, 3, 3, "s, old, new") \
  X(trim, 1, 1, "s") \
  X(upper, 1, 1, "s") \
  X(lower, 1, 1, "s") \
  X(starts_with, 2, 2, "s, start") \
  X(ends_with, 2, 2, "s, end") \
  X(chr, 1, 1, "code") \
  X(ord, 1, 1, "s") \
  \
  X(cancel, 1, 1, "t") \
  X(race, 1, MAX_ARGUMENTS, "t, u, ...") \
  X(pause, 1, 1, "t") \
  X(resume, 1, 1, "t") \
  X(signal, 0, 0, "") \
  X(queue, 0, 0, "") \
  X(emit, 1, 2, "sig, v = nil") \
  X(bind, 1, 1, "obj") \
  X(current, 0, 0, "") \
  X(root, 0, 0, "") \
  X(alive, 1, 1, "t") \
  X(status, 1, 1, "t") \
  X(value, 1, 1, "t") \
  X(frame, 0, 0, "") \
  X(time, 0, 0, "") \
  X(dt, 0, 0, "")
// clang-format on

typedef enum {
#define X(name, fewest, most, parameters) BUILTIN_##name,
  BUILTINS(X)
#undef X
      BUILTIN_COUNT
} Builtin;

typedef struct {
  const char *name;
  uint8_t fewest, most;
  const char *parameters;
} BuiltinInfo;

extern const BuiltinInfo mt_builtins[BUILTIN_COUNT];

// Gives BUILTIN_COUNT if there is none.
Builtin mt_find_builtin(Text name);

#endif
