// Any sequence of calls of mtvm.h is safe, with any values, fresh or stale, from natives too.
#include "tests/fuzz/harness.h"

enum { VALUE_COUNT = 16, MOST_CALLS = 200 };

static const uint8_t *next, *end;
static mt_value values[VALUE_COUNT];
static mt_bytes programs[2], snapshot;

static unsigned take() { return next < end ? *next++ : 0; }
static mt_value *place() { return &values[take() % VALUE_COUNT]; }
static mt_value some() { return *place(); }

static const char *some_name() {
  static const char *const names[] = {"idle",  "waits", "parks",   "guarded", "races", "obeys",
                                      "fails", "spins", "freezes", "owns",    "Point", "Old",
                                      "apply", "state", "inbox",   "alarm",   "x",     "y",
                                      "hp",    "move",  "extra",   "Ship",    "",      nullptr};
  return names[take() % (sizeof names / sizeof *names)];
}

static mt_value evaluate(mt_vm *vm, unsigned n) {
  static const char *const inputs[] = {"fn idle(x) { yield obey(x) }", "struct Point { z }",
                                       "var idle = spawn fails(1)",
                                       "fn extra(x) => Point(x).move(1)"};
  return mt_evaluate(vm, &(mt_source){"input", inputs[n % 4], strlen(inputs[n % 4])}, nullptr);
}

static mt_value make_value(mt_vm *vm) {
  mt_value a = some();
  mt_value args[] = {a, some(), some()};
  const char *name = some_name();
  unsigned n = take();
  switch (take() % 24) {
  case 0: return mt_number((double)n / 2 - 2);
  case 1: return n % 2 ? mt_nil() : mt_bool(n % 4);
  case 2: return (mt_value){a.bits ^ UINT64_C(1) << n % 64};
  case 3: return mt_string(vm, name);
  case 4: return mt_array(vm, args, n % 4);
  case 5: return mt_map(vm);
  case 6: return n % 2 ? mt_signal(vm) : mt_queue(vm);
  case 7: return mt_keep(vm, a);
  case 8: return mt_str(vm, a);
  case 9: return mt_get(vm, a, args[1]);
  case 10: return mt_remove(vm, a, args[1]);
  case 11: return mt_keys(vm, a);
  case 12: return mt_get_field(vm, a, name);
  case 13: return mt_keep(vm, mt_get_global(vm, name));
  case 14: return mt_call(vm, a, args + 1, (int)(n % 3));
  case 15: return mt_call(vm, mt_get_global(vm, name), args, 1);
  case 16: return mt_call_method(vm, a, name, args + 1, (int)(n % 3));
  case 17: return mt_spawn(vm, a, args + 1, (int)(n % 2), args[2]);
  case 18:
    return mt_keep(vm, mt_spawn(vm, mt_get_global(vm, name), args, 1, n % 2 ? args[1] : mt_nil()));
  case 19: return n % 2 ? mt_main_task(vm) : mt_root_task(vm);
  case 20: return mt_current_task(vm);
  case 21: return mt_task_value(vm, a);
  case 22: return mt_keep(vm, ship_object(vm, n));
  default: return n % 2 ? evaluate(vm, n / 2) : mt_raise(vm, "raised");
  }
}

static void save_again(mt_vm *vm, unsigned n) {
  mt_bytes fresh;
  if (mt_save(vm, &(mt_save_options){.without_code = n % 2}, &fresh) != MT_OK) return;
  mt_bytes_free(&snapshot);
  snapshot = fresh;
}

