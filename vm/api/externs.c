// What the host supplies: natives, structs and objects.
#include "api/api.h"
#include "base/utf8.h"
#include "runtime/host_object.h"
#include "runtime/show.h"
#include "runtime/text.h"

#include <stdarg.h>

enum { LONGEST_HOST_NAME = 255 };

// A host struct's name as bytecode has it: "stage:Sprite" for "stage.Sprite". Empty if too long.
static Text linked_name(Text name, char space[LONGEST_HOST_NAME]) {
  if (name.size > LONGEST_HOST_NAME) return text_of("");
  for (size_t i = 0; i < name.size; i++)
    space[i] = (char)(name.bytes[i] == '.' ? ':' : name.bytes[i]);
  return (Text){space, name.size};
}

static uint32_t find_host_shape(const mt_vm *vm, Text name) {
  char space[LONGEST_HOST_NAME];
  return mt_names_find(vm, TABLE_HOST_STRUCTS, linked_name(name, space));
}

static mt_result check_name(mt_vm *vm, const char *name) {
  size_t size = name ? strlen(name) : 0;
  if (size > 0 && size <= LONGEST_HOST_NAME && mt_utf8_valid_size(text_of(name)) == size)
    return MT_OK;
  return REFUSAL(vm, MT_ERROR_VALUE, "a name must be from 1 to %d bytes of UTF-8",
                 LONGEST_HOST_NAME);
}

static mt_result refuse_for_memory(mt_vm *vm) { return mt_check(lend(vm, NO_MEMORY)); }

// ---- Natives

static bool read_parameter(const mt_vm *vm, Text word, Parameter *parameter) {
  *parameter = (Parameter){.allows_nil = word.size > 0 && word.bytes[word.size - 1] == '?'};
  word.size -= parameter->allows_nil;
  for (int type = MT_TYPE_NIL; type < MT_TYPE_STRUCT; type++) {
    if (text_equals(word, text_of(mt_type_names[type]))) parameter->wanted = (uint8_t)type;
  }
  if (text_equals(word, text_of("any"))) parameter->wanted = WANTS_ANY;
  if (text_equals(word, text_of("int"))) parameter->wanted = WANTS_INT;
  if (parameter->wanted) return true;
  parameter->wanted = MT_TYPE_OBJECT;
  parameter->shape = (uint16_t)find_host_shape(vm, word);
  return parameter->shape;
}

static mt_result read_parameters(mt_vm *vm, const char *list, Parameter *parameters, int *count) {
  for (list += strspn(list, ", "); *list; list += strspn(list, ", ")) {
    Text word = {list, strcspn(list, ", ")};
    if (*count == MT_MAX_PARAMETERS) {
      return REFUSAL(vm, MT_ERROR_VALUE, "a native has at most %d parameters", MT_MAX_PARAMETERS);
    }
    if (!read_parameter(vm, word, &parameters[(*count)++])) {
      return REFUSAL(vm, MT_ERROR_VALUE,
                     "`%t` is neither a type nor a struct that the host has defined", word);
    }
    list += word.size;
  }
  return MT_OK;
}

mt_result mt_define_function(mt_vm *vm, const char *name, const char *parameters, mt_native native,
                             void *user) {
  if (check_name(vm, name) != MT_OK) return MT_ERROR_VALUE;
  if (!native) return REFUSAL(vm, MT_ERROR_VALUE, "the native `%s` is NULL", name);
  if (mt_names_find(vm, TABLE_NATIVES, text_of(name)))
    return REFUSAL(vm, MT_ERROR_STATE, "`%s` is already defined", name);
  Parameter read[MT_MAX_PARAMETERS];
  int count = 0;
  if (read_parameters(vm, parameters ? parameters : "", read, &count) != MT_OK)
    return MT_ERROR_VALUE;

  Value string = mt_string_new(vm, text_of(name));
  Native *defined =
      mt_arena_take(&vm->names.arena, sizeof(Native) + (size_t)count * sizeof(Parameter));
  if (is_interruption(string) || !defined) return refuse_for_memory(vm);
  *defined = (Native){native, user, as_string(string), (uint8_t)count, true};
  for (int i = 0; i < count; i++) {
    defined->parameters[i] = read[i];
    defined->takes_only_numbers &= read[i].wanted == MT_TYPE_NUMBER || read[i].wanted == WANTS_ANY;
  }
  return mt_names_add_native(vm, defined->name, defined) ? MT_OK : refuse_for_memory(vm);
}

mt_value mt_raise(mt_vm *vm, const char *format, ...) {
  // An argument may be the last message, so the new one starts elsewhere.
  Buffer message = {.memory = &vm->memory};
  va_list arguments;
  va_start(arguments, format);
  mt_buffer_vprintf(&message, format, arguments);
  va_end(arguments);
  mt_fail(vm, "%s", message.failed ? "out of memory" : mt_buffer_text(&message).bytes);
  mt_buffer_free(&message);
  return error_value(MT_ERROR_SCRIPT);
}

mt_ticket mt_park(mt_vm *vm) {
  Task *task = vm->scheduler.running;
  if (!task || scripts_are_forbidden(vm) || vm->host.is_reporting ||
      task->pc->plain != RUN_CALL_EXTERN || task_is(task, TASK_BLOCKED)) {
    return REFUSAL(vm, 0, "only a native can park its task, and only once");
  }
  Value number;
  WITH_MEMORY(vm, number, mt_native_park(vm, task));
  return is_error(lend(vm, number)) ? 0 : (mt_ticket)as_number(number);
}

mt_result mt_wake(mt_vm *vm, mt_ticket ticket, mt_value result) {
  Value value = take_back(vm, result);
  return is_error(value) ? mt_check(value) : mt_native_wake(vm, ticket, value);
}

