// --tasks, --trace and --profile, which look at a run and leave its results alone.
#ifndef MT_CLI_OBSERVE_H
#define MT_CLI_OBSERVE_H

#include "cli/host.h"

// Complains if the trace cannot be opened.
bool observe_start(Host *host);

// `mt_step`, as one frame of the trace and the profile.
mt_result observe_step(Host *host);

// The config's `sample`.
void observe_sample(void *host, unsigned requests);

// Draws the task tree if it was asked for, and a deadlock report has not just done so.
void observe_tasks(const Host *host, bool has_failed);

// Ends the trace and reports the profile. Gives false if a file could not be written.
bool observe_finish(Host *host);

#endif
