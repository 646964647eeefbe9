// Draws a compile error or warning, with its line of source and a caret.
#ifndef MT_CLI_DIAGNOSTIC_H
#define MT_CLI_DIAGNOSTIC_H

#include "mtvm.h"

// `path` is shown in place of the diagnostic's `file`.
void draw_diagnostic(const char *path, const mt_diagnostic *diagnostic);

#endif
