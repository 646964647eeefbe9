// The prompt of `mtvm --repl`.
#ifndef MT_CLI_REPL_H
#define MT_CLI_REPL_H

#include "cli/host.h"

// Runs the program's first frames, and then what is typed, to the end of the input. Gives false if
// that was not a terminal and something in it was refused.
bool repl_run(Host *host);

#endif
