// Makes a VM that prints, and loads a bytecode file into it. An error ends the process, unless
// its message is "on purpose".
#ifndef MT_BENCH_SCRIPT_FILE_H
#define MT_BENCH_SCRIPT_FILE_H

#include "mtvm.h"

#include <stdio.h>
#include <stdlib.h>

static inline void require(mt_vm *vm, mt_result result) {
  if (result == MT_OK) return;
  fprintf(stderr, "%s\n", mt_last_error(vm));
  _Exit(EXIT_FAILURE);
}

static inline void print_now(void *, const char *text, size_t size) {
  fwrite(text, 1, size, stdout);
  fflush(stdout);
}

static inline void exit_on_error(void *, const mt_error *error) {
  if (strcmp(error->message, "on purpose") == 0) return;
  fprintf(stderr, "%s:%d: %s\n", error->calls[0].file, error->calls[0].line, error->message);
  _Exit(EXIT_FAILURE);
}

static inline mt_vm *new_vm(char **args, int arg_count) {
  mt_config config = mt_default_config();
  config.print = print_now;
  config.error = exit_on_error;
  config.args = (const char *const *)args;
  config.arg_count = arg_count;
  mt_vm *vm = mt_new(&config);
  if (!vm) abort();
  return vm;
}

static inline void load_bytecode(mt_vm *vm, const char *path) {
  static char bytes[1 << 20];
  FILE *file = fopen(path, "rb");
  if (!file) {
    perror(path);
    _Exit(EXIT_FAILURE);
  }
  size_t size = fread(bytes, 1, sizeof bytes, file);
  fclose(file);
  require(vm, mt_load(vm, bytes, size));
}

#endif
