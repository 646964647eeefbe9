// Reads a snapshot's values, and the code and structs that they name.
#include "base/utf8.h"
#include "runtime/array.h"
#include "runtime/map.h"
#include "runtime/operations.h"
#include "runtime/restorer.h"
#include "runtime/text.h"
#include "runtime/waiting.h"

static String *restore_string(Restorer *r) {
  Text text = read_text(&r->in);
  if (!restorer_finds(r, mt_utf8_valid_size(text) == text.size, "it holds text that is not UTF-8"))
    return nullptr;
  Value string = mt_string_new(r->vm, text);
  return restorer_has(r, !is_interruption(string)) ? as_string(string) : nullptr;
}

void mt_restore_program(Restorer *r, Text bytes) {
  mt_result result = MT_OK;
  Program *program = restorer_ok(r) ? mt_program_load(r->vm, bytes, &result) : nullptr;
  if (result != MT_OK) reader_stop(&r->in, (Verdict){result, nullptr});
  if (program) restorer_has(r, LIST_PUSH(&r->vm->memory, &r->programs, program));
}

Function *mt_restore_function(Restorer *r) {
  uint32_t number = read_below(&r->in, (uint64_t)r->programs.count + 1);
  if (UNLIKELY(number == r->programs.count)) mt_restore_program(r, read_text(&r->in));
  if (!restorer_ok(r)) return nullptr;
  const Program *program = r->programs.items[number];
  uint32_t index = read_below(&r->in, program->image.functions.count);
  return restorer_ok(r) ? program->functions[index] : nullptr;
}

static uint16_t restore_script_struct(Restorer *r, String *name) {
  uint16_t fields[MAX_FIELDS];
  uint32_t count = read_below(&r->in, MAX_FIELDS + 1);
  for (uint32_t i = 0; i < count; i++) {
    String *field = restore_string(r);
    fields[i] = field ? mt_names_member(r->vm, field) : 0;
    if (!restorer_has(r, fields[i])) return 0;
  }
  if (!restorer_finds(r, !mt_names_repeat(fields, count), "two fields have one name")) return 0;
  return mt_names_struct(r->vm, name, fields, count, nullptr);
}

static uint16_t restore_host_struct(Restorer *r, const String *name) {
  uint32_t shape = mt_names_find(r->vm, TABLE_HOST_STRUCTS, string_text(name));
  if (shape) return (uint16_t)shape;
  mt_fail(r->vm, "extern struct `%t` is not supplied by the host", mt_short_name(name));
  reader_stop(&r->in, (Verdict){MT_ERROR_LINK, nullptr});
  return 0;
}

uint16_t mt_restore_shape(Restorer *r) {
  uint32_t number = read_below(&r->in, (uint64_t)r->shapes.count + 1);
  if (LIKELY(number < r->shapes.count)) return restorer_ok(r) ? r->shapes.items[number] : 0;
  String *name = restore_string(r);
  if (!name) return 0;
  uint16_t shape =
      read_below(&r->in, 2) ? restore_host_struct(r, name) : restore_script_struct(r, name);
  return restorer_has(r, shape && LIST_PUSH(&r->vm->memory, &r->shapes, shape)) ? shape : 0;
}

Handle *mt_restore_handle_of(Restorer *r, uint32_t task) {
  if (!restorer_ok(r)) return nullptr;
  RestoredTask *restored = &r->tasks.items[task];
  if (restored->handle) return restored->handle;
  Handle *handle = restored->task ? need_handle(&r->vm->heap, restored->task)
                                  : new_handle(&r->vm->heap, nullptr);
  if (!restorer_has(r, handle)) return nullptr;
  handle->header.shape = STATUS_ALIVE;
  return restored->handle = handle;
}

// ---- Objects, each whole but for what it refers to

static void fill_with_nil(Value *values, size_t count) {
  for (size_t i = 0; i < count; i++) values[i] = NIL;
}

// Gives null unless it is, or is not, a host's.
static const StructType *restore_struct(Restorer *r, bool is_hosts, uint16_t *shape) {
  *shape = mt_restore_shape(r);
  const StructType *type = &r->vm->names.structs.items[*shape];
  return restorer_finds(r, (type->host != nullptr) == is_hosts, "a struct is of the wrong kind")
             ? type
             : nullptr;
}

static Value restore_instance(Restorer *r) {
  uint16_t shape = 0;
  const StructType *type = restore_struct(r, false, &shape);
  if (!type) return NIL;
  Instance *instance = new_object(&r->vm->heap, instance_size(type->field_count), OBJECT_INSTANCE,
                                  shape, type->field_count);
  if (instance) fill_with_nil(instance->fields, type->field_count);
  return new_value(TAG_INSTANCE, instance);
}

static Value restore_dead_object(Restorer *r) {
  uint16_t shape = 0;
  if (!restore_struct(r, true, &shape)) return NIL;
  HostObject *object = new_object(&r->vm->heap, sizeof *object, OBJECT_HOST, DEAD_SHAPE, 0);
  if (object) *object = (HostObject){object->header, .shape = shape, .life = OBJECT_IS_DEAD};
  return new_value(TAG_INSTANCE, object);
}

static Value restore_closure(Restorer *r) {
  Function *function = mt_restore_function(r);
  if (!function) return NIL;
  uint32_t count = function->info->capture_count;
  Closure *closure = new_object(&r->vm->heap, closure_size(count), OBJECT_CLOSURE, 0, count);
  if (!closure) return NO_MEMORY;
  closure->function = function;
  fill_with_nil(closure->captures, count);
  return tagged_value(TAG_CLOSURE, closure);
}

