// Restores a snapshot: reads it in the order that save.c wrote it, and then swaps it in.
#include "runtime/array.h"
#include "runtime/host_object.h"
#include "runtime/map.h"
#include "runtime/natives.h"
#include "runtime/restorer.h"
#include "runtime/text.h"

Reader mt_snapshot_open(Text snapshot, Text *extra) {
  Reader in = mt_envelope_open(&mt_snapshot_kind, snapshot);
  *extra = reader_ok(&in) ? read_text(&in) : text_of("");
  return in;
}

static void *ask_for_object(mt_vm *vm, const RestoredObject *object, mt_object_finder find,
                            void *user) {
  if (!find) {
    const HostObject *existing = mt_object_find(vm, object->shape, object->id);
    return existing ? existing->data : nullptr;
  }
  Callback callback = start_callback(vm, nullptr);
  int depth = forbid_scripts(vm);
  void *data = find(user, vm->names.structs.items[object->shape].host->name, object->id);
  vm->host.nest_depth = depth;
  end_callback(vm, callback, NIL);
  return data;
}

// This comes first, so that the host's callback never meets a VM that is half restored.
static void find_host_objects(Restorer *r, mt_object_finder find, void *user) {
  for (uint32_t left = read_length(&r->in); left > 0; left--) {
    RestoredObject object = {.shape = mt_restore_shape(r)};
    object.id = read_count(&r->in);
    const HostStruct *type = r->vm->names.structs.items[object.shape].host;
    if (!restorer_finds(r, type, "a struct is of the wrong kind")) return;
    object.data = ask_for_object(r->vm, &object, find, user);
    if (!object.data) {
      mt_fail(r->vm, "the host has no `%s` with id %u", type->name, object.id);
      reader_stop(&r->in, (Verdict){MT_ERROR_NOT_FOUND, nullptr});
    }
    if (!restorer_has(r, LIST_PUSH(&r->vm->memory, &r->host_objects, object))) return;
  }
}

static void make_host_objects(Restorer *r) {
  for (uint32_t i = 0; i < r->host_objects.count; i++) {
    const RestoredObject *object = &r->host_objects.items[i];
    if (!restorer_finds(r, !mt_object_find(r->vm, object->shape, object->id),
                        "two objects have one id") ||
        !restorer_has(r, mt_object_new(r->vm, object->shape, object->id, object->data))) {
      return;
    }
  }
}

// A snapshot without its code has just the envelope, whose checksum names the program.
static void restore_own_program(Restorer *r) {
  Text bytes = read_text(&r->in);
  Program *current = r->vm->program;
  bool has_code = bytes.size != ENVELOPE_SIZE;
  if (current &&
      text_equals(bytes, has_code ? current->bytes : (Text){current->bytes.bytes, ENVELOPE_SIZE})) {
    restorer_has(r, LIST_PUSH(&r->vm->memory, &r->programs, current));
  } else if (has_code) {
    mt_restore_program(r, bytes);
  } else if (restorer_ok(r)) {
    reader_stop(&r->in,
                (Verdict){MT_ERROR_NOT_FOUND,
                          "it was saved without its code, and the VM is not running that program"});
  }
}

static void restore_clock(Restorer *r) {
  double rate = as_number((Value){read_word(&r->in)});
  double step = as_number((Value){read_word(&r->in)});
  int64_t frame = read_signed(&r->in);
  int64_t now = read_signed(&r->in);
  bool fits = is_frame_rate(rate) && step >= 0 && frame >= -1 && frame <= LAST_FRAME && now >= 0 &&
              now <= LAST_TICK;
  if (restorer_finds(r, fits, "its clock is out of range"))
    r->clock = (Clock){frame, now, rate, 1 / rate, step};
  for (size_t i = 0; i < COUNT_OF(r->random); i++) r->random[i] = read_word(&r->in);
  r->vm->host.last_ticket = read_count(&r->in);
  restorer_finds(r, r->vm->host.last_ticket < UINT64_C(1) << 52, "it has given too many tickets");
}

static void restore_bindings(Restorer *r, HostObject *object) {
  for (uint32_t task; (task = read_below(&r->in, r->tasks.count)) != 0;) {
    restorer_has(r, !is_interruption(mt_object_bind(r->vm, r->tasks.items[task].task, object)));
  }
}

// Whether the chain of free places goes through `count` of them, and then ends.
static bool free_places_are_chained(const Host *host, uint32_t count) {
  uint64_t place = host->first_free_kept;
  for (; count > 0 && place < array_length(host->kept); count--)
    place = as_index(host->kept->items[place]);
  return count == 0 && place == array_length(host->kept);
}

