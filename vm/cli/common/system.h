// What the tools need from the operating system beyond ISO C. It is in system.c for POSIX, and in
// system_windows.c.
#ifndef MT_CLI_SYSTEM_H
#define MT_CLI_SYSTEM_H

#include "mtvm.h"

#include <stdio.h>

// Makes the standard streams carry plain bytes, and makes a closed pipe or a limit on file size an
// error of the write, and not the program's end.
void system_start();

// ---- Files ----

// The absolute path with no links in it, for the caller to free; or null, with `errno` set.
char *system_real_path(const char *path);

bool system_is_plain_file(const char *path);
bool system_is_same_file(const char *path, const char *other);

// Whether the stream reads or writes this file, as standard output does /dev/stdout.
bool system_is_file_of(const char *path, FILE *stream);

// Gives a file new contents, or else leaves it as it was and gives false, with `errno` set.
// A device or a pipe cannot be replaced, so it is written to.
bool system_replace_file(const char *path, const void *bytes, size_t size);

// ---- The terminal ----

bool system_is_terminal(FILE *stream);

typedef struct {
  size_t size;  // 1 for a byte that is not UTF-8
  int32_t code; // -1 for that
  int width;    // in columns; -1 if it cannot be shown
} Character;

// The first character of some text, which is not empty.
Character system_first_character(const char *text, size_t size);

// ---- Time and signals ----

// Seconds since some moment, on a clock that is never set.
double system_clock();

// Returns early if interrupted.
void system_sleep_until(double time);

// From now on Ctrl-C, or a request to terminate, stops this VM. It may be null.
void system_stop_on_interrupt(mt_vm *vm);
bool system_was_interrupted();

// Goes on as if there had been no Ctrl-C. Gives false for a request to terminate, which stands.
bool system_forget_interrupt();

// Ends the program as the interrupt would have, so that a shell stops the loop that it is in.
void system_pass_on_interrupt();

// ---- Sampling ----

// Seconds for which this thread has had the processor.
double system_processor_clock();

// A timer ticks for each millisecond of that, or as near to it as the system can.
void system_start_sampling();
void system_stop_sampling();

// From now on each tick asks this VM for a sample. It may be null.
void system_sample(mt_vm *vm);

#endif
