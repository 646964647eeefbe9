#include "cli/observe.h"

#include "cli/tasks.h"

bool observe_start(Host *host) {
  const Options *options = &host->options;
  if (options->trace && !(host->trace = trace_open(options->trace, &host->script))) return false;
  if (options->profile) host->profile = profile_start(&host->script);
  return true;
}

mt_result observe_step(Host *host) {
  if (host->trace) trace_frame(host->trace, host->vm);
  if (host->profile) profile_frame(host->profile, host->vm);
  mt_result result = mt_step(host->vm);
  if (host->profile) profile_frame_over(host->profile, host->vm);
  if (host->trace) trace_frame_over(host->trace, host->vm);
  return result;
}

void observe_sample(void *host, unsigned requests) {
  const Host *sampled = host;
  profile_sample(sampled->profile, sampled->vm, requests);
}

void observe_tasks(const Host *host, bool has_failed) {
  if (!host->options.tasks) return;
  bool is_deadlock = has_failed && mt_idle_frames(host->vm) == MT_FOREVER;
  if (!is_deadlock) report_tasks(&host->script, host->vm);
}

bool observe_finish(Host *host) {
  mt_trace(host->vm, nullptr, nullptr);
  bool traced = !host->trace || trace_close(host->trace);
  bool profiled = !host->profile || profile_finish(host->profile, host->options.folded_stacks);
  host->trace = nullptr;
  host->profile = nullptr;
  return traced && profiled;
}
