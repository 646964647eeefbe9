// What each instruction means. The interpreter has the quick, common cases, built from the inline
// functions here, and leaves everything else to `mt_execute`.
#ifndef MT_RUNTIME_OPERATIONS_H
#define MT_RUNTIME_OPERATIONS_H

#include "runtime/map.h"
#include "runtime/vm.h"

// Runs the instruction at the task's `pc`, which the interpreter has passed over or which ran out
// of memory, and moves the task on. Gives nil or an interruption.
Value mt_execute(mt_vm *vm, Task *task);

// NaN unless both are numbers that the operator takes.
ALWAYS_INLINE double calculate(Opcode op, double a, double b) {
  switch (op) {
  case OP_ADD: return number_add(a, b);
  case OP_SUBTRACT: return number_subtract(a, b);
  case OP_MULTIPLY: return number_multiply(a, b);
  case OP_DIVIDE: return number_divide(a, b);
  case OP_REMAINDER: return number_remainder_if_quick(a, b);
  case OP_BIT_AND: return number_bit_and(a, b);
  case OP_BIT_OR: return number_bit_or(a, b);
  case OP_BIT_XOR: return number_bit_xor(a, b);
  case OP_SHIFT_LEFT: return number_shift_left(a, b);
  case OP_SHIFT_RIGHT: return number_shift_right(a, b);
  case OP_NEGATE: return -a;
  default: return number_bit_not(a);
  }
}

// Whether one of the four branches on order jumps.
ALWAYS_INLINE bool order_jumps(Opcode op, double left, double right) {
  bool holds =
      op == OP_IF_LESS || op == OP_UNLESS_LESS ? isless(left, right) : islessequal(left, right);
  return holds == (op == OP_IF_LESS || op == OP_IF_AT_MOST);
}

// ---- Fields and items

// The kinds of field that an instruction can cache.
typedef enum { FIELD_VALUE, FIELD_DOUBLE, FIELD_FLOAT } FieldKind;

typedef struct {
  Object *object;
  void *address;
  FieldKind kind;
} Field;

ALWAYS_INLINE Field field_in(Object *object, const Slot *slot, FieldKind kind) {
  char *start = kind == FIELD_VALUE ? (char *)object : ((HostObject *)object)->data;
  return (Field){object, start + cached_offset(slot), kind};
}

static inline uint16_t own_field_offset(const Member *member) {
  return (uint16_t)(offsetof(Instance, fields) + member->field * sizeof(Value));
}

// Finds the field if the value is of the struct that this instruction last met.
ALWAYS_INLINE bool find_cached_field(Value value, const Slot *slot, Field *field) {
  Object *object;
  if (!untag(value, TAG_INSTANCE, &object)) return false;
  if (LIKELY(object->shape == cached_shape(slot))) {
    *field = field_in(object, slot, FIELD_VALUE);
  } else if (object->shape + (FIELD_FLOAT << SHAPE_BITS) == cached_shape(slot)) {
    *field = field_in(object, slot, FIELD_FLOAT);
  } else if (object->shape + (FIELD_DOUBLE << SHAPE_BITS) == cached_shape(slot)) {
    *field = field_in(object, slot, FIELD_DOUBLE);
  } else {
    return false;
  }
  return true;
}

// NaN if it holds no number.
ALWAYS_INLINE double field_number(Field field) {
  if (field.kind == FIELD_VALUE) return number_at(field.address);
  return field.kind == FIELD_FLOAT ? *(float *)field.address : *(double *)field.address;
}

// The field holds a number, so there is no barrier.
ALWAYS_INLINE void set_field_number(Field field, double number) {
  if (field.kind == FIELD_VALUE) *(Value *)field.address = real_value(number);
  if (field.kind == FIELD_FLOAT) *(float *)field.address = (float)number;
  if (field.kind == FIELD_DOUBLE) *(double *)field.address = number;
}

// Null unless the value is an instance of one of the script's own structs.
ALWAYS_INLINE const StructType *own_struct(const mt_vm *vm, Value value) {
  Object *object;
  if (!untag(value, TAG_INSTANCE, &object) || object->kind != OBJECT_INSTANCE) return nullptr;
  return &vm->names.structs.items[object->shape];
}

