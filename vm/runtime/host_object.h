// Host objects: C structs that scripts read and write in place.
#ifndef MT_RUNTIME_HOST_OBJECT_H
#define MT_RUNTIME_HOST_OBJECT_H

#include "runtime/host.h"

// A live object, or null.
HostObject *mt_object_find(const mt_vm *vm, uint32_t shape, uint64_t id);

// Makes a live one; or gives null.
HostObject *mt_object_new(mt_vm *vm, uint32_t shape, uint64_t id, void *data);

// The object is not dead.
Value mt_object_read(const HostObject *object, const HostField *field);

// Gives false if the value does not fit.
bool mt_object_write(HostObject *object, const HostField *field, Value value);

Value mt_object_fail_released(mt_vm *vm, const HostObject *object);

// `bind`.
Value mt_object_bind(mt_vm *vm, Task *task, HostObject *object);

// Releasing goes in three steps. First the id is freed; then the bound tasks are cancelled, one for
// each call that gives true; and when they have cleaned up, the object dies.
void mt_object_retire(mt_vm *vm, HostObject *object);
bool mt_object_cancel_next(mt_vm *vm, HostObject *object);
void mt_object_kill(mt_vm *vm, HostObject *object);

// For when the host is about to free the data. If a bound task has yet to clean up, the object gets
// a copy of it, and dies later. Otherwise it dies now.
void mt_object_let_go(mt_vm *vm, HostObject *object);

void mt_object_free_copy(mt_vm *vm, HostObject *object);

#endif
