// Writes a snapshot. restore_values.c and restore.c mirror it.
#include "runtime/array.h"
#include "runtime/map.h"
#include "runtime/snapshot.h"
#include "runtime/text.h"
#include "runtime/woken.h"

const FileKind mt_snapshot_kind = {
    {'\x89', 'M', 'T', 'S'}, SNAPSHOT_VERSION, "it is not an MT snapshot"};

typedef struct {
  mt_vm *vm;
  Buffer *out;
  LIST(Value) objects;   // in the order they were met; strings count as one if they are equal
  LIST(uint32_t) places; // a hash table of their numbers, plus one; the count is a power of 2
  LIST(const Program *) programs;
  LIST(uint16_t) shapes; // for each of the VM's, its number here plus one
  uint16_t shape_count;
  WokenList tasks; // all that are alive, oldest first
  uint32_t last_task_found;
  LIST(Frame) frames;
} Saver;

static bool have_room(Saver *s, bool ok) {
  s->out->failed |= !ok;
  return ok;
}

static void save_name(Saver *s, const String *name) { write_text(s->out, string_text(name)); }

// ---- Numbering

static inline uint32_t *place_of_object(Saver *s, Value value) {
  const Heap *heap = &s->vm->heap;
  uint32_t at =
      is_string(value) ? string_hash(heap, as_string(value)) : (uint32_t)hash_word(0, value.bits);
  for (;; at++) {
    uint32_t *place = &s->places.items[at & (s->places.count - 1)];
    if (*place == 0 || values_equal(value, s->objects.items[*place - 1])) return place;
  }
}

static bool make_places(Saver *s, uint32_t objects) {
  uint32_t count = LARGER(s->places.count, 64);
  while (count / 2 <= objects && count < 1U << 30) count *= 2;
  if (!have_room(s, count / 2 > objects && LIST_RESERVE(s->out->memory, &s->places, count) &&
                        LIST_RESERVE(s->out->memory, &s->objects, count / 2))) {
    return false;
  }
  s->places.count = count;
  memset(s->places.items, 0, count * sizeof(uint32_t));
  for (uint32_t i = 0; i < s->objects.count; i++) *place_of_object(s, s->objects.items[i]) = i + 1;
  return true;
}

static uint32_t number_of_task(Saver *s, const Task *task) {
  if (s->tasks.items[s->last_task_found].task == task) return s->last_task_found;
  const Woken *first = s->tasks.items;
  for (uint32_t count = s->tasks.count; count > 1; count -= count / 2) {
    if (first[count / 2].age <= task->age) first += count / 2;
  }
  return s->last_task_found = (uint32_t)(first - s->tasks.items);
}

static void save_shape(Saver *s, uint32_t shape) {
  bool is_new = s->shapes.items[shape] == 0;
  if (is_new) s->shapes.items[shape] = ++s->shape_count;
  write_count(s->out, s->shapes.items[shape] - 1U);
  if (!is_new) return;
  const Names *names = &s->vm->names;
  const StructType *type = &names->structs.items[shape];
  save_name(s, type->full_name);
  write_count(s->out, type->host != nullptr);
  if (type->host) return;
  write_count(s->out, type->field_count);
  for (uint32_t i = 0; i < type->field_count; i++)
    save_name(s, names->members.items[type->fields[i]]);
}

static inline void save_function(Saver *s, const Function *function) {
  const Program *program = function->program;
  uint32_t number = 0;
  while (number < s->programs.count && s->programs.items[number] != program) number++;
  write_count(s->out, number);
  if (number == s->programs.count &&
      have_room(s, LIST_PUSH(s->out->memory, &s->programs, program))) {
    write_text(s->out, program->bytes);
  }
  write_count(s->out, (uint64_t)(function->info - program->image.functions.items));
}

// ---- Values

