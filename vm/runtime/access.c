// Reading and writing the items of containers and the members of structs.
#include "runtime/array.h"
#include "runtime/host_object.h"
#include "runtime/map.h"
#include "runtime/operations.h"
#include "runtime/text.h"
#include "runtime/vm.h"

Value mt_check_index(mt_vm *vm, Value container, Value index, size_t limit) {
  if (LIKELY(as_index(index) < limit)) return index;
  double number = as_number(index);
  if (floor(number) != number) return mt_fail(vm, "an index must be a whole number, not %v", index);
  double length = is_string(container) ? as_string(container)->length : as_object(container)->count;
  return mt_fail(vm, "index %n is out of range for %s of length %n", number,
                 is_string(container) ? "a string" : "an array", length);
}

Value mt_check_key(mt_vm *vm, Value key) {
  if (is_string(key) && !is_quick_key(key))
    charge_bytes(&vm->budget, string_size(as_string(key)) / 4);
  if (LIKELY(is_map_key(key))) return NIL;
  return mt_fail(vm, "a map's key cannot be %s", is_number(key) ? "nan" : "nil");
}

Value mt_get_index(mt_vm *vm, Value container, Value key) {
  if (is_map(container)) {
    if (is_interruption(mt_check_key(vm, key))) return FAILED;
    return mt_map_get(&vm->heap, as_map(container), key);
  }
  if (!is_array(container) && !is_string(container))
    return mt_fail(vm, "cannot index %v", container);
  size_t length =
      is_array(container) ? array_length(as_array(container)) : as_string(container)->length;
  if (is_interruption(mt_check_index(vm, container, key, length))) return FAILED;
  uint32_t at = (uint32_t)as_index(key);
  if (is_array(container)) return as_array(container)->items[at];
  return mt_string_slice(vm, as_string(container), at, at + 1);
}

Value mt_set_index(mt_vm *vm, Value container, Value key, Value item) {
  if (is_map(container)) {
    if (is_interruption(mt_check_key(vm, key))) return FAILED;
    return mt_map_set(&vm->heap, as_map(container), key, item) ? NIL : NO_MEMORY;
  }
  if (is_string(container))
    return mt_fail(vm, "cannot change %v: strings are immutable", container);
  if (!is_array(container)) return mt_fail(vm, "cannot index %v", container);
  Array *array = as_array(container);
  if (is_interruption(mt_check_index(vm, container, key, array_length(array)))) return FAILED;
  overwrite(&vm->heap, &array->items[as_index(key)], item);
  return NIL;
}

bool mt_next_in_map(const Slot *slot, Value *base, Value *state) {
  const MapEntry *entry = mt_map_next(as_map(state[1]), state[0].bits);
  if (entry) state[0].bits = (entry->serial + 1) & MOST_TURNS;
  base[slot->a] = entry ? entry->key : NIL;
  if (slot->plain == RUN_PAIR_NEXT) base[slot->b] = entry ? entry->item : NIL;
  return entry;
}

static Text member_name(const mt_vm *vm, uint32_t id) {
  return string_text(vm->names.members.items[id]);
}

// A method that a reload has removed is still there for the old code that declared it.
static bool has_method(mt_vm *vm, const Global *method) {
  if (LIKELY(method->is_current)) return true;
  const Task *task = vm->scheduler.running;
  const Program *program = task ? function_at(task->pc)->program : nullptr;
  for (uint32_t i = 0; program && i < program->image.globals.count; i++) {
    if (program->globals[i] == method) return true;
    charge(&vm->budget, 1);
  }
  return false;
}

static inline const Member *member_of(mt_vm *vm, Value object, uint32_t id) {
  const Member *member = is_instance(object) ? find_member(struct_of(vm, object), id) : nullptr;
  return member && member->method && !has_method(vm, member->method) ? nullptr : member;
}

