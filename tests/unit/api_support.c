#include "tests/unit/api_support.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

TestHost host;
mt_vm *vm;

void log_printf(const char *format, ...) {
  size_t used = strlen(host.log);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(host.log + used, sizeof host.log - used, format, arguments);
  va_end(arguments);
}

const char *take_log() {
  const char *log = text_printf("%s", host.log);
  host.log[0] = '\0';
  return log;
}

void check_result(mt_result result, mt_result expected, const char *file, int line) {
  if (result == expected) return;
  cr_expect_fail("%s:%d: expected result %d, got %d (%s)", file, line, expected, result,
                 vm ? mt_last_error(vm) : "no VM");
}

// ---- Callbacks

static void *counting_resize(void *user, void *block, size_t old_size, size_t new_size) {
  TestHost *counts = user;
  if (new_size == 0) {
    counts->held -= old_size;
    free(block);
    return nullptr;
  }
  if (++counts->allocations >= counts->refuse_from && counts->refuse_from > 0) return nullptr;
  counts->held += new_size - old_size;
  if (counts->held > counts->most_held) counts->most_held = counts->held;
  return realloc(block, new_size);
}

static void run_hook(void *user, const char *kind) {
  cr_assert_eq(user, &host);
  if (!host.hook || strcmp(host.hook, kind) != 0) return;
  host.hook = nullptr;
  host.on_hook();
}

// The hooks come first, to show that they spoil nothing that the callback was given.
static void on_print(void *user, const char *text, size_t size) {
  run_hook(user, "print");
  cr_assert(strlen(text) == size && text[size - 1] == '\n');
  log_printf("%s", text);
}

static void on_error(void *user, const mt_error *error) {
  run_hook(user, "error");
  log_printf("error: %s\n", error->message);
}

static void on_abandoned(void *user, mt_ticket ticket) {
  run_hook(user, "abandoned");
  log_printf("abandoned %d\n", (int)ticket);
}

static void free_ship(uint64_t id) {
  if (host.ships[id]) explicit_bzero(host.ships[id], sizeof(TestShip));
  free(host.ships[id]);
  host.ships[id] = nullptr;
}

static void on_disown(void *user, uint64_t id, void *data) {
  cr_assert_eq(data, host.ships[id]);
  free_ship(id);
  run_hook(user, "disown");
  log_printf("disowned %d\n", (int)id);
}

// ---- Natives

mt_value make_ship(int id) {
  if (!host.ships[id]) {
    host.ships[id] = malloc(sizeof(TestShip));
    *host.ships[id] = (TestShip){.hp = 100, .serial = id};
  }
  return mt_object(vm, "Ship", (uint64_t)id, host.ships[id]);
}

void release_ship(int id) {
  expect_ok(mt_release(vm, "Ship", (uint64_t)id));
  free_ship((uint64_t)id);
}

static mt_value native_ship(mt_vm *caller, const mt_value *args, void *user) {
  cr_assert(caller == vm && user == &host);
  return make_ship((int)mt_to_number(args[0]));
}

static mt_value native_release(mt_vm *, const mt_value *args, void *) {
  release_ship((int)mt_to_number(args[0]));
  log_printf("released\n");
  return mt_nil();
}

static mt_value native_call(mt_vm *caller, const mt_value *args, void *) {
  return mt_call(caller, args[0], nullptr, 0);
}

static mt_value native_cancel(mt_vm *caller, const mt_value *args, void *) {
  expect_ok(mt_cancel(caller, args[0]));
  log_printf("cancelled\n");
  return mt_nil();
}

static mt_value native_pause(mt_vm *caller, const mt_value *args, void *) {
  expect_ok(mt_pause(caller, args[0]));
  return mt_string(caller, "thawed");
}

static mt_value native_own(mt_vm *caller, const mt_value *args, void *) {
  expect_ok(mt_own(caller, args[0], args[1]));
  return args[1];
}

static mt_value native_park(mt_vm *caller, const mt_value *, void *) {
  host.ticket = mt_park(caller);
  return host.ticket ? mt_nil() : mt_raise(caller, "cannot park: %s", mt_last_error(caller));
}

// ---- The VM

static void stop_vm() {
  mt_free(vm);
  vm = nullptr;
  cr_expect_eq(host.held, 0, "%zu bytes have leaked", host.held);
  for (uint64_t id = 0; id < sizeof host.ships / sizeof *host.ships; id++) free_ship(id);
}

void define_native(const char *name, const char *parameters, mt_native native) {
  expect_ok(mt_define_function(vm, name, parameters, native, &host));
}

void start_vm() {
  static const mt_field fields[] = {
      MT_FIELD(TestShip, x, MT_DOUBLE),      MT_FIELD(TestShip, y, MT_FLOAT),
      MT_FIELD(TestShip, hp, MT_INT32),      MT_FIELD(TestShip, flags, MT_UINT32),
      MT_FIELD(TestShip, shielded, MT_BOOL), MT_READ_ONLY_FIELD(TestShip, serial, MT_DOUBLE)};
  stop_vm();
  host.most_held = 0;
  vm = mt_new(&host.config);
  cr_assert_not_null(vm);
  expect_ok(mt_define_struct(vm, &(mt_struct){"Ship", fields, 6, on_disown, &host}));
  define_native("ship", "int", native_ship);
  define_native("release", "int", native_release);
  define_native("host_call", "function", native_call);
  define_native("host_cancel", "task", native_cancel);
  define_native("host_pause", "task", native_pause);
  define_native("host_own", "task, Ship", native_own);
  define_native("park", "", native_park);
}

void run_in_every_mode(void (*body)()) {
  for (int mode = 0; mode < 3; mode++) {
    host = (TestHost){.config = mt_default_config()};
    host.config.allocator = (mt_allocator){counting_resize, &host};
    host.config.print = on_print;
    host.config.error = on_error;
    host.config.abandoned = on_abandoned;
    host.config.user = &host;
    host.config.unfused = mode == 1;
    host.config.stress_collector = mode == 2;
    start_vm();
    body();
    stop_vm();
    expect_log("");
    cr_expect_null(host.hook, "no %s callback was made", host.hook);
  }
}

mt_result try_script(const char *script) {
  const char *text =
      text_printf("extern struct Ship { x, y, hp, flags, shielded, serial }; extern fn ship(id);"
                  "extern fn release(id); extern fn host_call(f); extern fn host_cancel(t);"
                  "extern fn host_pause(t); extern fn host_own(t, object); extern fn park(); %s",
                  script);
  return mt_load_source(vm, &(mt_source){"test.mt", text, strlen(text)}, nullptr);
}

void load_script(const char *script) {
  cr_assert_eq(try_script(script), MT_OK, "%s\n%s", script, mt_last_error(vm));
}

void run_script(const char *script) {
  load_script(script);
  step_frames(1);
}

void step_frames(int count) {
  for (int i = 0; i < count; i++) expect_ok(mt_step(vm));
}

mt_value global(const char *name) { return mt_get_global(vm, name); }
mt_value call_global(const char *name) { return mt_call(vm, global(name), nullptr, 0); }

const char *shown(mt_value value) {
  const char *text = mt_to_string(vm, mt_str(vm, value), nullptr);
  return text ? text_printf("%s", text) : text_printf("error: %s", mt_last_error(vm));
}
