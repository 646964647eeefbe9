#include "runtime/operations.h"

#include "runtime/array.h"
#include "runtime/ending.h"
#include "runtime/map.h"
#include "runtime/natives.h"
#include "runtime/show.h"
#include "runtime/spawning.h"
#include "runtime/text.h"
#include "runtime/vm.h"
#include "runtime/waiting.h"

// One of the instruction's SOURCE operands: 0 for a, 1 for b, and so on.
ALWAYS_INLINE Value source(const Task *task, int operand) {
  const Slot *slot = task->pc;
  if (mt_routine_meanings[slot->plain].memory_operand == operand) return *slot->value;
  return task->base[operand == 0   ? slot->a
                    : operand == 1 ? slot->b
                    : operand == 2 ? slot->c
                                   : slot->d];
}

static Value arithmetic(mt_vm *vm, Opcode op, Value left, Value right) {
  static const char *const symbols[] = {"+", "-", "*",  "/",  "%", "&",
                                        "|", "^", "<<", ">>", "-", "~"};
  if (op == OP_ADD && is_string(left) && is_string(right)) {
    return mt_string_add(vm, as_string(left), as_string(right));
  }
  double result = calculate(op, as_number(left), as_number(right));
  if (op == OP_REMAINDER && result != result) {
    charge(&vm->budget, COST_OF_SLOW_NUMBER);
    result = mt_number_remainder(as_number(left), as_number(right));
  }
  bool is_bitwise = op >= OP_BIT_AND && op != OP_NEGATE;
  if (result == result || (!is_bitwise && is_number(left) && is_number(right))) {
    return number_value(result);
  }
  const char *symbol = symbols[op - OP_ADD];
  const char *whole = is_bitwise ? "whole " : "";
  if (op >= OP_NEGATE) return mt_fail(vm, "`%s` needs a %snumber, not %v", symbol, whole, left);
  bool meant_text = op == OP_ADD && (is_string(left) || is_string(right));
  return mt_fail(vm, "`%s` needs two %snumbers%s, not %v and %v%s", symbol, whole,
                 op == OP_ADD ? " or two strings" : "", left, right,
                 meant_text ? "; to put a value in text, write \"${x}\"" : "");
}

// Goes to the instruction's target, or else to the next one.
static Value branch(mt_vm *vm, Task *task, bool jumps) {
  if (jumps) charge(&vm->budget, task->pc->jump_cost);
  task->pc = jumps ? jump_target(task->pc) : task->pc + 1;
  return NIL;
}

static Value branch_on_order(mt_vm *vm, Task *task, Opcode op, Value left, Value right) {
  if (is_number(left) && is_number(right)) {
    return branch(vm, task, order_jumps(op, as_number(left), as_number(right)));
  }
  if (!is_string(left) || !is_string(right)) {
    return mt_fail(vm, "only two numbers or two strings have an order, not %v and %v", left, right);
  }
  charge_bytes(&vm->budget, SMALLER(string_size(as_string(left)), string_size(as_string(right))));
  return branch(vm, task, order_jumps(op, mt_string_compare(as_string(left), as_string(right)), 0));
}

static Value branch_on_equality(mt_vm *vm, Task *task, bool wanted, Value left, Value right) {
  if (is_string(left) && is_string(right) &&
      string_size(as_string(left)) == string_size(as_string(right))) {
    charge_bytes(&vm->budget, string_is_long(as_string(left)) ? string_size(as_string(left)) : 0);
  }
  return branch(vm, task, values_equal(left, right) == wanted);
}

// The interpreter has found that the loop cannot start.
static Value bad_loop(mt_vm *vm, Opcode op, const Value *bounds) {
  if (op == OP_REPEAT_START) return mt_fail(vm, "`repeat` needs a number, not %v", bounds[0]);
  for (int i = 0; i < (op == OP_RANGE_START ? 3 : 1); i++) {
    if (!is_number(bounds[i])) return mt_fail(vm, "a range needs numbers, not %v", bounds[i]);
  }
  return mt_fail(vm, "a range's step cannot be 0");
}

// The interpreter walks arrays and maps itself.
static Value next_in_string(mt_vm *vm, Task *task, bool wants_pair) {
  const Slot *slot = task->pc;
  Value *state = &task->base[wants_pair ? slot->c : slot->b];
  if (!is_string(state[1])) {
    const char *hint = is_number(state[1]) ? "; to count, write `for i in 0..n`" : "";
    return mt_fail(vm, "`for` needs an array, a map or a string, not %v%s", state[1], hint);
  }
  bool has_next = state[0].bits < as_string(state[1])->length;
  uint32_t at = (uint32_t)state[0].bits;
  Value character = has_next ? mt_string_slice(vm, as_string(state[1]), at, at + 1) : NIL;
  if (is_interruption(character)) return character;
  state[0].bits += has_next;
  task->base[slot->a] = wants_pair && has_next ? real_value(at) : character;
  if (wants_pair) task->base[slot->b] = character;
  return branch(vm, task, has_next);
}

static Value append(mt_vm *vm, Value array, const Value *items, size_t count) {
  if (!is_array(array)) return mt_fail(vm, "cannot append to %v", array);
  if (!array_reserve(&vm->heap, as_array(array), count)) return NO_MEMORY;
  for (size_t i = 0; i < count; i++) array_add(as_array(array), items[i]);
  return NIL;
}

