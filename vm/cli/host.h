// What the parts of mtvm share.
#ifndef MT_CLI_HOST_H
#define MT_CLI_HOST_H

#include "cli/options.h"
#include "cli/report.h"
#include "cli/watch.h"

typedef struct {
  Options options;
  Script script; // What is running: the file that was named, or the last version to be reloaded.
  Failures failures;
  Watch watch;
  mt_vm *vm;
} Host;

#endif
