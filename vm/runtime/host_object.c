#include "runtime/host_object.h"

#include "base/hash.h"
#include "runtime/array.h"
#include "runtime/ending.h"
#include "runtime/map.h"
#include "runtime/text.h"
#include "runtime/vm.h"

static HostObject **bucket_of(const mt_vm *vm, uint32_t shape, uint64_t id) {
  uint64_t hash = hash_word(vm->heap.hash_seed * (2 * shape + 1), id);
  return &vm->host.buckets.items[hash & (vm->host.buckets.count - 1)];
}

static void add_to_bucket(mt_vm *vm, HostObject *object) {
  HostObject **bucket = bucket_of(vm, object->shape, object->id);
  object->next = *bucket;
  *bucket = object;
}

HostObject *mt_object_find(const mt_vm *vm, uint32_t shape, uint64_t id) {
  HostObject *object = vm->host.buckets.count > 0 ? *bucket_of(vm, shape, id) : nullptr;
  while (object && (object->id != id || object->shape != shape)) object = object->next;
  return object;
}

static bool double_buckets(mt_vm *vm) {
  Host *host = &vm->host;
  uint32_t count = LARGER(host->buckets.count * 2, 8);
  if (!LIST_RESERVE(&vm->memory, &host->buckets, count)) return false;
  host->buckets.count = count;
  for (uint32_t i = 0; i < count; i++) host->buckets.items[i] = nullptr;
  for (uint32_t i = 0; i < array_length(host->objects); i++) {
    HostObject *object = as_host_object(host->objects->items[i]);
    if (object->life == OBJECT_IS_LIVE) add_to_bucket(vm, object);
  }
  return true;
}

HostObject *mt_object_new(mt_vm *vm, uint32_t shape, uint64_t id, void *data) {
  Array *objects = vm->host.objects;
  if (array_length(objects) >= vm->host.buckets.count && !double_buckets(vm)) return nullptr;
  if (!array_reserve(&vm->heap, objects, 1)) return nullptr;
  HostObject *object =
      new_object(&vm->heap, sizeof *object, OBJECT_HOST, shape, array_length(objects));
  if (!object) return nullptr;
  *object = (HostObject){object->header, data, .owner.subject = &object->header, .id = id,
                         .shape = (uint16_t)shape};
  array_add(objects, tagged_value(TAG_INSTANCE, object));
  add_to_bucket(vm, object);
  return object;
}

// ---- Fields

Value mt_object_read(const HostObject *object, const HostField *field) {
  const char *place = (const char *)object->data + field->offset;
  union {
    double wide;
    float narrow;
    int32_t whole;
    uint32_t bits;
    uint8_t truth;
  } held;
  memcpy(&held, place, host_field_size(field));
  switch (field->type) {
  case MT_DOUBLE: return number_value(held.wide);
  case MT_FLOAT: return number_value(held.narrow);
  case MT_INT32: return real_value(held.whole);
  case MT_UINT32: return real_value(held.bits);
  default: return bool_value(held.truth != 0);
  }
}

bool mt_object_write(HostObject *object, const HostField *field, Value value) {
  char *place = (char *)object->data + field->offset;
  double number = as_number(value);
  if (field->type == MT_BOOL ? !is_bool(value) : !is_number(value)) return false;
  if (field->type == MT_INT32 ? !is_int32(number)
                              : field->type == MT_UINT32 && as_index(value) > UINT32_MAX) {
    return false;
  }
  switch (field->type) {
  case MT_DOUBLE: memcpy(place, &number, sizeof number); break;
  case MT_FLOAT: memcpy(place, &(float){(float)number}, sizeof(float)); break;
  case MT_BOOL: memcpy(place, &(bool){is_truthy(value)}, sizeof(bool)); break;
  default: memcpy(place, &(uint32_t){(uint32_t)(int64_t)number}, sizeof(uint32_t));
  }
  return true;
}

