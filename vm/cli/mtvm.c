// mtvm runs a program. It is an ordinary host: it uses the library through mtvm.h alone.
#include "cli/common/tool.h"
#include "cli/options.h"
#include "cli/pace.h"
#include "cli/report.h"

typedef struct {
  Options options;
  Script script;
  Failures failures;
  mt_vm *vm;
} Host;

static void on_print(void *user, const char *text, size_t size) {
  Host *host = user;
  if (!output_write(text, size)) mt_stop(host->vm);
}

static void on_error(void *user, const mt_error *error) {
  Host *host = user;
  report_failure(&host->failures, error);
}

static bool complain_of_vm(const Host *host, const char *problem) {
  complain("%s: %s", host->script.main->path, problem);
  report_remedy(problem);
  return false;
}

static bool load_bytecode(Host *host, const void *bytes, size_t size) {
  mt_config config = host->options.config;
  config.print = on_print;
  config.error = on_error;
  config.user = host;
  host->vm = mt_new(&config);
  if (!host->vm) return complain_of_vm(host, "out of memory");
  return mt_load(host->vm, bytes, size) == MT_OK || complain_of_vm(host, mt_last_error(host->vm));
}

static bool load(Host *host) {
  Script *script = &host->script;
  if (!script_open(script, host->options.file)) return false;
  if (script_is_bytecode(script)) {
    return load_bytecode(host, script->main->contents.bytes, script->main->contents.size);
  }
  mt_bytes bytecode;
  if (!script_compile(script, false, &bytecode)) return false;
  bool loaded = load_bytecode(host, bytecode.data, bytecode.size);
  mt_bytes_free(&bytecode);
  return loaded;
}

// Gives false if the program cannot go on. To be stopped from outside is no failure.
static bool run_frames(Host *host) {
  const Options *options = &host->options;
  mt_vm *vm = host->vm;
  Pace pace = pace_start(options->config.frame_rate);
  mt_result result = MT_OK;

  for (uint64_t frame = 0; frame < options->frames && result == MT_OK;) {
    result = mt_step(vm);
    frame++;
    if (result != MT_OK || mt_task_count(vm) == 0 || frame == options->frames) break;

    uint64_t idle = mt_idle_frames(vm);
    if (idle == MT_FOREVER) {
      report_deadlock(&host->script, vm);
      return false;
    }
    if (idle > options->frames - frame) idle = options->frames - frame;
    frame += idle;
    if (!options->fast) {
      if (!output_flush()) break;
      pace_wait(&pace, frame);
    }
    if (system_was_interrupted()) break;
    if (idle > 0) result = mt_skip(vm, idle);
  }
  return result == MT_OK || result == MT_STOPPED || complain_of_vm(host, mt_last_error(vm));
}

static bool run(Host *host) {
  double start = system_clock();
  system_stop_on_interrupt(host->vm);
  bool ran = run_frames(host);
  system_stop_on_interrupt(NULL);

  bool any_failed = host->failures.places.first != NULL;
  report_repeats(&host->failures);
  if (host->options.stats) report_stats(host->vm, system_clock() - start);
  return ran && !any_failed;
}

int main(int argc, char **argv) {
  tool_start("mtvm");
  Host host = {.options = read_options(argc, argv), .failures.script = &host.script};
  bool succeeded = load(&host) && run(&host);
  output_flush();
  if (host.vm) mt_free(host.vm);
  script_close(&host.script);
  return tool_finish(succeeded ? STATUS_OK : STATUS_FAILED);
}