static void describe_object(Saver *s, Value value) {
  static const uint8_t saved_kinds[] = {
      [OBJECT_STRING] = SAVED_STRING,   [OBJECT_INSTANCE] = SAVED_INSTANCE,
      [OBJECT_CLOSURE] = SAVED_CLOSURE, [OBJECT_HANDLE] = SAVED_ENDED_TASK,
      [OBJECT_CELL] = SAVED_CELL,       [OBJECT_HOST] = SAVED_DEAD_OBJECT,
      [OBJECT_ARRAY] = SAVED_ARRAY,     [OBJECT_QUEUE] = SAVED_QUEUE,
      [OBJECT_SIGNAL] = SAVED_SIGNAL,   [OBJECT_MAP] = SAVED_MAP,
  };
  const Object *object = as_object(value);
  write_count(s->out, saved_kinds[object->kind]);
  switch (object->kind) {
  case OBJECT_STRING: save_name(s, as_string(value)); break;
  case OBJECT_ARRAY:
    write_count(s->out, object->count <= MOST_ITEMS_INSIDE ? object->count : 0);
    break;
  case OBJECT_CLOSURE: save_function(s, as_closure(value)->function); break;
  case OBJECT_HANDLE: write_count(s->out, object->shape); break;
  case OBJECT_INSTANCE:
  case OBJECT_HOST: save_shape(s, shape_of(value)); break;
  default: break;
  }
}

static void save_numbered(Saver *s, SavedKind kind, uint32_t number) {
  write_count(s->out, kind);
  write_count(s->out, number);
}

static void save_object(Saver *s, Value value) {
  if (is_handle(value) && handle_is_alive(as_handle(value))) {
    save_numbered(s, SAVED_LIVE_TASK, number_of_task(s, as_handle(value)->task));
  } else if (is_host_object(value) && as_host_object(value)->life == OBJECT_IS_LIVE) {
    save_numbered(s, SAVED_HOST_OBJECT, as_object(value)->count);
  } else if (s->objects.count < s->places.count / 2 || make_places(s, s->objects.count)) {
    uint32_t *place = place_of_object(s, value);
    if (*place) {
      save_numbered(s, SAVED_SEEN, *place - 1);
      return;
    }
    s->objects.items[s->objects.count++] = value;
    *place = s->objects.count;
    describe_object(s, value);
  }
}

ALWAYS_INLINE void save_value(Saver *s, Value value) {
  Buffer *out = s->out;
  if (is_object(value)) {
    save_object(s, value);
  } else if (!is_number(value)) {
    write_count(out, NIL.bits - value.bits);
  } else if (LIKELY(buffer_reserve(out, 1 + sizeof value))) {
    out->bytes[out->size] = SAVED_NUMBER;
    set_word_at(out->bytes + out->size + 1, value.bits);
    out->size += 1 + sizeof value;
  }
}

static void save_values(Saver *s, const Value *values, size_t count) {
  for (size_t i = 0; i < count; i++) save_value(s, values[i]);
}

static void save_map(Saver *s, const Map *map) {
  uint64_t serial = 0;
  write_count(s->out, map_length(map));
  EACH_ENTRY(entry, map) {
    write_count(s->out, entry->serial - serial);
    serial = entry->serial + 1;
    save_value(s, entry->key);
    save_value(s, entry->item);
  }
  write_count(s->out, map->next_serial - serial);
}

static void save_contents(Saver *s, Value value) {
  const Object *object = as_object(value);
  switch (object->kind) {
  case OBJECT_ARRAY:
  case OBJECT_QUEUE:
    write_count(s->out, object->count);
    save_values(s, as_array(value)->items, object->count);
    break;
  case OBJECT_MAP: save_map(s, as_map(value)); break;
  case OBJECT_INSTANCE: save_values(s, as_instance(value)->fields, object->count); break;
  case OBJECT_CLOSURE: save_values(s, as_closure(value)->captures, object->count); break;
  case OBJECT_CELL: save_value(s, as_cell(value)->value); break;
  case OBJECT_HANDLE: save_value(s, as_handle(value)->value); break;
  default: break;
  }
}

