// Helpers for tests that run the tools. Each test has a process and a scratch folder of its own,
// and the strings given here last until it ends. Paths are from the top of the checkout.
#ifndef MT_TESTS_SUPPORT_H
#define MT_TESTS_SUPPORT_H

#include <criterion/criterion.h>
#include <criterion/parameterized.h>

char *text_printf(const char *format, ...) __attribute__((format(printf, 1, 2)));
char *read_whole_file(const char *path);
char *absolute_path(const char *path);
int count_matches(const char *text, const char *part);

// Cuts the next line off `*rest`, in place and without its ending. Gives null after the last.
char *take_line(char **rest);

// Writes a file in the scratch folder, and the folders on the way to it.
void put_file(const char *name, const char *text);

typedef struct {
  const char *command;
  int status; // 128 plus the signal, if one ended it
  char *out, *err;
  long sleeps; // how often it gave up the processor of its own accord
} Outcome;

// Runs a shell command in the scratch folder, with mtc and mtvm on its PATH and the checkout in
// $CHECKOUT. A sanitizer's report fails the test.
Outcome shell(const char *command);

// These check the status and all of standard output.
#define expect_outcome(outcome, expected_status, expected_out) \
  check_outcome(outcome, expected_status, expected_out, nullptr, __FILE__, __LINE__)
// Status 0, and nothing on standard error.
#define expect_output(command, expected_out) \
  check_outcome(shell(command), 0, expected_out, "", __FILE__, __LINE__)
// No output, and standard error holds the text.
#define expect_refusal(command, expected_status, part_of_err) \
  check_outcome(shell(command), expected_status, "", part_of_err, __FILE__, __LINE__)

bool check_outcome(Outcome outcome, int status, const char *out, const char *part_of_err,
                   const char *file, int line);

#define expect_text(actual, expected) check_text(actual, expected, __FILE__, __LINE__)
void check_text(const char *actual, const char *expected, const char *file, int line);

// The parameter of a test that runs once for each file.
typedef struct {
  char path[256];
} TestFile;

// The files that match any of the patterns, but for those whose names start with '_'. The list of
// patterns ends in null, and each must match something.
struct criterion_test_params files_matching(const char *const *patterns);

#endif
