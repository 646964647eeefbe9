// Making, reading and changing values.
#include "api/api.h"
#include "base/utf8.h"
#include "runtime/array.h"
#include "runtime/map.h"
#include "runtime/operations.h"
#include "runtime/text.h"

mt_value mt_api_apply(mt_vm *vm, BuiltinFunction function, const mt_value *held, int count) {
  Value args[3] = {NIL, NIL, NIL};
  Value result = take_back_all(vm, held, (size_t)count, args);
  if (is_error(result)) return result;
  if (!is_busy(vm)) budget_start_frame(&vm->budget);
  FloatMode mode;
  float_mode_enter(&mode);
  WITH_MEMORY(vm, result, function(vm, args, count));
  result = lend(vm, result);
  float_mode_leave(&mode);
  return result;
}

mt_value mt_api_builtin(mt_vm *vm, Builtin builtin, const mt_value *held, int count) {
  vm->host_builtin = (int)builtin + 1;
  mt_value result = mt_api_apply(vm, vm->builtins[builtin], held, count);
  vm->host_builtin = 0;
  return result;
}

mt_type mt_type_of(mt_vm *vm, mt_value value) { return mt_host_type_of(take_back(vm, value)); }

static Value compare_for_host(mt_vm *, const Value *args, int) {
  return bool_value(values_equal(args[0], args[1]));
}

bool mt_equal(mt_vm *vm, mt_value a, mt_value b) {
  return mt_to_bool(mt_api_apply(vm, compare_for_host, (mt_value[]){a, b}, 2));
}

mt_value mt_keep(mt_vm *vm, mt_value value) {
  Value real = take_back(vm, value);
  mt_value kept;
  WITH_MEMORY(vm, kept, mt_host_keep(vm, real));
  return is_interruption(kept) ? lend(vm, kept) : kept;
}

mt_result mt_drop(mt_vm *vm, mt_value kept) { return mt_host_drop(vm, kept); }

mt_result mt_end_loans(mt_vm *vm) {
  if (is_busy(vm)) return REFUSAL(vm, MT_ERROR_STATE, "a callback's loans end when it returns");
  vm->host.loans.count = 0;
  return MT_OK;
}

// ---- Strings

mt_value mt_string(mt_vm *vm, const char *text) {
  return mt_string_sized(vm, text, text ? strlen(text) : 1);
}

mt_value mt_string_sized(mt_vm *vm, const char *text, size_t size) {
  if (!text && size > 0) return REFUSE(vm, MT_ERROR_VALUE, "the text is NULL");
  if (mt_utf8_valid_size((Text){text, size}) < size)
    return REFUSE(vm, MT_ERROR_VALUE, "the text is not UTF-8");
  Value string;
  WITH_MEMORY(vm, string, mt_string_new(vm, (Text){text, size}));
  return lend(vm, string);
}

const char *mt_to_string(mt_vm *vm, mt_value string, size_t *size) {
  Value value = take_back(vm, string);
  const char *text = is_string(value) ? mt_string_terminated(&vm->heap, as_string(value)) : nullptr;
  if (size) *size = text ? string_size(as_string(value)) : 0;
  if (!text && is_string(value)) mt_fail_for_memory(vm);
  if (!is_string(value) && !is_error(value)) mt_fail(vm, "%v is not a string", value);
  return text;
}

mt_value mt_str(mt_vm *vm, mt_value value) { return mt_api_builtin(vm, BUILTIN_str, &value, 1); }

// ---- Containers

mt_value mt_array(mt_vm *vm, const mt_value *items, size_t count) {
  if (!items && count > 0) return REFUSE(vm, MT_ERROR_VALUE, "the items are NULL");
  Value array;
  WITH_MEMORY(vm, array, new_value(TAG_ARRAY, mt_array_new(&vm->heap, count)));
  if (is_interruption(array)) return lend(vm, array);
  Value outcome = take_back_all(vm, items, count, as_array(array)->items);
  if (is_error(outcome)) return outcome;
  as_array(array)->header.count = (uint32_t)count;
  return lend(vm, array);
}

mt_value mt_map(mt_vm *vm) {
  Value map;
  WITH_MEMORY(vm, map, new_value(TAG_MAP, mt_map_new(&vm->heap, 0)));
  return lend(vm, map);
}