static void save_globals(Saver *s, const Program *program) {
  for (uint32_t i = 0; i < program->image.globals.count; i++) {
    const Global *global = program->globals[i];
    save_value(s, global->value);
    if (is_unset(global->value)) write_count(s->out, global->awaits_reload);
  }
}

// ---- Tasks

static void save_stack(Saver *s, Task *task) {
  Frame frame = innermost_frame(task);
  s->frames.count = 0;
  do {
    if (!have_room(s, LIST_PUSH(s->out->memory, &s->frames, frame))) return;
  } while (leave_frame(task, &frame));

  // A task that the host started has no code of the program at the bottom.
  bool is_launched = !function_at(frame.pc)->program;
  uint32_t count = s->frames.count - is_launched;
  write_count(s->out, (uint64_t)count * 2 + is_launched);
  for (uint32_t i = count; i-- > 0;) {
    save_function(s, function_at(s->frames.items[i].pc));
    write_count(s->out, s->frames.items[i].pc->position);
  }
  for (uint32_t i = count; i-- > 0;) {
    frame = s->frames.items[i];
    EACH_LIVE_REGISTER(r, frame, i == 0) save_value(s, frame.base[r]);
  }
}

static bool is_hosts_watcher(const Link *link) {
  return OWNER_OF(link, Watcher, link)->subject->kind != OBJECT_WATCH;
}

static bool has_extras(const Handle *handle) {
  if (!handle) return false;
  const Link *link = handle->watchers;
  while (link && !is_hosts_watcher(link)) link = link->next;
  return link || handle->header.count > 0 || !is_nil(handle->value);
}

static void save_extras(Saver *s, const Handle *handle) {
  write_count(s->out, handle->header.count);
  save_value(s, handle->value);
  for (const Link *link = handle->watchers; link; link = link->next) {
    const Object *subject = OWNER_OF(link, Watcher, link)->subject;
    if (!is_hosts_watcher(link)) continue;
    write_count(s->out, subject->kind == OBJECT_TICKET ? SAVED_TICKET : SAVED_OWNED);
    write_count(s->out, subject->kind == OBJECT_TICKET ? ((const Ticket *)subject)->number
                                                       : subject->count);
  }
  write_count(s->out, SAVED_WATCHERS_END);
}

static void save_watch(Saver *s, const Task *task) {
  const Watch *watch = task->watch;
  uint32_t winner = 0;
  write_count(s->out, watch->header.count);
  for (uint32_t i = 0; i < watch->header.count; i++) {
    save_value(s, tagged_value(TAG_OTHER, watch->watched[i].handle));
    if (watch->watched[i].handle == watch->winner) winner = i;
  }
  if (task->wait == WAIT_RACE && !task_is(task, TASK_BLOCKED)) write_count(s->out, winner);
}

static void save_task(Saver *s, Task *task) {
  Wait wait = task->wait;
  // A `yield` and a sleep of one frame are kept differently, but are the same thing.
  bool is_blocked = task_is(task, TASK_BLOCKED) || wait == WAIT_FRAMES;
  bool with_extras = has_extras(task_handle(task));
  write_count(s->out, number_of_task(s, task_parent(task)->task));
  write_count(s->out, wait | (is_blocked ? SAVED_BLOCKED : 0) | (with_extras ? SAVED_EXTRAS : 0));
  save_stack(s, task);
  if (with_extras) save_extras(s, task->kin);
  if (has_timer(task)) write_signed(s->out, time_left(task, &s->vm->clock));
  if (wait == WAIT_ALL || wait == WAIT_RACE) save_watch(s, task);
}

static bool list_tasks(Saver *s) {
  Task *root = s->vm->scheduler.root;
  uint32_t count = (uint32_t)s->vm->scheduler.live_count + 1;
  if (!have_room(s, LIST_RESERVE(s->out->memory, &s->tasks, (size_t)count * 2))) return false;
  assert(s->tasks.items);
  // The walk meets siblings youngest first, so this is often in order already.
  for (Task *task = next_in_tree(root, root, true); task; task = next_in_tree(task, root, true))
    woken_add(&s->tasks, task);
  woken_add(&s->tasks, root);
  mt_woken_sort(&s->tasks);
  mt_woken_reverse(&s->tasks);
  return true;
}

