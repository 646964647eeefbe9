// Bytecode as source text that is valid in both C and C++.
#ifndef MT_COMPILER_TOOL_EMBED_H
#define MT_COMPILER_TOOL_EMBED_H

#include "base/common.h"

// Gives null, or else why an array cannot have this name.
const char *problem_with_array_name(const char *name);

// Defines `name` and `name_size`. Complains if it cannot.
bool write_array(const char *path, const char *name, Text bytecode);

#endif
