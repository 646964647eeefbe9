// The command line of mtvm.
#ifndef MT_CLI_OPTIONS_H
#define MT_CLI_OPTIONS_H

#include "mtvm.h"

typedef struct {
  const char *file;         // null for a REPL that starts empty
  mt_config config;         // without its callbacks
  uint64_t frames;          // the most to run
  const char *save, *patch; // Each may be null.
  const char *for_new_game; // Something given that a snapshot has its own of; or null.
  const char *png, *gif, *record, *replay; // Each may be null.
  const char *for_stage;                   // One of those options, if any was given.
  uint64_t from;                           // The first frame of the GIF.
  int width;                               // Of the window or the pictures; 0 if not given.
  const char *trace, *folded_stacks;       // Each may be null.
  bool tasks, profile;
  bool watch;
  bool repl;
  bool fast;
  bool stats;
} Options;

// Exits on bad usage, and after --help and --version.
Options read_options(int argc, char **argv);

#endif
