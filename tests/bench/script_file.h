// Makes a VM that prints, and loads a script file into it. Any error ends the process.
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

static inline void print_now(void *user, const char *text, size_t size) {
  (void)user;
  fwrite(text, 1, size, stdout);
  fflush(stdout);
}

static inline void exit_on_error(void *user, const mt_error *error) {
  (void)user;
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

static inline void load_script(mt_vm *vm, const char *path) {
  char *text = NULL;
  size_t capacity = 0;
  FILE *file = fopen(path, "rb");
  ssize_t size = file ? getdelim(&text, &capacity, '\0', file) : -1;
  if (size < 0) {
    perror(path);
    _Exit(EXIT_FAILURE);
  }
  fclose(file);
  require(vm, mt_load_source(vm, &(mt_source){path, text, (size_t)size}, NULL));
  free(text);
}

#endif
