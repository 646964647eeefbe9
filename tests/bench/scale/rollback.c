// Times a step, a save and a restore of one state, as a rollback uses them. Each figure is the mean
// over the rounds, so it includes collecting what the restores leave. Arguments: BYTECODE TASKS
// ROUNDS
#include "tests/bench/script_file.h"

#include <time.h>

static double seconds() {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static double time_steps(mt_vm *vm, long count) {
  double start = seconds();
  for (long i = 0; i < count; i++) require(vm, mt_step(vm));
  return (seconds() - start) / (double)count;
}

int main(int argc, char **argv) {
  long rounds = argc == 4 ? strtol(argv[3], nullptr, 10) : 0;
  if (rounds < 1) {
    fputs("Arguments: BYTECODE TASKS ROUNDS\n", stderr);
    return EXIT_FAILURE;
  }
  mt_vm *vm = new_vm(argv + 2, 1);
  load_bytecode(vm, argv[1]);
  time_steps(vm, 10);
  double step = time_steps(vm, 10 * rounds), save = 0, restore = 0, step_after = 0;
  size_t size = 0;
  for (long round = 0; round < rounds; round++) {
    mt_bytes snapshot;
    double start = seconds();
    require(vm, mt_save(vm, &(mt_save_options){.without_code = true}, &snapshot));
    double saved = seconds();
    require(vm, mt_restore(vm, snapshot.data, snapshot.size, nullptr, nullptr));
    restore += seconds() - saved;
    save += saved - start;
    size = snapshot.size;
    mt_bytes_free(&snapshot);
    step_after += time_steps(vm, 4);
  }
  printf("step %.9f\nsave %.9f\nrestore %.9f\nafter %.9f\nbytes %zu\n", step, save / (double)rounds,
         restore / (double)rounds, step_after / (double)rounds, size);
  mt_free(vm);
  return EXIT_SUCCESS;
}
