// Putting a new version of the program into the running VM, for --patch and --watch.
#ifndef MT_CLI_RELOAD_H
#define MT_CLI_RELOAD_H

#include "cli/host.h"

typedef enum { RELOAD_DONE, RELOAD_INCOMPLETE, RELOAD_REFUSED } Reload;

// Reads the source or bytecode afresh, and reports what is wrong with it. Unless it is refused, it
// becomes `host->script`.
Reload reload_program(Host *host, const char *path);

// Reloads if the watch has seen a change, and says how it went.
void reload_if_changed(Host *host);

#endif