static Value no_such_member(mt_vm *vm, Value object, uint32_t id, const char *kind) {
  Text name = member_name(vm, id);
  if (is_instance(object)) return mt_fail(vm, "%v has no %s `%t`", object, kind, name);
  if (mt_find_builtin(name) != BUILTIN_COUNT && !is_nil(object)) {
    return mt_fail(vm, "%v has no %s `%t`; write `%t(x, ...)`", object, kind, name, name);
  }
  if (is_map(object))
    return mt_fail(vm, "a map has no %s `%t`; write `m[\"%t\"]`", kind, name, name);
  return mt_fail(vm, "%v has no %s `%t`: it is not a struct", object, kind, name);
}

// Gives null after failing.
static const Member *find_field(mt_vm *vm, Value object, uint32_t id) {
  const Member *member = member_of(vm, object, id);
  if (UNLIKELY(!member)) {
    no_such_member(vm, object, id, "field");
  } else if (UNLIKELY(member->method)) {
    mt_fail(vm, "`%t` is a method of %v, and can only be called", member_name(vm, id), object);
  } else if (UNLIKELY(as_object(object)->shape == DEAD_SHAPE)) {
    mt_object_fail_released(vm, as_host_object(object));
  } else {
    return member;
  }
  return nullptr;
}

static void cache_field(mt_vm *vm, Value object, const Member *member, Slot *slot) {
  FieldKind kind = FIELD_VALUE;
  uint16_t place = own_field_offset(member);
  if (is_host_object(object)) {
    const HostField *field = &struct_of(vm, object)->host->fields[member->field];
    bool is_aligned = field->offset % host_field_size(field) == 0;
    if ((field->type != MT_DOUBLE && field->type != MT_FLOAT) || !is_aligned) return;
    kind = field->type == MT_DOUBLE ? FIELD_DOUBLE : FIELD_FLOAT;
    place = field->offset;
  }
  slot->cache = cache_of(kind << SHAPE_BITS | as_object(object)->shape, place);
}

Value mt_field_at(const mt_vm *vm, Value object, uint32_t index) {
  if (!is_host_object(object)) return as_instance(object)->fields[index];
  return mt_object_read(as_host_object(object), &struct_of(vm, object)->host->fields[index]);
}

Value mt_get_member(mt_vm *vm, Value object, Slot *slot) {
  const Member *member = find_field(vm, object, slot->c);
  if (!member) return FAILED;
  cache_field(vm, object, member, slot);
  return mt_field_at(vm, object, member->field);
}

static Value set_host_field(mt_vm *vm, Value object, const Member *member, Value value) {
  static const char *const wanted[] = {"a number", "a number",
                                       "a whole number that fits 32 signed bits",
                                       "a whole number that fits 32 unsigned bits", "a bool"};
  const HostField *field = &struct_of(vm, object)->host->fields[member->field];
  Text name = member_name(vm, member->id);
  if (field->read_only) return mt_fail(vm, "the field `%t` of %v is read-only", name, object);
  if (mt_object_write(as_host_object(object), field, value)) return NIL;
  return mt_fail(vm, "the field `%t` of %v needs %s, not %v", name, object, wanted[field->type],
                 value);
}

Value mt_set_member(mt_vm *vm, Value object, Slot *slot, Value value) {
  const Member *member = find_field(vm, object, slot->c);
  if (!member) return FAILED;
  if (!is_host_object(object)) {
    overwrite(&vm->heap, &as_instance(object)->fields[member->field], value);
  } else if (is_interruption(set_host_field(vm, object, member, value))) {
    return FAILED;
  }
  cache_field(vm, object, member, slot);
  return NIL;
}

Value mt_get_method(mt_vm *vm, Value object, uint32_t member, Value callee[2]) {
  const Member *found = member_of(vm, object, member);
  if (!found) return no_such_member(vm, object, member, "method");
  if (!found->method && !find_field(vm, object, member)) return FAILED;
  callee[0] = found->method ? found->method->value : mt_field_at(vm, object, found->field);
  callee[1] = found->method ? object : UNSET;
  return callee[0];
}