static Value get_or_set_index(mt_vm *vm, const Value *args, int count) {
  return count == 2 ? mt_get_index(vm, args[0], args[1])
                    : mt_set_index(vm, args[0], args[1], args[2]);
}

mt_value mt_get(mt_vm *vm, mt_value container, mt_value key) {
  return mt_api_apply(vm, get_or_set_index, (mt_value[]){container, key}, 2);
}

mt_result mt_set(mt_vm *vm, mt_value container, mt_value key, mt_value item) {
  return mt_check(mt_api_apply(vm, get_or_set_index, (mt_value[]){container, key, item}, 3));
}

int mt_length(mt_vm *vm, mt_value container) {
  mt_value length = mt_api_builtin(vm, BUILTIN_len, &container, 1);
  return is_error(length) ? -1 : (int)as_number(length);
}

mt_result mt_push(mt_vm *vm, mt_value array, mt_value item) {
  return mt_check(mt_api_builtin(vm, BUILTIN_push, (mt_value[]){array, item}, 2));
}

mt_value mt_remove(mt_vm *vm, mt_value container, mt_value key) {
  return mt_api_builtin(vm, BUILTIN_remove, (mt_value[]){container, key}, 2);
}

mt_value mt_keys(mt_vm *vm, mt_value map) { return mt_api_builtin(vm, BUILTIN_keys, &map, 1); }

// ---- Fields and globals

Value mt_api_member(mt_vm *vm, Value instance, const char *name) {
  if (is_error(instance)) return instance;
  if (!name) return REFUSE(vm, MT_ERROR_VALUE, "the name is NULL");
  if (!is_instance(instance)) return REFUSE(vm, MT_ERROR_VALUE, "%v is not a struct", instance);
  uint32_t id = mt_names_find(vm, TABLE_MEMBERS, text_of(name));
  if (id && find_member(struct_of(vm, instance), id)) return real_value(id);
  return REFUSE(vm, MT_ERROR_NOT_FOUND, "%v has no member `%s`", instance, name);
}

static Value get_or_set_member(mt_vm *vm, const Value *args, int count) {
  Slot slot = {.c = (uint16_t)as_number(args[1])};
  return count == 2 ? mt_get_member(vm, args[0], &slot)
                    : mt_set_member(vm, args[0], &slot, args[2]);
}

mt_value mt_get_field(mt_vm *vm, mt_value instance, const char *name) {
  Value member = mt_api_member(vm, take_back(vm, instance), name);
  return mt_api_apply(vm, get_or_set_member, (mt_value[]){instance, member}, 2);
}

mt_result mt_set_field(mt_vm *vm, mt_value instance, const char *name, mt_value value) {
  Value member = mt_api_member(vm, take_back(vm, instance), name);
  return mt_check(mt_api_apply(vm, get_or_set_member, (mt_value[]){instance, member, value}, 3));
}

// A global of the current program whose declaration has run; or null, and why not.
static Global *find_global(mt_vm *vm, const char *name, mt_result *problem) {
  for (int table = TABLE_VARIABLES; name && table <= TABLE_FUNCTIONS; table++) {
    Global *global = vm->names.globals.items[mt_names_find(vm, (Table)table, text_of(name))];
    if (!global || !global->is_current) continue;
    if (!is_unset(global->value)) return global;
    *problem =
        REFUSAL(vm, MT_ERROR_STATE, "the declaration of `%s` has not run yet: step first", name);
    return nullptr;
  }
  *problem = REFUSAL(vm, MT_ERROR_NOT_FOUND, "the program has no global `%s`", name ? name : "");
  return nullptr;
}

mt_value mt_get_global(mt_vm *vm, const char *name) {
  mt_result problem = MT_OK;
  const Global *global = find_global(vm, name, &problem);
  return global ? lend(vm, global->value) : error_value(problem);
}

mt_result mt_set_global(mt_vm *vm, const char *name, mt_value value) {
  Value real = take_back(vm, value);
  mt_result problem = mt_check(real);
  Global *global = problem == MT_OK ? find_global(vm, name, &problem) : nullptr;
  if (!global) return problem;
  if (global->kind != GLOBAL_VAR) return REFUSAL(vm, MT_ERROR_VALUE, "`%s` is not a `var`", name);
  global->value = real;
  return MT_OK;
}
