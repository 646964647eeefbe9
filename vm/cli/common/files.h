// Whole files, in and out. The path "-" stands for standard input or output.
#ifndef MT_CLI_FILES_H
#define MT_CLI_FILES_H

#include <stddef.h>

// There is a limit so that endless input has an end.
enum { LARGEST_FILE = 256 << 20 };

typedef struct {
  char *bytes; // for the holder to free
  size_t size;
} Contents;

bool is_dash(const char *path);

// Gives null, or else why not.
const char *read_file(const char *path, Contents *contents);

bool is_standard_output(const char *path);

// Writes the whole file, or else complains and leaves the old one as it was.
bool write_file(const char *path, const void *bytes, size_t size);

#endif
