// Any bytes are refused as a snapshot, leaving the VM as it was, or restore and run safely.
#include "bytecode/wire.h"
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const char script[] = "spawn { loop { yield } }\nsleep 1";
  uint8_t *file = resealed(data, size);
  unsigned mode = size > ENVELOPE_CHECKSUM_AT ? data[ENVELOPE_CHECKSUM_AT] : 0;
  mt_vm *vm = open_vm(mode);
  uint64_t before = 0;
  uint64_t after = 0;
  if (mode / 4 % 4 == 0) {
    PROMISE(mt_load_source(vm, &(mt_source){"a.mt", script, sizeof script - 1}, nullptr) == MT_OK);
    PROMISE(mt_step(vm) == MT_OK && mt_state_hash(vm, &before) == MT_OK);
  }
  if (mt_restore(vm, file, size, find_ship, nullptr) == MT_OK) {
    inspect_tasks(vm);
    mt_state_hash(vm, &after);
  } else {
    mt_state_hash(vm, &after);
    PROMISE(after == before);
  }
  exercise(vm);
  close_vm(vm);
  free(file);
  return 0;
}