// Makes a GET_FIELD or SET_FIELD hit its cache for this value, if it has the field. So that code
// which serves many structs misses once and not at each field, it does so for the next few too.
ALWAYS_INLINE bool cache_own_fields(const mt_vm *vm, Value value, Slot *first) {
  enum { MOST_CACHED_AT_ONCE = 12 };
  const StructType *type = own_struct(vm, value);
  if (!type) return false;
  uint16_t shape = as_object(value)->shape;
  Slot *slot = first;
  for (int i = 0; i < MOST_CACHED_AT_ONCE; i++, slot += slot->next_access) {
    const Member *member = find_member(type, slot->c);
    if (UNLIKELY(!member || member->method)) return slot != first;
    slot->cache = cache_of(shape, own_field_offset(member));
    if (slot->next_access == 0) break;
  }
  return true;
}

// METHOD, for a receiver that is not known to have the method. Gives false, having done nothing, if
// it needs `mt_get_method`.
ALWAYS_INLINE bool find_method(const mt_vm *vm, Value receiver, Slot *slot, Value callee[2]) {
  const StructType *type = own_struct(vm, receiver);
  const Member *member = type ? find_member(type, slot->c) : nullptr;
  if (!member || (member->method && !member->method->is_current)) return false;
  callee[0] = member->method ? member->method->value : as_instance(receiver)->fields[member->field];
  callee[1] = member->method ? receiver : UNSET;
  if (member->method) {
    slot->cache = cache_of(as_object(receiver)->shape, 0);
    slot->value = &member->method->value;
  }
  return true;
}

ALWAYS_INLINE bool find_array_item(Value array, double index, Value **item) {
  Object *object;
  uint64_t at;
  if (!untag(array, TAG_ARRAY, &object) || !whole_below(index, object->count, &at)) return false;
  *item = &((Array *)object)->items[at];
  return true;
}

// These give the result or an interruption.
Value mt_get_index(mt_vm *vm, Value container, Value key);
Value mt_set_index(mt_vm *vm, Value container, Value key, Value item);
Value mt_get_member(mt_vm *vm, Value object, Slot *slot);
Value mt_set_member(mt_vm *vm, Value object, Slot *slot, Value value);

// Of an instance, or a host object that is not dead.
Value mt_field_at(const mt_vm *vm, Value object, uint32_t index);

// Fills in the function to call and its receiver.
Value mt_get_method(mt_vm *vm, Value object, uint32_t member, Value callee[2]);

// Gives an index below `limit` as a number, or fails with the reason that it is none.
Value mt_check_index(mt_vm *vm, Value container, Value index, size_t limit);

// Gives nil if the value can be a map's key.
Value mt_check_key(mt_vm *vm, Value key);

// ---- Making objects, given the memory

ALWAYS_INLINE void copy_values(Value *to, const Value *from, size_t count) {
  for (size_t i = 0; i < count; i++) to[i] = from[i];
}

static inline size_t instance_size(size_t fields) {
  return sizeof(Instance) + fields * sizeof(Value);
}
static inline size_t closure_size(size_t captures) {
  return sizeof(Closure) + captures * sizeof(Value);
}

ALWAYS_INLINE Value fill_instance(Heap *heap, Instance *instance, const Slot *slot,
                                  const Value *base) {
  instance->header = slot->header;
  instance->header.color = heap->color;
  copy_values(instance->fields, base + slot->c, slot->d);
  return tagged_value(TAG_INSTANCE, instance);
}

ALWAYS_INLINE Value fill_closure(Heap *heap, Closure *closure, const Slot *slot,
                                 const Value *base) {
  init_object(heap, closure, OBJECT_CLOSURE, 0, slot->d);
  closure->function = slot->function;
  copy_values(closure->captures, base + slot->c, slot->d);
  return tagged_value(TAG_CLOSURE, closure);
}

ALWAYS_INLINE Value fill_cell(Heap *heap, Cell *cell, Value value) {
  init_object(heap, cell, OBJECT_CELL, 0, 0);
  cell->value = value;
  return tagged_value(TAG_OTHER, cell);
}

// ---- Loops. Counters are the bits of a value, and every use checks them, so whatever bytecode
// does they stay numbers.

