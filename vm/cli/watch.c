#include "cli/watch.h"

#include "cli/common/tool.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const double seconds_between_looks = 0.1;

// Two saves this close may get the same time from the file system.
static const double coarsest_file_time = 2.5;

typedef struct {
  Entry entry; // Its key is the path.
  Contents contents;
  struct stat status;
  double doubted_until; // Until then, an equal status does not prove equal contents.
} WatchedFile;

static void watch_file(Watch *watch, const char *path, Contents contents) {
  WatchedFile *file = table_get(&watch->files, path, sizeof *file);
  if (contents.size == 0 || file->contents.bytes) return;
  file->contents = (Contents){need(malloc(contents.size)), contents.size};
  memcpy(file->contents.bytes, contents.bytes, contents.size);
}

void watch_script(Watch *watch, const Script *script, const char *path) {
  watch_free(watch);
  for (const Entry *entry = script->files.first; entry; entry = entry->next) {
    const ScriptFile *file = (const ScriptFile *)entry;
    watch_file(watch, file == script->main ? path : file->path, file->contents);
  }
  for (const Entry *entry = script->missed.first; entry; entry = entry->next) {
    watch_file(watch, entry->key, (Contents){});
  }
}

static bool is_same_status(const struct stat *a, const struct stat *b) {
  return a->st_ino == b->st_ino && a->st_size == b->st_size && a->st_mtime == b->st_mtime &&
         a->st_ctime == b->st_ctime;
}

// Whether the file holds something new. One that is missing or empty is taken to be in the middle
// of a save: to load an empty script would forget every variable.
static bool look_at(WatchedFile *file, double now) {
  struct stat status;
  if (stat(file->entry.key, &status) != 0 || !S_ISREG(status.st_mode)) return false;
  if (!is_same_status(&status, &file->status)) {
    file->status = status;
    file->doubted_until = now + coarsest_file_time;
  }
  if (file->doubted_until == 0) return false;
  if (now > file->doubted_until) file->doubted_until = 0;

  Contents read;
  bool is_new = !read_file(file->entry.key, &read) && read.size > 0 &&
                (read.size != file->contents.size ||
                 memcmp(read.bytes, file->contents.bytes, read.size) != 0);
  free(is_new ? file->contents.bytes : read.bytes);
  if (is_new) file->contents = read;
  return is_new;
}

static void look(Watch *watch, double now) {
  bool any_is_new = false;
  for (Entry *entry = watch->files.first; entry; entry = entry->next) {
    any_is_new |= look_at((WatchedFile *)entry, now);
  }
  watch->has_changed = watch->is_unsettled && !any_is_new;
  watch->is_unsettled = any_is_new;
  watch->next_look = system_clock() + seconds_between_looks;
}

void watch_until(Watch *watch, double time) {
  while (!watch->has_changed && !system_was_interrupted()) {
    double now = system_clock();
    if (now >= watch->next_look) look(watch, now);
    if (now >= time || watch->has_changed) return;
    system_sleep_until(fmin(time, watch->next_look));
  }
}

void watch_free(Watch *watch) {
  for (Entry *entry = watch->files.first; entry; entry = entry->next) {
    free(((WatchedFile *)entry)->contents.bytes);
  }
  table_free(&watch->files);
  *watch = (Watch){};
}
