// What the parts of mtvm share.
#ifndef MT_CLI_HOST_H
#define MT_CLI_HOST_H

#include "cli/options.h"
#include "cli/profile.h"
#include "cli/report.h"
#include "cli/stage/recording.h"
#include "cli/trace.h"
#include "cli/watch.h"
#include "stage/stage.h"

typedef struct {
  Options options;
  Script script; // What is running: the file that was named, or the last version to be reloaded.
  Failures failures;
  Watch watch;
  mt_vm *vm;
  Stage *stage;
  Recording record, replay;
  TraceFile *trace; // Each is null unless it was asked for.
  Profile *profile;
} Host;

// Starts `host->script` afresh in a new VM, or complains.
bool restart_program(Host *host);

#endif
