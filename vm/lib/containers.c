// Arrays and maps, and the functions that take several kinds of container.
#include "base/utf8.h"
#include "lib/library.h"
#include "runtime/array.h"
#include "runtime/map.h"
#include "runtime/operations.h"
#include "runtime/text.h"

// Moving or comparing an item takes a fraction of the time of a loop turn.
static void charge_items(mt_vm *vm, size_t count) {
  charge_bytes(&vm->budget, count * sizeof(Value));
}

BUILTIN(len) {
  Value container = args[0];
  if (is_string(container)) return real_value(as_string(container)->length);
  EXPECT(0, is_array(container) || is_map(container) || is_queue(container),
         "an array, a map, a string or a queue");
  return real_value(as_object(container)->count);
}

BUILTIN(push) {
  EXPECT_ARRAY(0);
  return array_push(&vm->heap, as_array(args[0]), args[1]) ? NIL : NO_MEMORY;
}

BUILTIN(pop) {
  EXPECT_ARRAY(0);
  uint32_t length = array_length(as_array(args[0]));
  if (length == 0) return mt_fail(vm, "cannot pop from an empty array");
  return mt_array_remove(&vm->heap, as_array(args[0]), length - 1);
}

// Checks an index below `limit`, and pays for moving the items on its shorter side.
static bool prepare_to_move(mt_vm *vm, Value array, Value index, size_t limit) {
  if (is_interruption(mt_check_index(vm, array, index, limit))) return false;
  charge_items(vm, SMALLER((size_t)as_index(index), limit - (size_t)as_index(index)) / 4);
  return true;
}

BUILTIN(insert) {
  EXPECT_ARRAY(0);
  Array *array = as_array(args[0]);
  if (!prepare_to_move(vm, args[0], args[1], (size_t)array_length(array) + 1)) return FAILED;
  return mt_array_insert(&vm->heap, array, (uint32_t)as_index(args[1]), args[2]) ? NIL : NO_MEMORY;
}

BUILTIN(remove) {
  if (is_map(args[0])) {
    if (is_interruption(mt_check_key(vm, args[1]))) return FAILED;
    return mt_map_remove(&vm->heap, as_map(args[0]), args[1]);
  }
  EXPECT(0, is_array(args[0]), "an array or a map");
  if (!prepare_to_move(vm, args[0], args[1], array_length(as_array(args[0])))) return FAILED;
  return mt_array_remove(&vm->heap, as_array(args[0]), (uint32_t)as_index(args[1]));
}

static uint32_t clamp_bound(double bound, double length) {
  return (uint32_t)(bound < 0 ? LARGER(bound + length, 0) : SMALLER(bound, length));
}

static bool is_whole(Value value) {
  double number = as_number(value);
  return fabs(number) < 0x1p52 ? (double)(int64_t)number == number : number == number;
}

BUILTIN(slice) {
  EXPECT(0, is_array(args[0]) || is_string(args[0]), "an array or a string");
  for (int i = 1; i < count; i++) EXPECT(i, is_whole(args[i]), "a whole number");
  uint32_t length =
      is_array(args[0]) ? array_length(as_array(args[0])) : as_string(args[0])->length;
  uint32_t from = clamp_bound(as_number(args[1]), length);
  uint32_t to = count > 2 ? LARGER(from, clamp_bound(as_number(args[2]), length)) : length;
  if (is_string(args[0])) return mt_string_slice(vm, as_string(args[0]), from, to);
  charge_items(vm, to - from);
  return mt_array_of(&vm->heap, to > from ? as_array(args[0])->items + from : nullptr, to - from);
}

BUILTIN(array) {
  EXPECT(0, is_whole(args[0]) && as_number(args[0]) >= 0, "a whole number, 0 or more,");
  size_t length = (size_t)SMALLER(as_number(args[0]), (double)UINT32_MAX);
  Array *array = mt_array_new(&vm->heap, length);
  if (!array) return NO_MEMORY;
  for (size_t i = 0; i < length; i++) array->items[i] = args[1];
  array->header.count = (uint32_t)length;
  charge_items(vm, length);
  return tagged_value(TAG_ARRAY, array);
}

