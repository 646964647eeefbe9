// Values as text, as `print` and `str` give them.
#ifndef MT_RUNTIME_SHOW_H
#define MT_RUNTIME_SHOW_H

#include "base/buffer.h"
#include "runtime/object.h"

// For what is not a struct or a host object.
mt_type mt_simple_type(Value value);
extern const char *const mt_type_names[MT_TYPE_STRUCT];

// What `type` gives.
Text mt_type_name(const mt_vm *vm, Value value);

// Appends the value. Gives nil, or FAILED if the budget runs out. The buffer may have failed.
Value mt_show(mt_vm *vm, Buffer *out, Value value);

void mt_show_quoted(Buffer *out, Text text);

// Leaves the values in the VM's scratch buffer, with `separator` between them. Gives nil or an
// interruption.
Value mt_show_all(mt_vm *vm, const Value *values, size_t count, Text separator);

// The same as a new string.
Value mt_show_as_string(mt_vm *vm, const Value *values, size_t count, Text separator);

// Frees the scratch buffer if it has grown large.
void mt_show_done(mt_vm *vm);

#endif
