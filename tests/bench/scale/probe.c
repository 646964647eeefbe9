// Runs a script that measures itself through the natives here. Arguments: BYTECODE [ARG...]
#include "tests/bench/script_file.h"

#include <time.h>
#include <unistd.h>

// Seconds of this thread's processor time, so that other processes do not count.
static mt_value native_clock(mt_vm *, const mt_value *, void *) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return mt_number((double)now.tv_sec + (double)now.tv_nsec * 1e-9);
}

// Bytes of this process that are in memory.
static mt_value native_resident(mt_vm *vm, const mt_value *, void *) {
  char line[256];
  FILE *file = fopen("/proc/self/statm", "r");
  if (!file) return mt_raise(vm, "cannot open /proc/self/statm");
  const char *pages = fgets(line, sizeof line, file) ? strchr(line, ' ') : nullptr;
  fclose(file);
  if (!pages) return mt_raise(vm, "cannot read /proc/self/statm");
  return mt_number(strtod(pages, nullptr) * (double)sysconf(_SC_PAGESIZE));
}

static mt_value native_held(mt_vm *vm, const mt_value *, void *) {
  return mt_number((double)mt_get_stats(vm).memory);
}

static mt_value native_collections(mt_vm *vm, const mt_value *, void *) {
  return mt_number((double)mt_get_stats(vm).collections);
}

// Every Thing shares one C struct: only the handles matter.
static mt_value native_thing(mt_vm *vm, const mt_value *args, void *user) {
  return mt_object(vm, "Thing", (uint64_t)mt_to_number(args[0]), user);
}

static mt_value native_release(mt_vm *vm, const mt_value *args, void *) {
  require(vm, mt_release(vm, "Thing", (uint64_t)mt_to_number(args[0])));
  return mt_nil();
}

int main(int argc, char **argv) {
  if (argc < 2) {
    fputs("Arguments: BYTECODE [ARG...]\n", stderr);
    return EXIT_FAILURE;
  }
  mt_vm *vm = new_vm(argv + 2, argc - 2);
  require(vm, mt_define_function(vm, "clock", "", native_clock, nullptr));
  require(vm, mt_define_function(vm, "resident", "", native_resident, nullptr));
  require(vm, mt_define_function(vm, "held", "", native_held, nullptr));
  require(vm, mt_define_function(vm, "collections", "", native_collections, nullptr));
  double hp = 0;
  mt_field field = {.name = "hp", .type = MT_DOUBLE};
  require(vm,
          mt_define_struct(vm, &(mt_struct){.name = "Thing", .fields = &field, .field_count = 1}));
  require(vm, mt_define_function(vm, "thing", "int", native_thing, &hp));
  require(vm, mt_define_function(vm, "release", "int", native_release, nullptr));
  load_bytecode(vm, argv[1]);
  while (mt_task_count(vm) > 0) {
    if (mt_idle_frames(vm) == MT_FOREVER) {
      fputs("The remaining tasks can never wake.\n", stderr);
      return EXIT_FAILURE;
    }
    require(vm, mt_step(vm));
  }
  mt_free(vm);
  return EXIT_SUCCESS;
}
