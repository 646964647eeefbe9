#include "cli/saves.h"

#include "cli/common/tool.h"
#include "cli/observe.h"
#include "cli/reload.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

bool options_suit_file(const Host *host) {
  const Options *options = &host->options;
  const char *path = host->script.main->path;
  if (!script_is_snapshot(&host->script)) {
    if (options->watch && host->script.is_stream) {
      return complain("cannot watch %s: it is not a plain file", options->file);
    }
    return !options->patch || complain("--patch is for a snapshot, and %s is not one", path);
  }
  if (options->for_new_game) {
    return complain("%s cannot apply to %s: a snapshot keeps its own", options->for_new_game, path);
  }
  return !options->watch || options->patch ||
         complain("%s is a snapshot; name the script to watch with --patch FILE", path);
}

bool resume_game(Host *host) {
  Contents snapshot = host->script.main->contents;
  const char *problem = stage_restore(host->stage, host->vm, snapshot.bytes, snapshot.size);
  if (problem) return report_refusal(&host->script, problem);
  return !host->options.patch || reload_program(host, host->options.patch) != RELOAD_REFUSED;
}

// A snapshot may take the place of the one that the game went on from.
static bool spares_the_program(const Host *host) {
  return script_is_snapshot(&host->script) || script_is_spared(&host->script, host->options.save);
}

// Whether the first `size` bytes of the path name a folder. If not, `errno` says why.
static bool is_folder(const char *path, size_t size) {
  char *folder = size > 0 ? new_text("%.*s/", (int)size, path) : new_text(".");
  char *real = system_real_path(folder);
  bool found = real != nullptr;
  free(real);
  free(folder);
  return found;
}

static bool can_write(const char *path) {
  if (is_standard_output(path) && (is_dash(path) || !system_is_same_file(path, "/dev/null"))) {
    return complain("cannot save to standard output, where the script prints");
  }
  if (is_folder(path, strlen(path))) return complain("cannot write %s: it is a folder", path);
  const char *slash = strrchr(path, '/');
  if (!is_folder(path, slash ? (size_t)(slash - path) + 1 : 0)) {
    return complain("cannot write %s: %s", path, strerror(errno));
  }
  return true;
}

bool can_write_outputs(const Host *host) {
  const Options *options = &host->options;
  const char *paths[] = {options->png, options->gif, options->record, options->trace,
                         options->folded_stacks};
  for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
    if (paths[i] && !(can_write(paths[i]) && script_is_spared(&host->script, paths[i]))) {
      return false;
    }
    bool is_picture = paths[i] && paths[i] != options->record;
    if (is_picture && options->replay && system_is_same_file(paths[i], options->replay)) {
      return complain("writing %s would overwrite the input %s", paths[i], options->replay);
    }
  }
  return !options->save || (can_write(options->save) && spares_the_program(host));
}

static mt_result take_snapshot(const Host *host, mt_bytes *snapshot) {
  mt_save_options options = {};
  void *stage = need(stage_save(host->stage, &options.extra_size));
  options.extra = stage;
  mt_result result = mt_save(host->vm, &options, snapshot);
  free(stage);
  return result;
}

bool save_game(Host *host) {
  const char *path = host->options.save;
  // --frames asks for the state at one frame, which no other can stand in for.
  bool was_cut_short = system_was_interrupted() && host->options.frames != MT_FOREVER;
  if (was_cut_short || !output_flush()) return complain("stopped early, so %s is not saved", path);

  mt_bytes snapshot;
  mt_result result = take_snapshot(host, &snapshot);
  // An interrupt has stopped a frame part way. A second one gives up on finishing it.
  if (result == MT_ERROR_STATE && observe_step(host) == MT_OK) {
    result = take_snapshot(host, &snapshot);
  }
  if (result == MT_ERROR_STATE) return complain("stopped early, so %s is not saved", path);
  if (result != MT_OK) return complain("cannot save %s: %s", path, mt_last_error(host->vm));

  bool saved = snapshot.size <= LARGEST_FILE
                   ? spares_the_program(host) && write_file(path, snapshot.data, snapshot.size)
                   : complain("cannot save %s: it would be larger than 256 MiB", path);
  mt_bytes_free(&snapshot);
  return saved;
}