static Value apply_builtin(mt_vm *vm, Builtin builtin, Value arguments) {
  uint32_t count = is_array(arguments) ? array_length(as_array(arguments)) : UINT32_MAX;
  if (count < mt_builtins[builtin].fewest || count > mt_builtins[builtin].most) {
    return mt_fail(vm, "cannot apply `%s` to %v", mt_builtins[builtin].name, arguments);
  }
  // A built-in may change any array that it is given, and this could be one.
  Value args[MAX_ARGUMENTS];
  copy_values(args, as_array(arguments)->items, count);
  return vm->builtins[builtin](vm, args, (int)count);
}

// The instructions that go on to the next one. Gives the result, if the instruction has one.
static Value evaluate(mt_vm *vm, Task *task, Opcode op) {
  Heap *heap = &vm->heap;
  Slot *slot = task->pc;
  Value *r = task->base;
  void *block = nullptr;
  switch (op) {
  case OP_NEGATE:
  case OP_BIT_NOT: return arithmetic(vm, op, r[slot->b], r[slot->b]);
  case OP_ARRAY: return mt_array_of(heap, r + slot->b, slot->c);
  case OP_APPEND: return append(vm, r[slot->a], r + slot->b, slot->c);
  case OP_MAP:
    charge(&vm->budget, COST_OF_OBJECT * (4 + (size_t)slot->b));
    return new_value(TAG_MAP, mt_map_new(heap, slot->b));
  case OP_FORMAT: return mt_show_as_string(vm, r + slot->b, slot->c, text_of(""));
  case OP_NEW:
    block = heap_take(heap, &heap->objects, instance_size(slot->d));
    return block ? fill_instance(heap, block, slot, r) : NO_MEMORY;
  case OP_CLOSURE:
    block = heap_take(heap, &heap->objects, closure_size(slot->d));
    return block ? fill_closure(heap, block, slot, r) : NO_MEMORY;
  case OP_CELL:
    block = heap_take(heap, &heap->objects, sizeof(Cell));
    return block ? fill_cell(heap, block, source(task, 1)) : NO_MEMORY;
  case OP_GET_CELL:
  case OP_SET_CELL: return mt_fail(vm, "a captured variable is missing its cell");
  case OP_GET_INDEX: return mt_get_index(vm, source(task, 1), source(task, 2));
  case OP_SET_INDEX: return mt_set_index(vm, source(task, 0), source(task, 1), source(task, 2));
  case OP_GET_FIELD: return mt_get_member(vm, r[slot->b], slot);
  case OP_SET_FIELD: return mt_set_member(vm, r[slot->a], slot, source(task, 1));
  case OP_METHOD: return mt_get_method(vm, r[slot->b], slot->c, r + slot->a);
  case OP_BUILTIN: return vm->builtins[slot->b](vm, r + slot->c, slot->d);
  case OP_BUILTIN2:
    return vm->builtins[slot->b](vm, (Value[]){source(task, 2), source(task, 3)}, 2);
  case OP_SPAWN:
  case OP_SPAWN_IN: return mt_spawn_child(vm, task);
  case OP_JOIN: return mt_wait_join(vm, task, r[slot->b]);
  case OP_APPLY: return apply_builtin(vm, (Builtin)slot->b, r[slot->c]);
  case OP_CALL_EXTERN: return call_native(vm, task, slot, r);
  case OP_YIELD: return mt_wait_frames(vm, task, real_value(1));
  case OP_PUBLISH: return mt_wait_publishing(vm, task, r[slot->a]);
  case OP_JOIN_CHILDREN: return mt_wait_children(vm, task);
  case OP_WAIT: return mt_wait_event(vm, task, r[slot->b]);
  case OP_SLEEP: return mt_wait_seconds(vm, task, source(task, 0));
  case OP_SLEEP_FRAMES: return mt_wait_frames(vm, task, source(task, 0));
  case OP_RETURNING: return mt_ending_return(vm, task, r[slot->a]);
  default:
    assert(op >= OP_ADD && op <= OP_SHIFT_RIGHT);
    return arithmetic(vm, op, source(task, 1), source(task, 2));
  }
}

Value mt_execute(mt_vm *vm, Task *task) {
  Slot *slot = task->pc;
  Meaning meaning = mt_routine_meanings[slot->plain];
  Opcode op = meaning.opcode;
  if (meaning.memory_operand >= 0 && UNLIKELY(is_unset(*slot->value))) {
    return mt_fail(vm, "`%t` is used before its declaration has run",
                   mt_short_name(slot_global(slot)->name));
  }
  switch (op) {
  case OP_IF_EQUAL:
  case OP_UNLESS_EQUAL:
    return branch_on_equality(vm, task, op == OP_IF_EQUAL, source(task, 0), source(task, 1));
  case OP_IF_LESS:
  case OP_UNLESS_LESS:
  case OP_IF_AT_MOST:
  case OP_UNLESS_AT_MOST: return branch_on_order(vm, task, op, source(task, 0), source(task, 1));
  case OP_REPEAT_START:
  case OP_COUNT_START:
  case OP_RANGE_START: return bad_loop(vm, op, task->base + slot->b);
  case OP_EACH_NEXT:
  case OP_PAIR_NEXT: return next_in_string(vm, task, op == OP_PAIR_NEXT);
  case OP_CALL:
  case OP_CALL_GLOBAL:
  case OP_CALL_FUNCTION:
  case OP_CALL_METHOD: return mt_call_function(vm, task);
  case OP_FINISH: return mt_ending_finish(vm, task, task->base[slot->a]);
  case OP_UNWIND: return mt_ending_go_on(vm, task);
  default: break;
  }
  Value result = evaluate(vm, task, op);
  if (is_interruption(result)) return result;
  if (mt_opcodes[op].operands[0] == OPERAND_OUT) task->base[slot->a] = result;
  task->pc += mt_opcodes[op].flow == FLOW_SPAWN ? SPAWN_LENGTH : 1;
  return NIL;
}
