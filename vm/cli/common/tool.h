// What every command-line tool has: a name, two output streams, an exit status, and memory that
// it cannot go on without.
#ifndef MT_CLI_TOOL_H
#define MT_CLI_TOOL_H

#include "cli/common/system.h"

// To MinGW, plain `printf` means Microsoft's, which has no %zu. It links with one of its own.
#ifdef __MINGW32__
#define FORMAT_AT(at) __attribute__((format(__MINGW_PRINTF_FORMAT, at, (at) + 1)))
#else
#define FORMAT_AT(at) __attribute__((format(printf, at, (at) + 1)))
#endif

enum { STATUS_OK, STATUS_FAILED, STATUS_USAGE };

void tool_start(const char *name);

// Flushes standard output, and gives the status to exit with.
int tool_finish(int status);

// ---- Standard output ----

// Both give false from the first failure on. `tool_finish` reports it, unless the reader has left.
bool output_write(const void *bytes, size_t size);
bool output_flush();

// Lets output go on, if an interrupt is all that made it fail.
void output_forget_interrupt();

// For --help and --version.
[[noreturn]] void output_and_exit(const char *text);

// ---- Standard error ----

typedef enum { STYLE_PLAIN, STYLE_BOLD, STYLE_ERROR, STYLE_WARNING, STYLE_NOTE } Style;

// Writes part of a message, after all output so far. Whatever would command the terminal is
// escaped, and very long text is cut short, so it is safe to pass anything that a script made.
void say(Style style, const char *format, ...) FORMAT_AT(2);

// A whole line: "mtc: error: ...". Gives false, for the caller to pass on.
bool complain(const char *format, ...) FORMAT_AT(1);

// A whole line: "mtvm: note: ...".
void remark(const char *format, ...) FORMAT_AT(1);

[[noreturn]] void refuse_usage(const char *format, ...) FORMAT_AT(1);

// For the ':' or '?' that `getopt_long` has just given.
[[noreturn]] void refuse_option(int result, char **argv);

// A character as it is safe to show: itself, or an escape such as \u{1b}.
typedef struct {
  size_t source_size;
  int width;
  char text[16];
} Glyph;

Glyph glyph_at(const char *text, size_t size);

// ---- Memory ----

// Gives the block, or exits if it is null.
void *need(void *block) __attribute__((returns_nonnull));

// A string for the caller to free.
char *new_text(const char *format, ...) FORMAT_AT(1);

#endif