// ---- The whole

static void save_object_list(Saver *s) {
  const Array *objects = s->vm->host.objects;
  write_count(s->out, array_length(objects));
  for (uint32_t i = 0; i < array_length(objects); i++) {
    save_shape(s, as_host_object(objects->items[i])->shape);
    write_count(s->out, as_host_object(objects->items[i])->id);
  }
}

static void save_bindings(Saver *s, const HostObject *object) {
  if (object->bound) {
    EACH_ENTRY(entry, object->bound) {
      const Handle *handle = as_handle(entry->key);
      if (handle_is_alive(handle)) write_count(s->out, number_of_task(s, handle->task));
    }
  }
  write_count(s->out, 0);
}

static void save_host(Saver *s) {
  const Host *host = &s->vm->host;
  for (uint32_t i = 0; i < array_length(host->objects); i++)
    save_bindings(s, as_host_object(host->objects->items[i]));
  write_count(s->out, host->first_free_kept);
  write_count(s->out, array_length(host->kept));
  for (uint32_t i = 0; i < array_length(host->kept); i++) {
    write_count(s->out, host->kept_stamps.items[i]);
    save_value(s, host->kept->items[i]);
  }
}

static void save_state(Saver *s, bool with_code) {
  mt_vm *vm = s->vm;
  save_object_list(s);
  write_text(s->out,
             with_code ? vm->program->bytes : (Text){vm->program->bytes.bytes, ENVELOPE_SIZE});
  write_word(s->out, real_value(vm->clock.rate).bits);
  write_word(s->out, real_value(vm->clock.step).bits);
  write_signed(s->out, vm->clock.frame);
  write_signed(s->out, vm->clock.now);
  for (size_t i = 0; i < COUNT_OF(vm->random); i++) write_word(s->out, vm->random[i]);
  write_count(s->out, vm->host.last_ticket);

  write_count(s->out, s->tasks.count - 1);
  save_extras(s, vm->scheduler.root->kin);
  for (uint32_t i = 1; i < s->tasks.count; i++) {
    if (i + READY_LOOKAHEAD < s->tasks.count)
      prefetch_task(s->tasks.items[i + READY_LOOKAHEAD].task);
    save_task(s, s->tasks.items[i].task);
  }
  save_value(s, tagged_value(TAG_OTHER, vm->main_task));
  save_value(s, tagged_value(TAG_ARRAY, vm->args));
  save_host(s);

  for (uint32_t programs = 0, objects = 0; programs < s->programs.count && !s->out->failed;) {
    save_globals(s, s->programs.items[programs++]);
    while (objects < s->objects.count && !s->out->failed)
      save_contents(s, s->objects.items[objects++]);
  }
}

void mt_snapshot_write(mt_vm *vm, bool with_code, Text extra, Buffer *out) {
  Saver s = {.vm = vm, .out = out};
  Memory *memory = out->memory;
  size_t start = mt_envelope_start(&mt_snapshot_kind, out);
  write_text(out, extra);
  if (list_tasks(&s) && make_places(&s, s.tasks.count) &&
      have_room(&s, LIST_PUSH(memory, &s.programs, vm->program) &&
                        LIST_RESERVE(memory, &s.shapes, vm->names.structs.count))) {
    memset(s.shapes.items, 0, vm->names.structs.count * sizeof(uint16_t));
    save_state(&s, with_code);
  }
  mt_envelope_seal(out, start);
  LIST_FREE(memory, &s.objects);
  LIST_FREE(memory, &s.places);
  LIST_FREE(memory, &s.programs);
  LIST_FREE(memory, &s.shapes);
  LIST_FREE(memory, &s.tasks);
  LIST_FREE(memory, &s.frames);
}
