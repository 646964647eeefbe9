// Saving and restoring at every frame must change nothing that any script does.
#include "tests/unit/replay.h"

ParameterizedTestParameters(replay, at_every_frame) {
  return files_matching((const char *[]){"tests/lang/*/*.mt", "lang-examples/*.mt", nullptr});
}

ParameterizedTest(TestFile *file, replay, at_every_frame) {
  const char *text = read_whole_file(file->path);
  if (strstr(text, "\nimport stage")) return; // stage_test.c saves those, with their stage.
  const char *expected = log_of_run(file->path, text, PLAIN);
  cr_assert(!strstr(expected, "not loaded") || strstr(text, "// error") || strstr(text, "// fails"),
            "%s", expected);
  expect_text(log_of_run(file->path, text, MOVED), expected);
  expect_text(log_of_run(file->path, text, ROLLED_BACK), expected);
}
