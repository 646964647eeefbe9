#include "cli/reload.h"

#include "cli/common/tool.h"

static Reload reload_bytecode(Host *host, const void *bytes, size_t size) {
  mt_result result = mt_reload(host->vm, bytes, size);
  if (result == MT_OK) return RELOAD_DONE;
  if (result == MT_ERROR_SCRIPT) return RELOAD_INCOMPLETE;
  report_refusal(&host->script, mt_last_error(host->vm));
  return RELOAD_REFUSED;
}

static Reload reload_script(Host *host) {
  Script *script = &host->script;
  if (script_is_bytecode(script) || script_is_snapshot(script)) {
    return reload_bytecode(host, script->main->contents.bytes, script->main->contents.size);
  }
  mt_bytes bytecode;
  if (!script_compile(script, false, &bytecode)) return RELOAD_REFUSED;
  Reload outcome = reload_bytecode(host, bytecode.data, bytecode.size);
  mt_bytes_free(&bytecode);
  return outcome;
}

Reload reload_program(Host *host, const char *path) {
  // A line that fails in the new version is news, even if it failed in the old.
  report_repeats(&host->failures);

  // The new version stands in from the start, since its initialisers may fail.
  Script old = host->script;
  host->script = (Script){.module_folders = old.module_folders,
                          .module_folder_count = old.module_folder_count};
  Reload outcome = RELOAD_REFUSED;
  if (script_open(&host->script, path)) {
    outcome = reload_script(host);
    if (host->options.watch) watch_script(&host->watch, &host->script, path);
  }
  script_close(outcome == RELOAD_REFUSED ? &host->script : &old);
  if (outcome == RELOAD_REFUSED) host->script = old;
  return outcome;
}

void reload_if_changed(Host *host) {
  if (!host->watch.has_changed) return;
  host->watch.has_changed = false;
  const char *path = host->options.patch ? host->options.patch : host->options.file;
  switch (reload_program(host, path)) {
  case RELOAD_DONE: remark("reloaded %s", path); break;
  case RELOAD_INCOMPLETE: remark("reloaded %s, but an initialiser failed", path); break;
  case RELOAD_REFUSED: remark("%s was not reloaded; the old version runs on", path); break;
  }
}
