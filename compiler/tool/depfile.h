// The files that an output was made from, as a rule that both make and ninja read.
#ifndef MT_COMPILER_TOOL_DEPFILE_H
#define MT_COMPILER_TOOL_DEPFILE_H

#include "cli/common/script.h"

// Complains if it cannot. The script has been compiled.
bool write_depfile(const char *path, const char *target, const Script *script);

#endif
