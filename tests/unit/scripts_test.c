// Runs the scripts that carry their expected behaviour. tests/lang/README.md gives the format.
#include "tests/unit/support.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CLUES = 256 };

typedef struct {
  const char *path;
  const char *flags, *argument;
  const char *out;
  int status;
  const char *places[MAX_CLUES], *messages[MAX_CLUES]; // what standard error must hold
  int place_count, message_count;
  bool skips_stress;
} Script;

// What follows the marker and a space, or null.
static const char *after_marker(const char *line, const char *marker) {
  const char *at = strstr(line, marker);
  if (!at) return nullptr;
  at += strlen(marker);
  return at + (*at == ' ');
}

// The marker stands alone: last on its line, or before another.
static bool has_marker(const char *line, const char *marker) {
  const char *rest = after_marker(line, marker);
  return rest && (!*rest || strncmp(rest, "//", 2) == 0);
}

static Script read_script(const char *path) {
  Script script = {.path = absolute_path(path), .flags = "", .argument = "", .out = ""};
  char *rest = read_whole_file(path), *line;
  for (int number = 1; (line = take_line(&rest)); number++) {
    cr_assert(script.place_count < MAX_CLUES && script.message_count < MAX_CLUES);
    const char *text;
    if ((text = after_marker(line, "// out:")))
      script.out = text_printf("%s%s\n", script.out, text);
    if ((text = after_marker(line, "// err:"))) script.messages[script.message_count++] = text;
    if ((text = after_marker(line, "// flags:"))) script.flags = text;
    if ((text = after_marker(line, "// small:"))) script.argument = text;
    if (has_marker(line, "// skip: stress")) script.skips_stress = true;
    if (has_marker(line, "// fails")) script.status = 1;
    if (has_marker(line, "// error")) {
      script.status = 1;
      script.places[script.place_count++] = text_printf("%s:%d", strrchr(path, '/') + 1, number);
    }
  }
  cr_assert(*script.out || script.status || script.message_count, "%s expects nothing", path);
  return script;
}

static bool names_place(const char *text, const char *place) {
  for (const char *at = text; (at = strstr(at, place)); at++) {
    if (!isdigit((unsigned char)at[strlen(place)])) return true;
  }
  return false;
}

// With `compile` null it runs the source; otherwise, bytecode made with those options.
static void check_script(const Script *script, const char *compile, const char *mode) {
  // Through the environment, a path needs no quoting.
  setenv("SCRIPT", script->path, 1);
  const char *run = text_printf("mtvm --fast %s %s", mode, script->flags);
  Outcome outcome = shell(compile ? text_printf("mtc %s -o out.mtb \"$SCRIPT\" && %s out.mtb %s",
                                                compile, run, script->argument)
                                  : text_printf("%s \"$SCRIPT\" %s", run, script->argument));
  bool is_quiet = script->status == 0 && script->message_count == 0;
  bool fits =
      check_outcome(outcome, script->status, script->out, is_quiet ? "" : nullptr, script->path, 1);
  cr_assert(fits, "the remaining ways to run it were not tried");
  if (compile && strstr(compile, "--strip")) return;

  for (int i = 0; i < script->place_count; i++) {
    cr_expect(names_place(outcome.err, script->places[i]), "%s does not name %s:\n%s",
              outcome.command, script->places[i], outcome.err);
  }
  for (int i = 0; i < script->message_count; i++) {
    cr_expect(strstr(outcome.err, script->messages[i]), "%s: %s does not say \"%s\":\n%s",
              script->path, outcome.command, script->messages[i], outcome.err);
  }
}

static void check_in_every_way(const char *path) {
  Script script = read_script(path);
  check_script(&script, nullptr, "");
  check_script(&script, nullptr, "--unfused");
  check_script(&script, "", "");
  check_script(&script, "", "--unfused");
  check_script(&script, "--strip", "");
  if (script.skips_stress) return;
  check_script(&script, nullptr, "--stress-gc");
  check_script(&script, "", "--stress-gc --unfused");
}

ParameterizedTestParameters(scripts, language) {
  return files_matching((const char *[]){"tests/lang/*/*.mt", nullptr});
}

ParameterizedTest(TestFile *file, scripts, language) { check_in_every_way(file->path); }

ParameterizedTestParameters(scripts, examples) {
  return files_matching((const char *[]){"lang-examples/*.mt", nullptr});
}

ParameterizedTest(TestFile *file, scripts, examples) { check_in_every_way(file->path); }

ParameterizedTestParameters(scripts, benchmarks) {
  return files_matching(
      (const char *[]){"tests/bench/tasks/*.mt", "tests/bench/compute/*.mt", nullptr});
}

ParameterizedTest(TestFile *file, scripts, benchmarks) {
  Script script = read_script(file->path);
  cr_assert_str_not_empty(script.argument, "%s has no small size", file->path);
  check_script(&script, nullptr, "");
  check_script(&script, nullptr, "--unfused");
}
