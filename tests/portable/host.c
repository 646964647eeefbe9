// host FRAMES [ARG...] < SCRIPT-OR-SNAPSHOT > SNAPSHOT 2> LOG
//
// Runs a program for some frames and saves it. The log holds what the program prints, its failures,
// and its state hash every hundred frames. Streams are all that every target has in common.
#include "mtvm.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void require(mt_vm *vm, mt_result result) {
  if (result == MT_OK) return;
  fprintf(stderr, "%s\n", mt_last_error(vm));
  exit(EXIT_FAILURE);
}

static void log_print(void *, const char *text, size_t size) { fwrite(text, 1, size, stderr); }

static void log_error(void *, const mt_error *error) {
  fprintf(stderr, "line %d failed: %s\n", error->calls[0].line, error->message);
}

static void log_hash(mt_vm *vm) {
  uint64_t hash = 0;
  require(vm, mt_state_hash(vm, &hash));
  fprintf(stderr, "%" PRIu64 " frames, %zu tasks, state hash %016" PRIx64 "\n",
          mt_get_stats(vm).frames, mt_task_count(vm), hash);
}

static mt_result load_standard_input(mt_vm *vm) {
  static char input[4 << 20];
  size_t size = fread(input, 1, sizeof input, stdin);
  if (mt_is_snapshot(input, size)) return mt_restore(vm, input, size, nullptr, nullptr);
  return mt_load_source(vm, &(mt_source){"main.mt", input, size}, nullptr);
}

// Every seventh frame is of an odd length, so that sleeps in seconds and in frames drift apart.
static mt_result step(mt_vm *vm) {
  uint64_t frame = mt_get_stats(vm).frames;
  return frame % 7 == 6 ? mt_step_by(vm, 1 / (double)(31 + frame % 50)) : mt_step(vm);
}

int main(int argc, char **argv) {
  if (argc < 2) return EXIT_FAILURE;
  mt_config config = mt_default_config();
  config.print = log_print;
  config.error = log_error;
  config.args = (const char *const *)argv + 2;
  config.arg_count = argc - 2;
  mt_vm *vm = mt_new(&config);
  if (!vm) return EXIT_FAILURE;
  require(vm, load_standard_input(vm));

  for (long frames = strtol(argv[1], nullptr, 10); frames > 0; frames--) {
    require(vm, step(vm));
    if (mt_get_stats(vm).frames % 100 == 0) log_hash(vm);
  }

  mt_bytes snapshot;
  require(vm, mt_save(vm, nullptr, &snapshot));
  bool written = fwrite(snapshot.data, 1, snapshot.size, stdout) == snapshot.size;
  mt_bytes_free(&snapshot);
  mt_free(vm);
  return written && fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