static void restore_host(Restorer *r) {
  Host *host = &r->vm->host;
  for (uint32_t i = 0; i < array_length(host->objects) && restorer_ok(r); i++) {
    restore_bindings(r, as_host_object(host->objects->items[i]));
  }
  static const char problem[] = "the host's kept values are out of order";
  uint32_t free_count = 0;
  host->first_free_kept = read_below(&r->in, MOST_LOANS + 1);
  for (uint32_t left = read_below(&r->in, MOST_LOANS + 1); left > 0; left--) {
    uint32_t stamp = read_below(&r->in, STAMP_MASK + 1);
    Value value = restore_value(r);
    free_count += stamp % 2 == 0;
    if (!restorer_finds(r, is_object(value) == (stamp % 2 == 1), problem) ||
        !restorer_has(r, LIST_PUSH(&r->vm->memory, &host->kept_stamps, stamp) &&
                             array_push(&r->vm->heap, host->kept, value))) {
      return;
    }
  }
  restorer_finds(r, free_places_are_chained(host, free_count), problem);
}

static void read_state(Restorer *r) {
  if (!restorer_has(r, mt_host_init(r->vm))) return;
  make_host_objects(r);
  restore_own_program(r);
  restore_clock(r);
  if (restorer_ok(r)) mt_restore_tasks(r);
  if (!restorer_ok(r)) return;
  Value main_task = restore_value(r);
  Value args = restore_value(r);
  if (!restorer_finds(r, is_handle(main_task) && is_array(args),
                      "it lacks its first task or its arguments"))
    return;
  r->main_task = as_handle(main_task);
  r->args = as_array(args);
  restore_host(r);
  mt_restore_contents(r);
  restorer_finds(r, reader_left(&r->in) == 0, "something follows the state");
  restorer_has(r, !restorer_ok(r) || mt_scheduler_reserve(r->vm, r->tasks.count));
}

// Nothing here can fail.
static void swap_in(Restorer *r) {
  mt_vm *vm = r->vm;
  vm->clock = r->clock;
  vm->readings = read_clock(&vm->clock);
  memcpy(vm->random, r->random, sizeof vm->random);
  vm->main_task = r->main_task;
  vm->args = r->args;

  for (uint32_t i = 1; i < vm->names.globals.count; i++)
    set_global(vm->names.globals.items[i], UNSET, false);
  for (uint32_t i = 0; i < r->globals.count; i++) {
    const RestoredGlobal *restored = &r->globals.items[i];
    set_global(restored->global, restored->value, restored->awaits_reload);
  }
  mt_program_make_current(vm, r->programs.items[0]);

  mt_scheduler_restart(vm, r->tasks.items[0].task);
  for (uint32_t i = 1; i < r->tasks.count; i++) mt_scheduler_adopt(vm, r->tasks.items[i].task);
}

static Value restorer_outcome(const Restorer *r) {
  Verdict verdict = r->in.verdict;
  if (verdict.result == MT_OK) return NIL;
  if (verdict.result == MT_ERROR_MEMORY) return NO_MEMORY;
  return verdict.problem ? REFUSE(r->vm, verdict.result, "%s", verdict.problem)
                         : error_value(verdict.result);
}

Value mt_snapshot_restore(mt_vm *vm, Text snapshot, mt_object_finder find, void *user) {
  Text extra;
  Restorer r = {.vm = vm, .in = mt_snapshot_open(snapshot, &extra)};
  if (restorer_ok(&r)) find_host_objects(&r, find, user);
  if (restorer_ok(&r)) {
    Host old = vm->host;
    vm->host = (Host){.loan_stamp = old.loan_stamp, .spare_task = old.spare_task};
    read_state(&r);
    if (restorer_ok(&r)) {
      mt_host_free(vm, &old);
      swap_in(&r);
    } else {
      for (uint32_t i = 0; i < r.tasks.count; i++) {
        if (r.tasks.items[i].task) mt_task_free(&vm->heap, r.tasks.items[i].task);
      }
      mt_host_free(vm, &vm->host);
      vm->host = old;
    }
  }
  LIST_FREE(&vm->memory, &r.objects);
  LIST_FREE(&vm->memory, &r.programs);
  LIST_FREE(&vm->memory, &r.shapes);
  LIST_FREE(&vm->memory, &r.tasks);
  LIST_FREE(&vm->memory, &r.globals);
  LIST_FREE(&vm->memory, &r.host_objects);
  LIST_FREE(&vm->memory, &r.frames);
  return restorer_outcome(&r);
}
