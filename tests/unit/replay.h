// Runs a script in this process, in one of several ways that must make no difference.
#ifndef MT_TESTS_REPLAY_H
#define MT_TESTS_REPLAY_H

#include "tests/unit/support.h"

typedef enum {
  PLAIN,
  UNFUSED,
  STRESSED,
  ROLLED_BACK, // Each frame is run, undone by a restore, and run again.
  MOVED,       // Each frame runs in a new VM.
  WAY_COUNT,
} Way;

// Gives all that the script printed, its errors, and the hash of its last state. It obeys the
// script's `// flags:` and `// skip:` lines, and imports from beside `path`.
char *log_of_run(const char *path, const char *text, Way way);

#endif