// ---- Structs and objects

static mt_result define_field(mt_vm *vm, const mt_field *field, HostStruct *host, int index,
                              uint16_t *member) {
  if (check_name(vm, field->name) != MT_OK) return MT_ERROR_VALUE;
  if ((unsigned)field->type > MT_BOOL || field->offset > UINT16_MAX) {
    return REFUSAL(vm, MT_ERROR_VALUE, "the type or offset of the field `%s` is out of range",
                   field->name);
  }
  host->fields[index] =
      (HostField){(uint16_t)field->offset, (uint8_t)field->type, field->read_only};
  host->size = LARGER(host->size, field->offset + host_field_size(&host->fields[index]));
  Value name = mt_string_new(vm, text_of(field->name));
  *member = is_interruption(name) ? 0 : mt_names_member(vm, as_string(name));
  return *member ? MT_OK : refuse_for_memory(vm);
}

mt_result mt_define_struct(mt_vm *vm, const mt_struct *description) {
  if (check_name(vm, description ? description->name : nullptr) != MT_OK) return MT_ERROR_VALUE;
  const char *name = description->name;
  int count = description->field_count;
  if (find_host_shape(vm, text_of(name)))
    return REFUSAL(vm, MT_ERROR_STATE, "`%s` is already defined", name);
  if (count < 0 || count > MAX_FIELDS || (count > 0 && !description->fields)) {
    return REFUSAL(vm, MT_ERROR_VALUE, "a struct has from 0 to %d fields, which are not NULL",
                   MAX_FIELDS);
  }
  HostStruct *host =
      mt_arena_take(&vm->names.arena, sizeof(HostStruct) + (size_t)count * sizeof(HostField));
  char *own_name = mt_arena_take(&vm->names.arena, strlen(name) + 1);
  if (!host || !own_name) return refuse_for_memory(vm);
  *host = (HostStruct){memcpy(own_name, name, strlen(name) + 1), description->disown,
                       description->user, 1};
  uint16_t members[MAX_FIELDS];
  for (int i = 0; i < count; i++) {
    mt_result result = define_field(vm, &description->fields[i], host, i, &members[i]);
    if (result != MT_OK) return result;
  }
  if (mt_names_repeat(members, (uint32_t)count))
    return REFUSAL(vm, MT_ERROR_VALUE, "two fields of `%s` have one name", name);
  char space[LONGEST_HOST_NAME];
  Value linked = mt_string_new(vm, linked_name(text_of(name), space));
  bool is_defined = !is_interruption(linked) &&
                    mt_names_struct(vm, as_string(linked), members, (uint32_t)count, host);
  return is_defined ? MT_OK : refuse_for_memory(vm);
}

// Gives 0 after refusing.
static uint32_t need_host_shape(mt_vm *vm, const char *name) {
  uint32_t shape = name ? find_host_shape(vm, text_of(name)) : 0;
  return shape ? shape : REFUSAL(vm, 0U, "the host has defined no struct `%s`", name ? name : "");
}

mt_value mt_object(mt_vm *vm, const char *struct_name, uint64_t id, void *data) {
  uint32_t shape = need_host_shape(vm, struct_name);
  if (!shape) return error_value(MT_ERROR_NOT_FOUND);
  if (!data) return REFUSE(vm, MT_ERROR_VALUE, "an object's data cannot be NULL");
  HostObject *object = mt_object_find(vm, shape, id);
  if (object) {
    object->data = data;
    return lend(vm, tagged_value(TAG_INSTANCE, object));
  }
  Value made;
  WITH_MEMORY(vm, made, new_value(TAG_INSTANCE, mt_object_new(vm, shape, id, data)));
  return lend(vm, made);
}

mt_result mt_release(mt_vm *vm, const char *struct_name, uint64_t id) {
  uint32_t shape = need_host_shape(vm, struct_name);
  if (!shape) return MT_ERROR_NOT_FOUND;
  HostObject *object = mt_object_find(vm, shape, id);
  if (!object)
    return REFUSAL(vm, MT_ERROR_NOT_FOUND, "there is no `%s` with id %u", struct_name, id);
  FloatMode mode;
  float_mode_enter(&mode);
  mt_nest_release(vm, object);
  float_mode_leave(&mode);
  return MT_OK;
}

mt_result mt_own(mt_vm *vm, mt_value task, mt_value object) {
  Value values[2];
  Value outcome = take_back_all(vm, (mt_value[]){task, object}, 2, values);
  if (is_error(outcome)) return mt_check(outcome);
  if (!is_handle(values[0]) || !is_host_object(values[1]) ||
      as_host_object(values[1])->life != OBJECT_IS_LIVE) {
    return REFUSAL(vm, MT_ERROR_VALUE, "a task can own a live host object, but these are %v and %v",
                   values[0], values[1]);
  }
  Handle *handle = as_handle(values[0]);
  Watcher *owner = &as_host_object(values[1])->owner;
  if (owner->link.back) link_remove(&owner->link);
  if (handle_is_alive(handle)) {
    link_push(&handle->watchers, &owner->link);
  } else {
    post_notice(vm, owner);
    mt_api_take_notices(vm);
  }
  return MT_OK;
}

void *mt_to_object(mt_vm *vm, mt_value object, uint64_t *id) {
  Value value = take_back(vm, object);
  if (!is_host_object(value) || as_host_object(value)->life >= OBJECT_IS_COPIED) {
    if (!is_error(value)) mt_fail(vm, "%v is not a live host object", value);
    return nullptr;
  }
  if (id) *id = as_host_object(value)->id;
  return as_host_object(value)->data;
}
