// Notices when a script or one of its imports is saved. It looks at each by its path, ten times a
// second, which works however an editor saves and on any file system.
#ifndef MT_CLI_WATCH_H
#define MT_CLI_WATCH_H

#include "cli/common/script.h"

// Empty when all zero.
typedef struct {
  Table files;
  double next_look;  // on `system_clock`
  bool is_unsettled; // The last look found something new, so the editor may still be writing.
  bool has_changed;  // It stays set until the holder clears it.
} Watch;

// Watches the files that the script was read from, and those that it looked for in vain, in place
// of any others. `path` is what it was opened by.
void watch_script(Watch *watch, const Script *script, const char *path);

// Sleeps until that time, a change or an interrupt. It takes a look, if one is due, even when the
// time has passed.
void watch_until(Watch *watch, double time);

void watch_free(Watch *watch);

#endif
