#include "cli/common/files.h"

#include "cli/common/tool.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

bool is_dash(const char *path) { return strcmp(path, "-") == 0; }

static const char *read_stream(FILE *stream, Contents *contents) {
  for (size_t room = 4096;; room *= 2) {
    contents->bytes = need(realloc(contents->bytes, room + 1));
    contents->size += fread(contents->bytes + contents->size, 1, room + 1 - contents->size, stream);
    if (ferror(stream)) return strerror(errno);
    if (contents->size <= room) return nullptr;
    if (room == LARGEST_FILE) return "it is larger than 256 MiB";
  }
}

const char *read_file(const char *path, Contents *contents) {
  *contents = (Contents){};
  bool is_input = is_dash(path);
  FILE *stream = is_input ? stdin : fopen(path, "rb");
  if (!stream) return strerror(errno);
  const char *problem = read_stream(stream, contents);
  if (!is_input) fclose(stream);
  if (problem) {
    free(contents->bytes);
    *contents = (Contents){};
  }
  return problem;
}

bool is_standard_output(const char *path) {
  return is_dash(path) || system_is_file_of(path, stdout);
}

bool write_file(const char *path, const void *bytes, size_t size) {
  if (is_standard_output(path)) {
    output_write(bytes, size);
    return true;
  }
  return system_replace_file(path, bytes, size) ||
         complain("cannot write %s: %s", path, strerror(errno));
}