enum { TURN_BITS = 52 };
constexpr uint64_t MOST_TURNS = (UINT64_C(1) << TURN_BITS) - 1;

// How many whole k from 0 up are below `steps`, allowing for rounding.
ALWAYS_INLINE Value turns_in(double steps) {
  Value exact;
  if (whole_below(steps, MOST_TURNS, &exact.bits)) return exact;
  steps -= 1e-9;
  if (UNLIKELY(!(steps > 0))) return (Value){};
  if (UNLIKELY(steps >= (double)MOST_TURNS)) return (Value){MOST_TURNS};
  int64_t whole = (int64_t)steps;
  return (Value){(uint64_t)whole + ((double)whole < steps)};
}

// Gives false if it is no number.
ALWAYS_INLINE bool count_turns(Value count, Value *turns) {
  if (UNLIKELY(!is_number(count))) return false;
  *turns = turns_in(as_number(count));
  return true;
}

// Gives false if a bound is no number, or the step is 0. `state` may overlap `bounds`.
ALWAYS_INLINE bool start_range(Value *state, const Value *bounds) {
  Value start = bounds[0];
  Value end = bounds[1];
  Value step = bounds[2];
  if (UNLIKELY(!is_number(start) || !is_number(end) || !is_number(step) || as_number(step) == 0))
    return false;
  state[0].bits = 0;
  state[1] = turns_in((as_number(end) - as_number(start)) / as_number(step));
  state[2] = start;
  state[3] = step;
  return true;
}

// Takes a turn, if the state has one left, and gives its number.
ALWAYS_INLINE bool next_turn(Value *state, uint64_t turns, double *turn) {
  uint64_t taken = state[0].bits;
  if (UNLIKELY(taken >= turns || taken >> TURN_BITS != 0)) return false;
  state[0].bits = taken + 1;
  *turn = (double)(int64_t)taken;
  return true;
}

// Turns the number of a turn into the range's value for it. No range that starts gives NaN.
ALWAYS_INLINE bool next_in_range(const Value *state, double *number) {
  *number = as_number(state[2]) + *number * as_number(state[3]);
  return LIKELY(*number == *number);
}

// EACH_NEXT or PAIR_NEXT over a map. Gives whether there is another turn.
bool mt_next_in_map(const Slot *slot, Value *base, Value *state);

// ---- Calls

// Whether a call with its registers at `base` needs only `enter_function`.
ALWAYS_INLINE bool can_enter(const Task *task, const Function *function, const Value *base,
                             uint32_t count) {
  return (LIKELY(count == function->most) ||
          (count >= function->fewest && count < function->most)) &&
         LIKELY(stack_has_room(task, base, function->frame_size));
}

// The callee is in the register below `base`, if it is a closure.
ALWAYS_INLINE void enter_function(const Function *function, Value *base, uint32_t count,
                                  const Slot *return_to, bool may_be_closure) {
  for (; UNLIKELY(count < function->most); count++) base[count] = UNSET;
  if (may_be_closure && function->is_closure) base[count] = base[-1];
  base[-1] = address_value(return_to);
}

// What a call instruction calls, given what its own register holds; or null.
static inline Function *callee_of(const Slot *call, Value own) {
  if (call->plain == RUN_CALL_FUNCTION) return call->function;
  if (call->plain == RUN_CALL_GLOBAL) return slot_global(call)->function;
  return is_closure(own) ? as_closure(own)->function : nullptr;
}

// Gives nil if the callee, which is this function or none, takes that many arguments.
Value mt_check_call(mt_vm *vm, Value callee, const Function *function, uint32_t count);

// Makes any of the four calls.
Value mt_call_function(mt_vm *vm, Task *task);

// ---- Defer blocks. The mark is negative within a block that was entered from another.

static inline void enter_defer(Task *task, Value *mark) {
  if (task_is(task, TASK_IN_DEFER)) *mark = number_value(-as_number(*mark));
  task_set(task, TASK_IN_DEFER);
}

static inline void leave_defer(Task *task, Value *mark) {
  if (as_number(*mark) < 0) {
    *mark = real_value(-as_number(*mark));
  } else {
    task_clear(task, TASK_IN_DEFER);
  }
}

#endif
