#include "cli/stage/recording.h"

#include "cli/common/files.h"
#include "cli/common/tool.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

// In the order of their bits.
static const char *const key_names[] = {"left", "right", "up",   "down",
                                        "fire", "alt",   "slow", "menu"};
enum { KEY_COUNT = sizeof key_names / sizeof *key_names, LONGEST_LINE = 100 };

static void add_run(Recording *recording, KeyRun run) {
  if (recording->count == recording->capacity) {
    recording->capacity = 2 * recording->capacity + 64;
    recording->runs = need(realloc(recording->runs, recording->capacity * sizeof run));
  }
  recording->runs[recording->count++] = run;
}

void recording_add(Recording *recording, uint8_t keys) {
  if (recording->count == 0 || recording->runs[recording->count - 1].keys != keys) {
    add_run(recording, (KeyRun){.keys = keys});
  }
  recording->runs[recording->count - 1].frames++;
}

void recording_clear(Recording *recording) {
  free(recording->runs);
  *recording = (Recording){};
}

bool recording_is_over(const Recording *recording) { return recording->run_at == recording->count; }

uint8_t recording_next(Recording *recording) {
  if (recording_is_over(recording)) return 0;
  KeyRun run = recording->runs[recording->run_at];
  if (++recording->frame_at == run.frames) {
    recording->run_at++;
    recording->frame_at = 0;
  }
  return run.keys;
}

void recording_rewind(Recording *recording) { recording->frame_at = recording->run_at = 0; }

// ---- The file ----

bool recording_write(const Recording *recording, const char *path, uint64_t seed,
                     double frame_rate) {
  char *text = need(malloc((recording->count + 1) * LONGEST_LINE)), *end = text;
  end += sprintf(end, "mt-keys seed %" PRIu64 " fps %.17g\n", seed, frame_rate);
  for (size_t i = 0; i < recording->count; i++) {
    end += sprintf(end, "%" PRIu64, recording->runs[i].frames);
    for (int key = 0; key < KEY_COUNT; key++) {
      if (recording->runs[i].keys >> key & 1) end += sprintf(end, " %s", key_names[key]);
    }
    *end++ = '\n';
  }
  bool written = write_file(path, text, (size_t)(end - text));
  free(text);
  return written;
}

static void skip_spaces(char **at) { *at += strspn(*at, " \t\r"); }

static bool take_word(char **at, const char *word) {
  size_t size = strlen(word);
  if (strcspn(*at, " \t\r\n") != size || strncmp(*at, word, size) != 0) return false;
  *at += size;
  skip_spaces(at);
  return true;
}

static bool take_count(char **at, uint64_t *count) {
  if (!isdigit((unsigned char)**at)) return false;
  errno = 0;
  *count = strtoull(*at, at, 10);
  skip_spaces(at);
  return errno == 0;
}

static bool take_heading(char **at, mt_config *config) {
  if (!take_word(at, "mt-keys") || !take_word(at, "seed") || !take_count(at, &config->seed) ||
      !take_word(at, "fps") || !isdigit((unsigned char)**at)) {
    return false;
  }
  config->frame_rate = strtod(*at, at);
  skip_spaces(at);
  return config->frame_rate >= 1 && config->frame_rate <= 10000;
}

static bool take_run(char **at, Recording *recording) {
  KeyRun run = {};
  if (!take_count(at, &run.frames)) return false;
  for (int key = 0; key < KEY_COUNT; key++) {
    if (!take_word(at, key_names[key])) continue;
    run.keys |= 1 << key;
    key = -1;
  }
  if (run.frames > 0) add_run(recording, run);
  return true;
}

bool recording_read(Recording *recording, const char *path, mt_config *config) {
  Contents file;
  const char *problem = read_file(path, &file);
  if (problem) return complain("cannot read %s: %s", path, problem);
  char *text = need(realloc(file.bytes, file.size + 1)), *at = text, *end = text + file.size;
  *end = '\0';

  size_t line = 1;
  bool is_sound = take_heading(&at, config) && (at == end || *at == '\n');
  for (; is_sound && at < end; line++) {
    at++;
    skip_spaces(&at);
    is_sound = (at == end || *at == '\n' || take_run(&at, recording)) && (at == end || *at == '\n');
  }
  free(text);
  if (is_sound) return true;
  return line == 1 ? complain("%s is not a recording: one starts 'mt-keys seed 0 fps 60'", path)
                   : complain("%s:%zu: expected a number of frames and then keys, such as "
                              "'12 left fire'",
                              path, line);
}
