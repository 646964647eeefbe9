#include "runtime/names.h"

#include "base/float_mode.h"
#include "runtime/map.h"
#include "runtime/text.h"
#include "runtime/vm.h"

bool mt_names_init(mt_vm *vm) {
  Names *names = &vm->names;
  names->arena.memory = &vm->memory;
  for (int i = 0; i < TABLE_COUNT; i++) {
    names->tables[i] = mt_map_new(&vm->heap, 0);
    if (!names->tables[i]) return false;
  }
  return LIST_PUSH(&vm->memory, &names->globals, nullptr) &&
         LIST_PUSH(&vm->memory, &names->structs, (StructType){}) &&
         LIST_PUSH(&vm->memory, &names->members, nullptr) &&
         LIST_PUSH(&vm->memory, &names->natives, nullptr);
}

void mt_names_free(mt_vm *vm) {
  mt_arena_free(&vm->names.arena);
  LIST_FREE(&vm->memory, &vm->names.globals);
  LIST_FREE(&vm->memory, &vm->names.structs);
  LIST_FREE(&vm->memory, &vm->names.members);
  LIST_FREE(&vm->memory, &vm->names.natives);
}

Text mt_short_name(const String *name) {
  Text text = string_text(name);
  size_t start = text.size;
  while (start > 0 && text.bytes[start - 1] != ':') start--;
  return (Text){text.bytes + start, text.size - start};
}

bool mt_names_repeat(const uint16_t *members, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    for (uint32_t earlier = 0; earlier < i; earlier++) {
      if (members[earlier] == members[i]) return true;
    }
  }
  return false;
}

uint32_t mt_names_find(const mt_vm *vm, Table table, Text name) {
  const MapEntry *entry = mt_map_find_text(&vm->heap, vm->names.tables[table], name);
  return entry ? (uint32_t)as_number(entry->item) : 0;
}

// The tables keep the names alive. A map computes with its keys, and the host's definitions arrive
// in the host's floating-point mode.
static bool enter_name(mt_vm *vm, Table table, String *name, uint32_t index) {
  FloatMode mode;
  float_mode_enter(&mode);
  bool has_room = mt_map_set(&vm->heap, vm->names.tables[table], tagged_value(TAG_STRING, name),
                             real_value(index));
  float_mode_leave(&mode);
  return has_room;
}

#define ADD_NAMED(table, list, name, item)               \
  (LIST_RESERVE(&vm->memory, list, (list)->count + 1) && \
   enter_name(vm, table, name, (list)->count) && LIST_PUSH(&vm->memory, list, item))

Global *mt_names_global(mt_vm *vm, String *name, bool is_function) {
  Table table = is_function ? TABLE_FUNCTIONS : TABLE_VARIABLES;
  uint32_t index = mt_names_find(vm, table, string_text(name));
  if (index) return vm->names.globals.items[index];
  Global *global = mt_arena_take(&vm->names.arena, sizeof *global);
  if (!global) return nullptr;
  *global = (Global){UNSET, .name = name, .kind = is_function ? GLOBAL_FUNCTION : GLOBAL_VAR};
  return ADD_NAMED(table, &vm->names.globals, name, global) ? global : nullptr;
}

uint16_t mt_names_member(mt_vm *vm, String *name) {
  uint32_t id = mt_names_find(vm, TABLE_MEMBERS, string_text(name));
  if (id) return (uint16_t)id;
  id = vm->names.members.count;
  return id < UINT16_MAX && ADD_NAMED(TABLE_MEMBERS, &vm->names.members, name, name) ? (uint16_t)id
                                                                                     : 0;
}

bool mt_names_add_native(mt_vm *vm, String *name, Native *native) {
  return ADD_NAMED(TABLE_NATIVES, &vm->names.natives, name, native);
}

static void place_member(StructType *type, Member member) {
  uint32_t at = member.id;
  while (type->members[at & type->mask].id != 0) at++;
  type->members[at & type->mask] = member;
}

static bool reserve_members(mt_vm *vm, StructType *type, uint32_t count) {
  StructType old = *type;
  if (old.members && count * 2 <= old.mask + 1) return true;
  uint32_t places = 2;
  while (places < count * 2) places *= 2;
  Member *members = mt_arena_take(&vm->names.arena, places * sizeof(Member));
  if (!members) return false;
  type->members = members;
  type->mask = places - 1;
  for (uint32_t i = 0; old.members && i <= old.mask; i++) {
    if (old.members[i].id != 0) place_member(type, old.members[i]);
  }
  return true;
}

bool mt_names_add_method(mt_vm *vm, uint32_t shape, uint16_t member, Global *method) {
  StructType *type = &vm->names.structs.items[shape];
  if (find_member(type, member)) return true;
  if (!reserve_members(vm, type, type->member_count + 1U)) return false;
  place_member(type, (Member){member, 0, method});
  type->member_count++;
  return true;
}

uint16_t mt_names_struct(mt_vm *vm, String *name, const uint16_t *fields, uint32_t count,
                         HostStruct *host) {
  Names *names = &vm->names;
  Table table = host ? TABLE_HOST_STRUCTS : TABLE_STRUCTS;
  uint16_t latest = (uint16_t)mt_names_find(vm, table, string_text(name));
  for (uint16_t shape = latest; shape; shape = names->structs.items[shape].namesake) {
    const StructType *type = &names->structs.items[shape];
    if (type->field_count == count && memcmp(type->fields, fields, count * sizeof *fields) == 0)
      return shape;
  }
  Value short_name = mt_string_new(vm, mt_short_name(name));
  StructType type = {.member_count = (uint16_t)count,
                     .field_count = (uint16_t)count,
                     .fields = mt_arena_take(&names->arena, count * sizeof *fields),
                     .full_name = latest ? names->structs.items[latest].full_name : name,
                     .name = as_string(short_name),
                     .host = host,
                     .namesake = latest};
  uint32_t shape = names->structs.count;
  if (shape >= DEAD_SHAPE || is_interruption(short_name) || !type.fields ||
      !reserve_members(vm, &type, count))
    return 0;
  for (uint32_t i = 0; i < count; i++) {
    type.fields[i] = fields[i];
    place_member(&type, (Member){fields[i], (uint16_t)i, nullptr});
  }
  return ADD_NAMED(table, &names->structs, name, type) ? (uint16_t)shape : 0;
}