Value mt_object_fail_released(mt_vm *vm, const HostObject *object) {
  return mt_fail(vm, "the host has released this %t",
                 string_text(vm->names.structs.items[object->shape].name));
}

// ---- Lifetime

static void forget_ended_tasks(Heap *heap, Map *bound) {
  uint64_t serial = 0;
  for (MapEntry *entry = mt_map_next(bound, serial); entry; entry = mt_map_next(bound, serial)) {
    serial = entry->serial + 1;
    if (!as_handle(entry->key)->task) mt_map_remove(heap, bound, entry->key);
  }
}

Value mt_object_bind(mt_vm *vm, Task *task, HostObject *object) {
  if (object->life != OBJECT_IS_LIVE) return mt_object_fail_released(vm, object);
  Handle *handle = need_handle(&vm->heap, task);
  if (!object->bound) object->bound = mt_map_new(&vm->heap, 0);
  if (!handle || !object->bound) return NO_MEMORY;
  Value key = tagged_value(TAG_OTHER, handle);
  if (object->bound->used == object->bound->capacity &&
      !mt_map_find(&vm->heap, object->bound, key)) {
    forget_ended_tasks(&vm->heap, object->bound);
  }
  return mt_map_set(&vm->heap, object->bound, key, NIL) ? tagged_value(TAG_INSTANCE, object)
                                                        : NO_MEMORY;
}

void mt_object_retire(mt_vm *vm, HostObject *object) {
  if (object->life != OBJECT_IS_LIVE) return;
  HostObject **place = bucket_of(vm, object->shape, object->id);
  while (*place != object) place = &(*place)->next;
  *place = object->next;
  object->life = OBJECT_IS_RETIRED;
  object->next_bound = 0;
}

bool mt_object_cancel_next(mt_vm *vm, HostObject *object) {
  const MapEntry *entry = object->bound ? mt_map_next(object->bound, object->next_bound) : nullptr;
  if (!entry) return false;
  object->next_bound = entry->serial + 1;
  mt_ending_cancel(vm, as_handle(entry->key));
  return true;
}

void mt_object_free_copy(mt_vm *vm, HostObject *object) {
  if (object->life != OBJECT_IS_COPIED) return;
  free_block(&vm->heap, object->data, vm->names.structs.items[object->shape].host->size);
}

void mt_object_kill(mt_vm *vm, HostObject *object) {
  mt_object_free_copy(vm, object);
  if (object->owner.link.back) link_remove(&object->owner.link);
  if (object->bound) keep_for_cycle(&vm->heap, tagged_value(TAG_MAP, object->bound));
  object->bound = nullptr;
  object->data = nullptr;
  object->life = OBJECT_IS_DEAD;
  object->header.shape = DEAD_SHAPE;

  Array *objects = vm->host.objects;
  Value last = mt_array_remove(&vm->heap, objects, array_length(objects) - 1);
  if (as_host_object(last) == object) return;
  overwrite(&vm->heap, &objects->items[object->header.count], last);
  as_object(last)->count = object->header.count;
}

static bool has_task_to_clean_up(const HostObject *object) {
  if (!object->bound) return false;
  EACH_ENTRY(entry, object->bound) {
    if (as_handle(entry->key)->task) return true;
  }
  return false;
}

void mt_object_let_go(mt_vm *vm, HostObject *object) {
  const StructType *type = &vm->names.structs.items[object->shape];
  char *copy = has_task_to_clean_up(object) ? new_block(&vm->heap, type->host->size) : nullptr;
  if (!copy) {
    mt_object_kill(vm, object);
    return;
  }
  for (uint32_t i = 0; i < type->field_count; i++) {
    const HostField *field = &type->host->fields[i];
    memcpy(copy + field->offset, (char *)object->data + field->offset, host_field_size(field));
  }
  object->data = copy;
  object->life = OBJECT_IS_COPIED;
  post_notice(vm, &object->owner);
}
