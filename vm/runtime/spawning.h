// SPAWN and SPAWN_IN.
#ifndef MT_RUNTIME_SPAWNING_H
#define MT_RUNTIME_SPAWNING_H

#include "runtime/operations.h"

// Gives the instruction's result, which is nil if nothing reads it.
Value mt_spawn_child(mt_vm *vm, Task *task);

// How many registers the child should have.
ALWAYS_INLINE size_t child_size(const Slot *spawn, const Value *base) {
  const Slot *call = spawn + 1;
  size_t size = (size_t)call->b + 1;
  const Function *function = callee_of(call, spawn->c > call->b ? base[spawn->b] : NIL);
  return LIKELY(function) ? LARGER(size, function->stack_hint) : size;
}

ALWAYS_INLINE void pass_arguments(Task *child, Slot *spawn, const Value *base) {
  child->pc = spawn + 1;
  copy_values(child->base + (child->pc->b + 1 - spawn->c), base + spawn->b, spawn->c);
}

// The usual case, in which all the memory is at hand. Gives false, having done nothing, in any
// other. The parent is alive, and not frozen.
ALWAYS_INLINE bool spawn_quickly(mt_vm *vm, Handle *parent, Slot *spawn, Value *base) {
  Scheduler *s = &vm->scheduler;
  Heap *heap = &vm->heap;
  size_t size = child_size(spawn, base);
  if (UNLIKELY(size > MOST_REGISTERS_INSIDE || !scheduler_has_room(s) || needs_every_turn(vm) ||
               (spawn->is_result_read && !pool_has(&heap->objects, sizeof(Handle)))))
    return false;
  Task *child = pool_take(&heap->tasks, record_size(size));
  if (UNLIKELY(!child)) return false;
  pass_arguments(init_task(heap, child, size), spawn, base);
  add_child(s, parent, child);
  append_ready(s, child);
  if (spawn->is_result_read) {
    Handle *handle = init_handle(heap, pool_take(&heap->objects, sizeof(Handle)), parent);
    attach_handle(child, handle, STATUS_ALIVE);
    base[spawn->a] = tagged_value(TAG_OTHER, handle);
  }
  return true;
}

#endif
