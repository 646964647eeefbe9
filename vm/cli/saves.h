// Going on from a snapshot, and writing one. Those that give false have complained.
#ifndef MT_CLI_SAVES_H
#define MT_CLI_SAVES_H

#include "cli/host.h"

// Whether the options suit the kind of file that `host->script` has turned out to be.
bool options_suit_file(const Host *host);

// Restores the snapshot that `host->script` holds into the new VM, and applies --patch.
bool resume_game(Host *host);

// Finds what it can wrong with the files to be written before the game is played, and not after.
bool can_write_outputs(const Host *host);

bool save_game(Host *host);

#endif