BUILTIN(copy) {
  Value original = args[0];
  if (is_map(original)) {
    charge(&vm->budget, (size_t)map_length(as_map(original)) * 4);
    return new_value(TAG_MAP, mt_map_copy(&vm->heap, as_map(original)));
  }
  if (!is_object(original) || is_string(original)) return original;
  EXPECT(0, is_array(original) || (is_instance(original) && !is_host_object(original)),
         "an array, a map or a script's struct");
  const Object *header = as_object(original);
  charge_items(vm, header->count);
  if (is_array(original)) return mt_array_of(&vm->heap, as_array(original)->items, header->count);
  Instance *copy = new_object(&vm->heap, instance_size(header->count), OBJECT_INSTANCE,
                              header->shape, header->count);
  if (copy) copy_values(copy->fields, as_instance(original)->fields, header->count);
  return new_value(TAG_INSTANCE, copy);
}

BUILTIN(clear) {
  if (is_map(args[0])) {
    mt_map_clear(&vm->heap, as_map(args[0]));
    return NIL;
  }
  EXPECT(0, is_array(args[0]) || is_queue(args[0]), "an array, a map or a queue");
  Array *array = as_array(args[0]);
  keep_all_for_cycle(&vm->heap, array->items, array_length(array));
  array->header.count = 0;
  return NIL;
}

BUILTIN(reverse) {
  EXPECT_ARRAY(0);
  Value *items = as_array(args[0])->items;
  size_t length = array_length(as_array(args[0]));
  keep_all_for_cycle(&vm->heap, items, length);
  for (size_t i = 0; i < length / 2; i++) {
    Value held = items[i];
    items[i] = items[length - 1 - i];
    items[length - 1 - i] = held;
  }
  charge_items(vm, length);
  return NIL;
}

static Value find_in_array(mt_vm *vm, const Array *array, Value wanted) {
  size_t cost = 1 + (is_string(wanted) ? string_size(as_string(wanted)) / LONG_STRING : 0);
  uint32_t at = 0;
  for (; at < array_length(array); at++) {
    // One long string, many times over, could take far longer than the heap is large.
    if (cost > 1 && !spend(&vm->budget, cost)) return mt_fail_for_budget(vm);
    if (values_equal(wanted, array->items[at])) break;
  }
  charge_items(vm, at);
  return at < array_length(array) ? real_value(at) : NIL;
}

BUILTIN(find) {
  if (is_array(args[0])) return find_in_array(vm, as_array(args[0]), args[1]);
  EXPECT(0, is_string(args[0]), "an array or a string");
  EXPECT_STRING(1);
  Text text = string_text(as_string(args[0]));
  Text part = string_text(as_string(args[1]));
  size_t at = mt_library_search(text, part, 0);
  charge(&vm->budget, (at == SIZE_MAX ? text.size : at + part.size) / 4);
  if (at == SIZE_MAX) return NIL;
  return real_value((double)mt_utf8_length((Text){text.bytes, at}));
}

BUILTIN(contains) {
  if (is_map(args[0])) {
    if (is_interruption(mt_check_key(vm, args[1]))) return FAILED;
    return bool_value(mt_map_find(&vm->heap, as_map(args[0]), args[1]));
  }
  EXPECT(0, is_array(args[0]) || is_string(args[0]), "an array, a map or a string");
  Value found = mt_builtin_find(vm, args, count);
  return is_interruption(found) ? found : bool_value(!is_nil(found));
}

static Value list_entries(mt_vm *vm, const Value *args, bool wants_keys) {
  EXPECT(0, is_map(args[0]), "a map");
  const Map *map = as_map(args[0]);
  Array *array = mt_array_new(&vm->heap, map_length(map));
  if (!array) return NO_MEMORY;
  EACH_ENTRY(entry, map) array_add(array, wants_keys ? entry->key : entry->item);
  charge(&vm->budget, map_length(map));
  return tagged_value(TAG_ARRAY, array);
}

BUILTIN(keys) { return list_entries(vm, args, true); }
BUILTIN(values) { return list_entries(vm, args, false); }
