// What the fuzzers share: a small host with tight limits, and the promises that every VM must keep.
#ifndef MT_FUZZ_HARNESS_H
#define MT_FUZZ_HARNESS_H

#include "mtvm.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define PROMISE(condition) \
  if (!(condition)) abort()

enum { SHIP_COUNT = 4 };

// The low bits of `mode` choose the testing options. The VM has the externs of host.mt.
mt_vm *open_vm(unsigned mode);

// Checks that all memory has come back.
void close_vm(mt_vm *vm);

mt_value ship_object(mt_vm *vm, unsigned id);
void *find_ship(void *user, const char *struct_name, uint64_t id);

// Reads everything that a debugger could.
void inspect_tasks(mt_vm *vm);

// Saves and restores, after which a save must give the same bytes.
void round_trip(mt_vm *vm);

// A few frames, with all of the above between them.
void exercise(mt_vm *vm);

// A copy of a file with a good size and checksum, so that damage reaches the reader. Free it.
uint8_t *resealed(const uint8_t *data, size_t size);

#endif