static void make_call(mt_vm *vm) {
  unsigned choice = take() % 40;
  if (choice >= 24) {
    mt_value made = make_value(vm);
    *place() = made;
    return;
  }
  mt_value a = some();
  mt_value b = some();
  unsigned n = take();
  const char *text = nullptr;
  switch (choice) {
  case 0: mt_step(vm); break;
  case 1: mt_step_by(vm, n * 0.01); break;
  case 2: mt_skip(vm, n); break;
  case 3: mt_stop(vm); break;
  case 4: mt_drop(vm, a); break;
  case 5: mt_end_loans(vm); break;
  case 6: mt_set(vm, a, b, some()); break;
  case 7: mt_push(vm, a, b); break;
  case 8: mt_set_field(vm, a, some_name(), b); break;
  case 9: mt_set_global(vm, some_name(), a); break;
  case 10: mt_cancel(vm, a); break;
  case 11: mt_pause(vm, a); break;
  case 12: mt_resume(vm, a); break;
  case 13: mt_emit(vm, a, b); break;
  case 14: mt_park(vm); break;
  case 15: mt_wake(vm, n % 8, a); break;
  case 16: mt_release(vm, "Ship", n % SHIP_COUNT); break;
  case 17: mt_own(vm, a, b); break;
  case 18: save_again(vm, n); break;
  case 19:
    mt_restore(vm, snapshot.data, snapshot.size, n % 2 ? find_ship : nullptr, nullptr);
    break;
  case 20: mt_reload(vm, programs[n % 2].data, programs[n % 2].size); break;
  case 21: inspect_tasks(vm); break;
  case 22: round_trip(vm); break;
  default:
    text = mt_to_string(vm, a, nullptr);
    PROMISE(!text || mt_type_of(vm, a) == MT_TYPE_STRING);
    PROMISE(mt_length(vm, a) >= -1 && mt_task_status(vm, a) <= MT_FAILED &&
            strlen(mt_last_error(vm)) < 1 << 21);
    mt_equal(vm, a, b);
    mt_to_object(vm, b, nullptr);
  }
}

static mt_value native_obey(mt_vm *vm, const mt_value *args, void *) {
  *place() = args[0];
  for (unsigned calls = take() % 4; calls > 0; calls--) make_call(vm);
  return take() % 2 ? some() : mt_nil();
}

#define SCRIPT                                                                                    \
  "extern fn obey(x); extern fn park(); extern fn own(t, s); extern fn ship(n)\n"                 \
  "extern struct Ship { x, y, hp; fn move() { self.x += self.y } }\n"                             \
  "struct Point { x, y = [x]; fn move(by) { self.x += by; return obey(self) } }\n"                \
  "var state = [:]; let inbox = queue(); let alarm = signal(); let apply = race\n"                \
  "fn idle(x) { loop { yield x; sleep 0.03 } }\n"                                                 \
  "fn waits(x) { defer { obey(x) }; state[0] = wait inbox; return obey(wait alarm) }\n"           \
  "fn parks(x) { defer { obey(current()) }; return [park(), x] }\n"                               \
  "fn guarded(x) { defer { print(x.x); spawn obeys(x) }; bind(x); loop { x.move(); obey(x); "     \
  "yield } }\n"                                                                                   \
  "fn races(x) { return [race(spawn waits(x), spawn parks(x), x), join [x, spawn obeys(1)]] }\n"  \
  "fn obeys(x) { defer { obey(1) }; spawn { defer { obey(x) }; obey(current()); yield }; return " \
  "obey(x) }\n"                                                                                   \
  "fn fails(x) { defer { obey(x); error(x) }; spawn obeys(x); x() }\n"                            \
  "fn spins(x) { loop { obey(x) } }\n"                                                            \
  "fn freezes(x) { pause(x); obey(x); resume(x); join x }\n"                                      \
  "fn owns(x) { own(current(), ship(1)); spawn guarded(ship(1)) in root(); sleep 2 frames }\n"    \
  "spawn idle(1); spawn waits(2); spawn owns(3); obey(spawn parks(4))\n"

static void compile_programs() {
  static const char *const texts[] = {SCRIPT "struct Old { x; fn move() => obey(fn() => self) }",
                                      SCRIPT "var extra = obey([spawn idle(5)])"};
  for (int i = 0; i < 2; i++) {
    PROMISE(mt_compile(&(mt_source){"a.mt", texts[i], strlen(texts[i])}, nullptr, &programs[i]) ==
            MT_OK);
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (!programs[0].data) compile_programs();
  next = data;
  end = data + size;
  for (int i = 0; i < VALUE_COUNT; i++) values[i] = mt_nil();
  mt_vm *vm = open_vm(take());
  PROMISE(mt_define_function(vm, "obey", "any", native_obey, nullptr) == MT_OK);
  PROMISE(mt_load(vm, programs[0].data, programs[0].size) == MT_OK);
  for (int calls = 0; calls < MOST_CALLS && next < end; calls++) make_call(vm);
  mt_step(vm);
  mt_bytes_free(&snapshot);
  close_vm(vm);
  return 0;
}
