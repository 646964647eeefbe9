// Any bytes are refused as bytecode, or disassemble, run and reload safely.
#include "bytecode/disassemble.h"
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  uint8_t *file = resealed(data, size);
  mt_vm *vm = open_vm(size > ENVELOPE_CHECKSUM_AT ? data[ENVELOPE_CHECKSUM_AT] : 0);
  if (mt_load(vm, file, size) == MT_OK) {
    mt_step(vm);
    if (size % 4 == 0) mt_reload(vm, file, size);
    exercise(vm);
  }
  close_vm(vm);

  if (size % 8 == 1) {
    Memory memory = mt_memory_new((mt_allocator){}, 1 << 20);
    Buffer listing = {.memory = &memory};
    mt_disassemble((Text){(const char *)file, size}, (SourceFinder){}, &listing);
    mt_buffer_free(&listing);
    PROMISE(memory.used == 0);
  }
  free(file);
  return 0;
}
