// How mtvm shows the stage: in a window, or as pictures. Those that give false have complained.
#ifndef MT_CLI_STAGE_SHOW_H
#define MT_CLI_STAGE_SHOW_H

#include "cli/host.h"

// Runs the rest of a program whose stage has opened, after this many frames.
bool show_run(Host *host, uint64_t frames);

// For the end of a run: an option that needs the stage is an error if there never was one.
bool show_was_possible(const Host *host);

#endif
