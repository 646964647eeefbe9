// A small host for the tests of mtvm.h, written against that header alone.
#ifndef MT_TESTS_API_SUPPORT_H
#define MT_TESTS_API_SUPPORT_H

#include "mtvm.h"
#include "tests/unit/support.h"

typedef struct {
  double x;
  float y;
  int32_t hp;
  uint32_t flags;
  bool shielded;
  double serial; // read-only
} TestShip;

typedef struct {
  mt_config config; // for the next `start_vm`
  size_t held, most_held;
  long allocations, refuse_from; // Counted from 1; 0 refuses none.
  TestShip *ships[8];            // by id; each is freed as soon as it is released
  mt_ticket ticket;              // the last that `park()` took
  const char *hook;              // "print", "error", "abandoned" or "disown"
  void (*on_hook)();             // runs once, in the next callback of that kind
  char log[8192];
} TestHost;

extern TestHost host;
extern mt_vm *vm;

// Runs the body fused, unfused and with a stressed collector, each time with a new VM that must
// give back all its memory.
#define API_TEST(suite, name)                                                     \
  static void suite##_##name##_body();                                            \
  Test(suite, name, .timeout = 120) { run_in_every_mode(suite##_##name##_body); } \
  static void suite##_##name##_body(void)

void run_in_every_mode(void (*body)());

// Replaces the VM with one made from `host.config`. Its scripts can use `Ship` and these natives:
//   ship(id), release(id), host_call(f), host_cancel(t), host_pause(t), host_own(t, ship), park()
void start_vm();

// The script's externs are declared for it, on its first line.
mt_result try_script(const char *script);
void load_script(const char *script);
void run_script(const char *script); // and steps once
void step_frames(int count);

void define_native(const char *name, const char *parameters, mt_native native);
mt_value global(const char *name);
mt_value call_global(const char *name);
mt_value make_ship(int id);
void release_ship(int id);
const char *shown(mt_value value);

// The log gets all that is printed, and a line for each error, abandoned ticket and disowned ship.
void log_printf(const char *format, ...) __attribute__((format(printf, 1, 2)));
const char *take_log();

#define expect_log(expected) expect_text(take_log(), expected)
#define expect_shown(value, expected) expect_text(shown(value), expected)
#define expect_last_error(expected) expect_text(mt_last_error(vm), expected)
#define expect_result(result, expected) check_result(result, expected, __FILE__, __LINE__)
#define expect_ok(result) expect_result(result, MT_OK)
#define expect_error_value(value, expected) expect_result(mt_check(value), expected)
void check_result(mt_result result, mt_result expected, const char *file, int line);

#endif
