#include "tests/fuzz/harness.h"

#include "bytecode/wire.h"

enum { MEMORY_LIMIT = 2 << 20, BUDGET = 3000, FRAMES = 6 };

typedef struct {
  double x;
  float y;
  int32_t hp;
  bool shielded;
} Ship;

static Ship ships[SHIP_COUNT];
static size_t held;
static size_t text_seen; // so that every string is really read

static void *counted_resize(void *, void *block, size_t old_size, size_t new_size) {
  held += new_size - old_size;
  if (new_size > 0) return realloc(block, new_size);
  free(block);
  return nullptr;
}

static void read_place(const mt_place *place) {
  text_seen += strlen(place->function) + strlen(place->file);
}

static void on_print(void *, const char *text, size_t size) {
  PROMISE(text[size] == '\0' && text[size - 1] == '\n');
}

static void on_error(void *, const mt_error *error) {
  PROMISE(error->call_count > 0);
  text_seen += strlen(error->message);
  for (int i = 0; i < error->call_count; i++) read_place(&error->calls[i]);
  for (int i = 0; i < error->spawn_count; i++) read_place(&error->spawns[i]);
}

mt_value ship_object(mt_vm *vm, unsigned id) {
  return mt_object(vm, "Ship", id % SHIP_COUNT, &ships[id % SHIP_COUNT]);
}

void *find_ship(void *, const char *struct_name, uint64_t id) {
  return strcmp(struct_name, "Ship") == 0 && id < SHIP_COUNT ? &ships[id] : nullptr;
}

static unsigned id_in(mt_value number) {
  return (unsigned)(int32_t)mt_to_number(number) % SHIP_COUNT;
}

#define NATIVE(name, result)                                                                \
  static mt_value native_##name(mt_vm *vm, [[maybe_unused]] const mt_value *args, void *) { \
    return result;                                                                          \
  }

NATIVE(ship, ship_object(vm, id_in(args[0])))
NATIVE(release, mt_bool(mt_release(vm, "Ship", id_in(args[0])) == MT_OK))
NATIVE(own, mt_bool(mt_own(vm, args[0], args[1]) == MT_OK))
NATIVE(call, mt_call(vm, args[0], &args[1], 1))
NATIVE(try_call, mt_bool(mt_check(mt_call(vm, args[0], nullptr, 0)) == MT_OK))
NATIVE(start, mt_spawn(vm, args[0], nullptr, 0, args[1]))
NATIVE(end, mt_bool(mt_cancel(vm, args[0]) == MT_OK))
NATIVE(freeze, mt_bool(mt_pause(vm, args[0]) == MT_OK))
NATIVE(park, mt_park(vm) ? mt_nil() : mt_raise(vm, "%s", mt_last_error(vm)))
NATIVE(wake, mt_bool(mt_wake(vm, id_in(args[0]), args[1]) == MT_OK))

static void define_externs(mt_vm *vm) {
  static const mt_field fields[] = {MT_FIELD(Ship, x, MT_DOUBLE), MT_FIELD(Ship, y, MT_FLOAT),
                                    MT_FIELD(Ship, hp, MT_INT32),
                                    MT_READ_ONLY_FIELD(Ship, shielded, MT_BOOL)};
  static const struct {
    const char *name, *parameters;
    mt_native native;
  } natives[] = {
      {"ship", "int", native_ship},
      {"release", "int", native_release},
      {"own", "task, Ship", native_own},
      {"call", "any, any", native_call},
      {"try_call", "function", native_try_call},
      {"start", "any, task?", native_start},
      {"end", "any", native_end},
      {"freeze", "task", native_freeze},
      {"park", "", native_park},
      {"wake", "int, any", native_wake},
  };
  PROMISE(mt_define_struct(vm, &(mt_struct){"Ship", fields, 4, nullptr, nullptr}) == MT_OK);
  for (size_t i = 0; i < COUNT_OF(natives); i++) {
    PROMISE(mt_define_function(vm, natives[i].name, natives[i].parameters, natives[i].native,
                               nullptr) == MT_OK);
  }
}

mt_vm *open_vm(unsigned mode) {
  memset(ships, 0, sizeof ships);
  mt_config config = mt_default_config();
  config.allocator.resize = counted_resize;
  config.memory_limit = MEMORY_LIMIT;
  config.budget = BUDGET;
  config.print = on_print;
  config.error = on_error;
  config.unfused = mode % 4 == 1;
  config.stress_collector = mode % 4 == 2;
  mt_vm *vm = mt_new(&config);
  PROMISE(vm);
  define_externs(vm);
  return vm;
}

void close_vm(mt_vm *vm) {
  PROMISE(mt_get_stats(vm).peak_memory <= MEMORY_LIMIT && mt_get_stats(vm).memory == held);
  mt_free(vm);
  PROMISE(held == 0);
}

static void visit_local(void *vm, const char *name, mt_value value) {
  text_seen += strlen(name) + mt_type_of(vm, value);
}

static bool visit_call(void *vm, const mt_place *call) {
  read_place(call);
  mt_each_local(vm, visit_local, vm);
  return text_seen % 4 != 0;
}

static void visit_task(void *vm, const mt_task_info *task) {
  read_place(&task->place);
  read_place(&task->origin);
  text_seen += strlen(task->name) + strlen(task->waiting);
  if (task->id < 8) mt_each_call(vm, visit_call, vm);
}

void inspect_tasks(mt_vm *vm) {
  text_seen = 0;
  mt_each_task(vm, visit_task, vm);
}

void round_trip(mt_vm *vm) {
  mt_save_options options = {.without_code = true};
  mt_bytes saved;
  mt_bytes again;
  if (mt_save(vm, &options, &saved) != MT_OK) return;
  mt_result result = mt_restore(vm, saved.data, saved.size, nullptr, nullptr);
  PROMISE(result == MT_OK || result == MT_ERROR_MEMORY);
  PROMISE(mt_save(vm, &options, &again) == MT_OK);
  PROMISE(again.size == saved.size && memcmp(again.data, saved.data, saved.size) == 0);
  mt_bytes_free(&saved);
  mt_bytes_free(&again);
}

void exercise(mt_vm *vm) {
  for (unsigned frame = 0; frame < FRAMES && mt_task_count(vm) > 0; frame++) {
    mt_step_by(vm, frame == 3 ? 0.4 : 1.0 / 60);
    if (frame == 1) inspect_tasks(vm);
    if (frame == 2) round_trip(vm);
    if (frame == 3) mt_wake(vm, 1, mt_nil());
    if (frame == 4) mt_release(vm, "Ship", 0);
    uint64_t idle = mt_idle_frames(vm);
    if (idle != MT_FOREVER) mt_skip(vm, idle);
  }
  mt_cancel(vm, mt_root_task(vm));
}

static void reseal(void *file, size_t size) {
  Buffer whole = {.bytes = file, .size = (uint32_t)size};
  mt_envelope_seal(&whole, 0);
}

uint8_t *resealed(const uint8_t *data, size_t size) {
  uint8_t *copy = malloc(size + 1);
  PROMISE(copy);
  memcpy(copy, data, size);
  if (size < ENVELOPE_SIZE) return copy;
  // A snapshot holds programs, each in an envelope of its own.
  for (size_t at = size - ENVELOPE_SIZE; at > 0; at--) {
    uint64_t contents = word_at(copy + at + ENVELOPE_SIZE_AT);
    if (mt_is_bytecode(copy + at, size - at) && contents <= size - at - ENVELOPE_SIZE) {
      reseal(copy + at, ENVELOPE_SIZE + (size_t)contents);
    }
  }
  reseal(copy, size);
  return copy;
}