static Value restore_ended_task(Restorer *r) {
  uint32_t status = read_below(&r->in, STATUS_FAILED + 1);
  if (!restorer_finds(r, status != STATUS_ALIVE, "an ended task is alive")) return NIL;
  Handle *handle = new_handle(&r->vm->heap, nullptr);
  if (handle) handle->header.shape = (uint16_t)status;
  return new_value(TAG_OTHER, handle);
}

static Value make_object(Restorer *r, SavedKind kind) {
  Heap *heap = &r->vm->heap;
  Cell *cell = nullptr;
  switch (kind) {
  case SAVED_STRING: return new_value(TAG_STRING, restore_string(r));
  case SAVED_ARRAY:
    return new_value(TAG_ARRAY, mt_array_new(heap, read_below(&r->in, MOST_ITEMS_INSIDE + 1)));
  case SAVED_MAP: return new_value(TAG_MAP, mt_map_new(heap, 0));
  case SAVED_INSTANCE: return restore_instance(r);
  case SAVED_CLOSURE: return restore_closure(r);
  case SAVED_CELL:
    cell = heap_take(heap, &heap->objects, sizeof *cell);
    return cell ? fill_cell(heap, cell, NIL) : NO_MEMORY;
  case SAVED_SIGNAL: return new_signal(heap);
  case SAVED_QUEUE: return new_queue(heap);
  case SAVED_ENDED_TASK: return restore_ended_task(r);
  default: return restore_dead_object(r);
  }
}

Value mt_restore_object(Restorer *r, SavedKind kind) {
  if (kind >= SAVED_STRING) {
    Value made = make_object(r, kind);
    return restorer_has(r, is_object(made) && LIST_PUSH(&r->vm->memory, &r->objects, made)) ? made
                                                                                            : NIL;
  }
  if (kind == SAVED_LIVE_TASK) {
    Handle *handle = mt_restore_handle_of(r, read_below(&r->in, r->tasks.count));
    return handle ? tagged_value(TAG_OTHER, handle) : NIL;
  }
  const Array *hosts = r->vm->host.objects;
  uint32_t number = read_below(&r->in, kind == SAVED_SEEN ? r->objects.count : array_length(hosts));
  return !restorer_ok(r)      ? NIL
         : kind == SAVED_SEEN ? r->objects.items[number]
                              : hosts->items[number];
}

// ---- What they refer to

static void restore_values(Restorer *r, Value *values, size_t count) {
  for (size_t i = 0; i < count; i++) values[i] = restore_value(r);
}

static void restore_items(Restorer *r, Array *array) {
  uint32_t count = read_length(&r->in);
  if (!restorer_has(r, array_reserve(&r->vm->heap, array, count))) return;
  restore_values(r, array->items, count);
  array->header.count = count;
}

static void skip_serials(Restorer *r, Map *map) {
  uint64_t skipped = read_count(&r->in);
  if (restorer_finds(r, skipped < MOST_TURNS / 2 && map->next_serial < MOST_TURNS / 4,
                     "a map is too old"))
    map->next_serial += skipped;
}

static void restore_entries(Restorer *r, Map *map) {
  for (uint32_t left = read_length(&r->in); left > 0 && restorer_ok(r); left--) {
    skip_serials(r, map);
    Value key = restore_value(r);
    Value item = restore_value(r);
    if (restorer_finds(r, is_map_key(key), "a map has a key that none can have")) {
      restorer_has(r, mt_map_set(&r->vm->heap, map, key, item));
    }
  }
  skip_serials(r, map);
}

static void restore_references(Restorer *r, Value value) {
  const Object *object = as_object(value);
  switch (object->kind) {
  case OBJECT_ARRAY:
  case OBJECT_QUEUE: restore_items(r, as_array(value)); break;
  case OBJECT_MAP: restore_entries(r, as_map(value)); break;
  case OBJECT_INSTANCE: restore_values(r, as_instance(value)->fields, object->count); break;
  case OBJECT_CLOSURE: restore_values(r, as_closure(value)->captures, object->count); break;
  case OBJECT_CELL: as_cell(value)->value = restore_value(r); break;
  case OBJECT_HANDLE: as_handle(value)->value = restore_value(r); break;
  default: break;
  }
}

static void restore_globals(Restorer *r, const Program *program) {
  for (uint32_t i = 0; i < program->image.globals.count && restorer_ok(r); i++) {
    RestoredGlobal restored = {program->globals[i], restore_value(r), false};
    if (is_unset(restored.value)) restored.awaits_reload = read_below(&r->in, 2);
    bool is_function =
        is_closure(restored.value) && !as_closure(restored.value)->function->is_closure;
    if (restorer_finds(r, is_function || restored.global->kind != GLOBAL_FUNCTION,
                       "a function's global holds none")) {
      restorer_has(r, LIST_PUSH(&r->vm->memory, &r->globals, restored));
    }
  }
}

void mt_restore_contents(Restorer *r) {
  for (uint32_t programs = 0, objects = 0; programs < r->programs.count && restorer_ok(r);) {
    restore_globals(r, r->programs.items[programs++]);
    while (objects < r->objects.count && restorer_ok(r))
      restore_references(r, r->objects.items[objects++]);
  }
}
