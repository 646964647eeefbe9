// Reads the REPL's lines. On a terminal they are edited with libedit, which is loaded only then, so
// that no script waits for it. Without it, or from a pipe, they are read plainly.
#ifndef MT_CLI_REPL_LINES_H
#define MT_CLI_REPL_LINES_H

#include <stddef.h>

// Text that grows. Empty when all zero; the owner frees `bytes`.
typedef struct {
  char *bytes;
  size_t size, capacity;
} Typed;

typedef struct LineEditor LineEditor;

// Gives null if lines are to be read plainly.
LineEditor *line_editor_open();
void line_editor_close(LineEditor *editor);

// Appends a line, with its end. The prompt may be null if the editor is. Gives false at the end of
// the input, or if interrupted.
bool read_line(LineEditor *editor, const char *prompt, Typed *typed);

#endif
