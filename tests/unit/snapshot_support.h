// Snapshots of api_support.h's VM. Their bytes last until the test ends.
#ifndef MT_TESTS_SNAPSHOT_SUPPORT_H
#define MT_TESTS_SNAPSHOT_SUPPORT_H

#include "tests/unit/api_support.h"

#include <stdlib.h>

typedef struct {
  char *bytes;
  size_t size;
} Saved;

static inline Saved save_with(mt_save_options options) {
  mt_bytes snapshot;
  cr_assert_eq(mt_save(vm, &options, &snapshot), MT_OK, "%s", mt_last_error(vm));
  Saved saved = {text_printf("%*s", (int)snapshot.size, ""), snapshot.size};
  memcpy(saved.bytes, snapshot.data, snapshot.size);
  mt_bytes_free(&snapshot);
  return saved;
}

static inline Saved save() { return save_with((mt_save_options){}); }

static inline bool is_same_snapshot(Saved a, Saved b) {
  return a.bytes && b.bytes && a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0;
}

static inline mt_result restore(Saved saved) {
  return mt_restore(vm, saved.bytes, saved.size, nullptr, nullptr);
}

static inline void *find_or_make_ship(void *user, const char *struct_name, uint64_t id) {
  cr_assert(user == &host && strcmp(struct_name, "Ship") == 0);
  if (!host.ships[id]) host.ships[id] = calloc(1, sizeof(TestShip));
  return host.ships[id];
}

// Goes on in a new VM, whose ships are all zero.
static inline void move_to_new_vm() {
  Saved saved = save();
  start_vm();
  cr_assert_eq(mt_restore(vm, saved.bytes, saved.size, find_or_make_ship, &host), MT_OK, "%s",
               mt_last_error(vm));
  cr_assert(is_same_snapshot(save(), saved));
}

#endif
