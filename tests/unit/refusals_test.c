// Each allocation in turn is refused: those that the VM asks of its host, and those that its own
// pools serve. An error comes back, nothing leaks, and the VM goes on.
#include "runtime/vm.h"
#include "tests/unit/api_support.h"

#include <stdlib.h>

#define SCRIPT                                                                               \
  "struct P { x, y = [x]; fn twice() => P(self.x * 2) }\n"                                   \
  "let bell = signal(); let box = queue(); var text = 'é'; let m = ['a': 1]\n"               \
  "fn deep(n) { if n == 0 { yield n; return 0 }; return deep(n - 1) + 1 }\n"                 \
  "fn guard(id) { let s = bind(ship(id)); defer { print(s.hp) }; return park() }\n"          \
  "fn tidy() { defer { print(status(current())) }; spawn print(1); return wait box }\n"      \
  "spawn guard(1); spawn { host_own(current(), ship(2)); print(wait bell) }\n"               \
  "repeat 8 { text += text + text[len(text) - 1]; m[text] = [text, P(1).twice()] }\n"        \
  "var sum = 0; let list = split('c,a,b', ','); insert(list, 0, 'd'); sort(list)\n"          \
  "for k, v in copy(m) { host_call(fn() { sum += len(k) }) }\n"                              \
  "emit(box, 5); print(join [spawn deep(70), spawn tidy()], keys(m)[0], slice(list, 1))\n"   \
  "emit(bell, race(spawn { sleep 0.02; return '${sum}' }, spawn { sleep 600 frames }))\n"    \
  "let least = min; print(least(3, 2, 1), replace(upper(concat(list)), 'A', '!'), args())\n" \
  "sleep 2 frames; ship(1); release(1)\n"

enum { FRAMES = 9 };

static const char externs[] =
    "extern struct Ship { hp }; extern fn ship(id); extern fn release(id); extern fn park()\n"
    "extern fn host_call(f); extern fn host_own(t, s); ";

static mt_result load_version(mt_result (*load)(mt_vm *, const mt_source *,
                                                const mt_compile_options *),
                              const char *more) {
  const char *text = text_printf("%s%s%s", externs, SCRIPT, more);
  return load(vm, &(mt_source){"a.mt", text, strlen(text)}, nullptr);
}

// Whether it went well. Running out of memory is the only other thing that may happen.
static bool is_ok(mt_result result) {
  cr_assert(result == MT_OK || result == MT_ERROR_MEMORY || result == MT_ERROR_SCRIPT, "%d: %s",
            result, mt_last_error(vm));
  return result == MT_OK;
}

// Compiles, loads, steps, saves, restores and reloads.
static void play() {
  if (!is_ok(load_version(mt_load_source, ""))) return;
  for (int frame = 0; frame < FRAMES; frame++) {
    expect_ok(mt_step(vm));
    mt_bytes saved;
    if (frame == 1 && is_ok(mt_save(vm, nullptr, &saved))) {
      is_ok(load_version(mt_reload_source, "var added = [P(3)]"));
      is_ok(mt_restore(vm, saved.data, saved.size, nullptr, nullptr));
      mt_bytes_free(&saved);
    }
    if (frame == 2) is_ok(load_version(mt_reload_source, "let LIMIT = 'a' + str(2)"));
  }
}

static void expect_usable() {
  mt_bytes saved;
  if (!vm->program) expect_ok(load_version(mt_load_source, ""));
  expect_ok(mt_step(vm));
  expect_shown(mt_call(vm, global("P"), (mt_value[]){mt_number(4)}, 1), "P(x: 4, y: [4])");
  expect_ok(mt_save(vm, nullptr, &saved));
  expect_ok(mt_restore(vm, saved.data, saved.size, nullptr, nullptr));
  mt_bytes_free(&saved);
  take_log();
}

API_TEST(refusals, by_the_host) {
  for (long allowed = 1;; allowed++) {
    start_vm();
    host.refuse_from = host.allocations + allowed;
    play();
    bool was_refused = host.allocations >= host.refuse_from;
    host.refuse_from = 0;
    expect_usable();
    if (was_refused) continue;
    cr_expect_gt(allowed, 50);
    return;
  }
}

API_TEST(refusals, while_making_a_vm) {
  size_t held = host.held;
  mt_vm *made = nullptr;
  for (long allowed = 1; !made; allowed++) {
    cr_assert_eq(host.held, held);
    host.refuse_from = host.allocations + allowed;
    made = mt_new(&host.config);
  }
  host.refuse_from = 0;
  mt_free(made);
}

// Gives the log, or null if there are not that many allocations.
static const char *play_refusing(uint32_t allowed, uint32_t refusals) {
  start_vm();
  vm->heap.before_refusing = allowed;
  vm->heap.refusals = refusals;
  play();
  bool was_refused = vm->heap.refusals < refusals;
  vm->heap.refusals = 0;
  const char *log = take_log();
  expect_usable();
  return was_refused || refusals == 0 ? log : nullptr;
}

API_TEST(refusals, by_the_pools) {
  if (!host.config.stress_collector) return;
  const char *expected = play_refusing(0, 0);
  cr_assert_null(strstr(expected, "error"), "%s", expected);
  uint32_t allowed = 0;
  // An operation that is refused has changed nothing, and is tried again after a collection.
  for (const char *log; (log = play_refusing(allowed, 1)); allowed++) {
    cr_assert_str_eq(log, expected, "after %u allocations:\n%s", allowed, log);
    play_refusing(allowed, 2);
    play_refusing(allowed, UINT32_MAX);
  }
  cr_expect_gt(allowed, 300);
}
