#include "runtime/task.h"

#include "runtime/vm.h"

enum {
  MOST_CALLS = 200000,
  // Depth is counted only when a stack larger than this doubles, so a call pays nothing for it.
  UNCOUNTED_STACK = 1 << 19,
};

static size_t stack_size(Task *task) {
  return (task->stack_end - (uint32_t)(uintptr_t)stack_bottom(task)) / sizeof(Value);
}

static void move_to_stack(Task *task, Value *stack, size_t size, size_t base) {
  task_set(task, TASK_SPILLED);
  task->registers[0] = address_value(stack);
  task->base = stack + base;
  set_stack_end(task, stack, size);
}

Task *mt_task_new(Heap *heap, size_t size) {
  bool spills = size > MOST_REGISTERS_INSIDE;
  Task *task = heap_take(heap, &heap->tasks, record_size(spills ? 1 : size));
  if (!task) return nullptr;
  init_task(heap, task, size);
  if (!spills) return task;
  Value *stack = new_block(heap, size * sizeof(Value));
  if (!stack) {
    mt_task_free(heap, task);
    return nullptr;
  }
  move_to_stack(task, stack, size, 0);
  return task;
}

void mt_task_free(Heap *heap, Task *task) {
  mt_task_drop_stack(heap, task);
  pool_give(&heap->tasks, task);
}

void mt_task_drop_stack(Heap *heap, Task *task) {
  if (!task_is(task, TASK_SPILLED)) return;
  free_block(heap, stack_bottom(task), stack_size(task) * sizeof(Value));
  task_clear(task, TASK_SPILLED);
}

static bool is_too_deep(Task *task) {
  size_t depth = 0;
  for (Frame frame = innermost_frame(task); leave_frame(task, &frame);) depth++;
  return depth >= MOST_CALLS;
}

// Later tasks that start in the same function get the room at once, in their own record.
static void remember_stack_size(Task *task, size_t size) {
  if (size > MOST_REGISTERS_INSIDE || task->base == stack_bottom(task)) return;
  Frame first = innermost_frame(task);
  while (first.base > stack_bottom(task) + 1) leave_frame(task, &first);
  Function *function = function_at(first.pc);
  function->stack_hint = (uint16_t)LARGER(function->stack_hint, size);
}

Value mt_task_grow_stack(mt_vm *vm, Task *task, size_t size) {
  if (stack_has_room(task, task->base, (uint32_t)(size * sizeof(Value)))) return NIL;
  Value *old = stack_bottom(task);
  size_t old_size = stack_size(task);
  size_t base = (size_t)(task->base - old);
  size_t new_size = stack_capacity_for(base + size);
  remember_stack_size(task, new_size);
  if (new_size > LARGEST_STACK || (new_size > UNCOUNTED_STACK && is_too_deep(task))) {
    return mt_fail(vm, "stack overflow: calls are nested more than %d deep", MOST_CALLS);
  }

  bool spilled = task_is(task, TASK_SPILLED);
  Value *stack =
      mt_heap_grow_block(&vm->heap, spilled ? old : nullptr, spilled ? old_size * sizeof(Value) : 0,
                         new_size * sizeof(Value));
  if (!stack) return NO_MEMORY;
  if (!spilled) memcpy(stack, old, old_size * sizeof(Value));
  move_to_stack(task, stack, new_size, base);
  return NIL;
}

Handle *mt_task_make_handle(Heap *heap, Task *task) {
  Handle *handle = new_handle(heap, task->kin);
  if (!handle) return nullptr;
  // The handle is born marked, so it is not where the collector would find the parent.
  if (task->kin) keep_for_cycle(heap, tagged_value(TAG_OTHER, task->kin));
  attach_handle(task, handle, task->status);
  return handle;
}

// ---- Age heaps

// Takes the first two trees off the list, or the only one, and makes one of them.
static Link *join_first_two(Link **trees) {
  Task *first = linked_task(*trees);
  link_remove(&first->link);
  if (!*trees) return &first->link;
  Task *second = linked_task(*trees);
  link_remove(&second->link);
  Task *older = first->age < second->age ? first : second;
  link_push(&older->followers, older == first ? &second->link : &first->link);
  return &older->link;
}

// Leaves the list with one tree, by pairing the trees and then joining the pairs from the last.
void mt_age_heap_pair_up(Link **trees) {
  if (!*trees || !(*trees)->next) return;
  Link *pairs = nullptr;
  while (*trees) link_push(&pairs, join_first_two(trees));
  while (pairs->next) link_push(&pairs, join_first_two(&pairs));
  link_move_all(&pairs, trees);
}

void mt_age_heap_remove(Task *task) {
  mt_age_heap_pair_up(&task->followers);
  Link **place = task->link.back;
  link_remove(&task->link);
  if (task->followers) link_push(place, task->followers);
  task->followers = nullptr;
}
