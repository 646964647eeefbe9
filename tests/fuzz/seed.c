// Makes the fuzzers' first inputs. Arguments: FOLDER SCRIPT...
// Each script goes into FOLDER/source, its bytecode into FOLDER/bytecode, and its state after two
// frames into FOLDER/snapshot.
#include "tests/fuzz/harness.h"

#include <stdio.h>

enum { LARGEST_SEED = 4096 };

static void write_seed(const char *folder, const char *kind, int number, const void *bytes,
                       size_t size) {
  char path[4096];
  if (size > LARGEST_SEED) return;
  snprintf(path, sizeof path, "%s/%s/seed-%d", folder, kind, number);
  FILE *file = fopen(path, "wb");
  PROMISE(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

static void seed_with(const char *folder, int number, mt_source source) {
  mt_bytes bytes;
  write_seed(folder, "source", number, source.text, source.size);
  // Without their line numbers, more of a mutation lands on code.
  if (mt_compile(&source, &(mt_compile_options){.strip = number % 4 != 0}, &bytes) != MT_OK) return;
  write_seed(folder, "bytecode", number, bytes.data, bytes.size);
  mt_vm *vm = open_vm(0);
  bool has_run = mt_load(vm, bytes.data, bytes.size) == MT_OK && mt_step(vm) == MT_OK;
  mt_bytes_free(&bytes);
  if (has_run && number % 2 == 0) mt_step(vm);
  if (has_run && mt_task_count(vm) > 0 && mt_save(vm, nullptr, &bytes) == MT_OK) {
    write_seed(folder, "snapshot", number, bytes.data, bytes.size);
    mt_bytes_free(&bytes);
  }
  close_vm(vm);
}

int main(int argc, char **argv) {
  for (int i = 2; i < argc; i++) {
    static char text[LARGEST_SEED + 1];
    FILE *file = fopen(argv[i], "rb");
    PROMISE(file);
    size_t size = fread(text, 1, sizeof text, file);
    fclose(file);
    if (size <= LARGEST_SEED) seed_with(argv[1], i, (mt_source){"a.mt", text, size});
  }
  return 0;
}
