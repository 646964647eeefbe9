// A sampling profiler: which functions the processor's time went to, and in which frames.
#ifndef MT_CLI_PROFILE_H
#define MT_CLI_PROFILE_H

#include "cli/common/script.h"

typedef struct Profile Profile;

Profile *profile_start(const Script *script);

// These go around each step. No sample is taken outside them.
void profile_frame(Profile *profile, mt_vm *vm);
void profile_frame_over(Profile *profile, mt_vm *vm);

void profile_sample(Profile *profile, mt_vm *vm, unsigned requests);

// Prints the report, writes folded stacks unless the path is null, and frees the profile.
// Complains and gives false if they cannot be written.
bool profile_finish(Profile *profile, const char *path);

#endif
