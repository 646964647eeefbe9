// mtvm runs a program. It is an ordinary host: it uses the library through mtvm.h alone.
#include "cli/common/tool.h"
#include "cli/observe.h"
#include "cli/pace.h"
#include "cli/reload.h"
#include "cli/repl.h"
#include "cli/saves.h"
#include "cli/stage/show.h"

#include <math.h>

static void on_print(void *user, const char *text, size_t size) {
  Host *host = user;
  if (!output_write(text, size)) mt_stop(host->vm);
}

static void on_error(void *user, const mt_error *error) {
  Host *host = user;
  report_failure(&host->failures, error);
}

// ---- Loading ----

static bool make_vm(Host *host) {
  mt_config config = host->options.config;
  config.print = on_print;
  config.error = on_error;
  if (host->options.profile) config.sample = observe_sample;
  config.user = host;
  host->vm = mt_new(&config);
  if (!host->vm) return report_refusal(&host->script, "out of memory");
  host->stage = need(stage_new());
  return stage_define(host->stage, host->vm) == MT_OK ||
         report_refusal(&host->script, mt_last_error(host->vm));
}

static void free_vm(Host *host) {
  if (host->vm) mt_free(host->vm);
  stage_free(host->stage);
  host->vm = nullptr;
  host->stage = nullptr;
}

static bool load_bytecode(Host *host, const void *bytes, size_t size) {
  const char *path = host->options.patch ? host->options.patch : host->options.file;
  if (host->options.watch && !host->watch.files.first) {
    watch_script(&host->watch, &host->script, path);
  }
  return mt_load(host->vm, bytes, size) == MT_OK ||
         report_refusal(&host->script, mt_last_error(host->vm));
}

static bool start_program(Host *host) {
  Script *script = &host->script;
  if (!make_vm(host)) return false;
  if (script_is_snapshot(script)) return resume_game(host);
  if (script_is_bytecode(script)) {
    return load_bytecode(host, script->main->contents.bytes, script->main->contents.size);
  }
  mt_bytes bytecode;
  if (!script_compile(script, false, &bytecode)) return false;
  bool loaded = load_bytecode(host, bytecode.data, bytecode.size);
  mt_bytes_free(&bytecode);
  return loaded;
}

static bool load(Host *host) {
  Options *options = &host->options;
  return (!options->replay || recording_read(&host->replay, options->replay, &options->config)) &&
         script_open(&host->script, options->file) && options_suit_file(host) &&
         start_program(host);
}

bool restart_program(Host *host) {
  system_stop_on_interrupt(nullptr);
  free_vm(host);
  bool started = start_program(host);
  need(host->vm);
  system_stop_on_interrupt(host->vm);
  return started;
}

// ---- Running ----

// Waits out the idle frames from `frame` on, and gives how many have gone by: fewer, if a file has
// changed or an interrupt has come.
static uint64_t wait_idle(Host *host, Pace *pace, uint64_t frame, uint64_t idle) {
  if (host->options.fast) {
    bool is_endless = frame + idle == MT_FOREVER;
    if (host->options.watch) watch_until(&host->watch, is_endless ? INFINITY : 0);
    return is_endless ? 0 : idle;
  }
  if (host->options.watch) watch_until(&host->watch, pace_due(pace, frame + idle));
  if (host->watch.has_changed) idle = pace_frames_since(pace, frame, idle);
  pace_wait(pace, frame + idle);
  return system_was_interrupted() ? pace_frames_since(pace, frame, idle) : idle;
}

// Gives false if the program cannot go on. To be stopped from outside is no failure.
static bool run_frames(Host *host) {
  const Options *options = &host->options;
  mt_vm *vm = host->vm;
  Pace pace = pace_start(mt_get_stats(vm).frame_rate);
  mt_result result = MT_OK;
  if (stage_is_open(host->stage)) return show_run(host, 0);

  for (uint64_t frame = 0; frame < options->frames && result == MT_OK && mt_task_count(vm) > 0;) {
    result = observe_step(host);
    frame++;
    if (result == MT_OK && stage_is_open(host->stage)) return show_run(host, frame);
    if (result != MT_OK || mt_task_count(vm) == 0 || frame == options->frames) break;

    uint64_t idle = mt_idle_frames(vm);
    if (idle == MT_FOREVER && !options->watch) {
      report_deadlock(&host->script, vm);
      return false;
    }
    if (idle == MT_FOREVER) remark("no task can ever wake; still watching for a change");
    if (idle > options->frames - frame) idle = options->frames - frame;
    if ((!options->fast || options->watch) && !output_flush()) break;
    idle = wait_idle(host, &pace, frame, idle);
    frame += idle;
    if (idle > 0) result = mt_skip(vm, idle);
    if (system_was_interrupted()) break;
    reload_if_changed(host);
  }
  return result == MT_OK || result == MT_STOPPED ||
         report_refusal(&host->script, mt_last_error(vm));
}

static bool run(Host *host) {
  double start = system_clock();
  system_stop_on_interrupt(host->vm);
  bool ran = host->options.repl ? repl_run(host) : run_frames(host) && show_was_possible(host);
  observe_tasks(host, !ran);
  bool saved = !host->options.save || save_game(host);
  system_stop_on_interrupt(nullptr);

  report_repeats(&host->failures);
  if (host->options.stats) report_stats(host->vm, system_clock() - start);
  return observe_finish(host) && ran && saved && !host->failures.any;
}

int main(int argc, char **argv) {
  tool_start("mtvm");
  Host host = {.options = read_options(argc, argv), .failures.script = &host.script};
  bool succeeded = load(&host) && can_write_outputs(&host) && observe_start(&host) && run(&host);
  output_flush();
  free_vm(&host);
  recording_clear(&host.record);
  recording_clear(&host.replay);
  watch_free(&host.watch);
  script_close(&host.script);
  return tool_finish(succeeded ? STATUS_OK : STATUS_FAILED);
}
