#include "tests/unit/replay.h"

#include "mtvm.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Enough for every script but the few that count a very long time.
enum { MOST_SAVED_FRAMES = 400 };

typedef struct {
  const char *path;
  mt_config config;
  FILE *log;
} Run;

static void log_print(void *user, const char *text, size_t size) {
  fwrite(text, 1, size, ((Run *)user)->log);
}

static void log_error(void *user, const mt_error *error) {
  FILE *log = ((Run *)user)->log;
  fprintf(log, "%s\n", error->message);
  for (int i = 0; i < error->call_count; i++) fprintf(log, "at %d\n", error->calls[i].line);
  for (int i = 0; i < error->spawn_count; i++) fprintf(log, "from %d\n", error->spawns[i].line);
}

static const char *import_beside(void *user, mt_source *source, bool is_module) {
  const char *path = ((Run *)user)->path;
  if (is_module) return "there are no modules";
  source->text =
      read_whole_file(text_printf("%.*s/%s", (int)(strrchr(path, '/') - path), path, source->name));
  source->size = strlen(source->text);
  return nullptr;
}

static double option_in(const char *text, const char *option, double otherwise) {
  const char *flags = strstr(text, "// flags:");
  const char *at = flags ? strstr(flags, option) : nullptr;
  if (!at || at > strchr(flags, '\n')) return otherwise;
  char *unit;
  double number = strtod(at + strlen(option), &unit);
  return number * (*unit == 'M' ? 1 << 20 : *unit == 'K' ? 1 << 10 : 1);
}

// A rollback goes back over a frame that it has already run, whose output is thrown away.
static mt_vm *interrupt(Run *run, mt_vm *vm, Way way) {
  mt_save_options options = {.without_code = way == ROLLED_BACK};
  mt_bytes saved, again;
  cr_assert_eq(mt_save(vm, &options, &saved), MT_OK, "%s", mt_last_error(vm));
  if (way == ROLLED_BACK) {
    FILE *log = run->log;
    run->log = fopen("/dev/null", "w");
    if (!run->log) abort();
    mt_step(vm);
    fclose(run->log);
    run->log = log;
  } else {
    mt_free(vm);
    vm = mt_new(&run->config);
  }
  cr_assert_eq(mt_restore(vm, saved.data, saved.size, nullptr, nullptr), MT_OK, "%s: %s", run->path,
               mt_last_error(vm));
  cr_assert_eq(mt_save(vm, &options, &again), MT_OK);
  cr_assert(again.size == saved.size && memcmp(again.data, saved.data, saved.size) == 0,
            "%s: the restored state saves differently", run->path);
  mt_bytes_free(&saved);
  mt_bytes_free(&again);
  return vm;
}

char *log_of_run(const char *path, const char *text, Way way) {
  char *log = nullptr;
  size_t log_size = 0;
  Run run = {path, mt_default_config(), open_memstream(&log, &log_size)};
  run.config.print = log_print;
  run.config.error = log_error;
  run.config.user = &run;
  run.config.frame_rate = option_in(text, "--fps", run.config.frame_rate);
  run.config.budget = (uint64_t)option_in(text, "--budget", (double)run.config.budget);
  run.config.unfused = way == UNFUSED;
  run.config.stress_collector =
      (way == STRESSED || way == ROLLED_BACK) && !strstr(text, "// skip: stress");
  run.config.memory_limit = (size_t)option_in(text, "--memory", (double)run.config.memory_limit);

  mt_vm *vm = mt_new(&run.config);
  mt_compile_options options = {.import = import_beside, .user = &run};
  bool is_loaded = mt_load_source(vm, &(mt_source){path, text, strlen(text)}, &options) == MT_OK;
  uint64_t frames = (uint64_t)option_in(text, "--frames", 1e18), hash = 0;
  for (int steps = 0; is_loaded && mt_get_stats(vm).frames < frames; steps++) {
    if (way >= ROLLED_BACK && steps < MOST_SAVED_FRAMES) vm = interrupt(&run, vm, way);
    cr_assert_eq(mt_step(vm), MT_OK);
    uint64_t idle = mt_idle_frames(vm);
    if (idle == MT_FOREVER) break;
    if (idle > 100) cr_assert_eq(mt_skip(vm, idle), MT_OK);
  }
  if (!is_loaded) fprintf(run.log, "not loaded: %s\n", mt_last_error(vm));
  if (is_loaded) cr_assert_eq(mt_state_hash(vm, &hash), MT_OK);
  fprintf(run.log, "%llx\n", (unsigned long long)hash);
  mt_free(vm);
  fclose(run.log);
  char *kept = text_printf("%s", log);
  free(log);
  return kept;
}
