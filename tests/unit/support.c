#include "tests/unit/support.h"

#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

// A command that hangs is ended after this long.
enum { PATIENCE_SECONDS = 120 };

// ---- Text ----

// Every string stays on this list, so LeakSanitizer reports only the product's leaks.
typedef struct KeptText {
  struct KeptText *next;
  char bytes[];
} KeptText;

static KeptText *volatile kept_texts;

static char *new_kept_text(size_t size) {
  KeptText *text = calloc(1, sizeof *text + size + 1);
  if (!text) abort();
  text->next = kept_texts;
  kept_texts = text;
  return text->bytes;
}

char *text_printf(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  size_t size = (size_t)vsnprintf(nullptr, 0, format, arguments);
  va_end(arguments);
  char *text = new_kept_text(size);
  va_start(arguments, format);
  vsnprintf(text, size + 1, format, arguments);
  va_end(arguments);
  return text;
}

int count_matches(const char *text, const char *part) {
  int count = 0;
  for (const char *at = text; (at = strstr(at, part)); at++) count++;
  return count;
}

char *take_line(char **rest) {
  char *line = *rest;
  if (!*line) return nullptr;
  size_t size = strcspn(line, "\r\n");
  *rest += size + (strncmp(line + size, "\r\n", 2) == 0 ? 2 : line[size] != '\0');
  line[size] = '\0';
  return line;
}

// ---- Files ----

char *read_whole_file(const char *path) {
  struct stat info;
  cr_assert_eq(stat(path, &info), 0, "cannot find %s", path);
  char *text = new_kept_text((size_t)info.st_size);
  FILE *file = fopen(path, "rb");
  cr_assert_not_null(file, "cannot open %s", path);
  cr_assert_eq(fread(text, 1, (size_t)info.st_size, file), (size_t)info.st_size);
  fclose(file);
  return text;
}

char *absolute_path(const char *path) {
  char *real = realpath(path, nullptr);
  cr_assert_not_null(real, "cannot find %s; run the tests from the top of the checkout", path);
  char *kept = text_printf("%s", real);
  free(real);
  return kept;
}

// It holds the captured streams, and the scratch folder, "work".
static char *temporary_folder;

static int remove_entry(const char *path, const struct stat *, int, struct FTW *) {
  return remove(path);
}

static void remove_temporary_folder() {
  nftw(temporary_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static char *temporary_path(const char *name) {
  if (!temporary_folder) {
    const char *parent = getenv("TMPDIR");
    temporary_folder = mkdtemp(text_printf("%s/mt-test-XXXXXX", parent ? parent : "/tmp"));
    cr_assert_not_null(temporary_folder);
    atexit(remove_temporary_folder);
    mkdir(text_printf("%s/work", temporary_folder), 0700);
  }
  return text_printf("%s/%s", temporary_folder, name);
}

void put_file(const char *name, const char *text) {
  char *path = temporary_path(text_printf("work/%s", name));
  for (char *slash = path + strlen(temporary_folder); (slash = strchr(slash + 1, '/'));) {
    mkdir(text_printf("%.*s", (int)(slash - path), path), 0700);
  }
  FILE *file = fopen(path, "wb");
  cr_assert_not_null(file, "cannot write %s", path);
  fputs(text, file);
  cr_assert_eq(fclose(file), 0);
}

static void free_test_files(struct criterion_test_params *files) { cr_free(files->params); }

struct criterion_test_params files_matching(const char *const *patterns) {
  glob_t found = {};
  for (int i = 0; patterns[i]; i++) {
    if (glob(patterns[i], i > 0 ? GLOB_APPEND : 0, nullptr, &found) == 0) continue;
    fprintf(stderr, "nothing matches %s; run the tests from the top of the checkout\n",
            patterns[i]);
    exit(1);
  }
  TestFile *files = cr_calloc(found.gl_pathc, sizeof *files);
  size_t count = 0;
  for (size_t i = 0; i < found.gl_pathc; i++) {
    if (strstr(found.gl_pathv[i], "/_")) continue;
    snprintf(files[count++].path, sizeof files->path, "%s", found.gl_pathv[i]);
  }
  globfree(&found);
  return cr_make_param_array(TestFile, files, count, free_test_files);
}

// ---- Commands ----

static void prepare_environment() {
  static bool prepared;
  if (prepared) return;
  prepared = true;
  setenv("PATH", text_printf("%s:%s", absolute_path(BUILD_FOLDER), getenv("PATH")), 1);
  setenv("BUILD", absolute_path(BUILD_FOLDER), 1);
  setenv("CHECKOUT", absolute_path("."), 1);
  setenv("TERM", "xterm", 1);
  const char *unwanted[] = {"NO_COLOR", "MAKEFLAGS", "MAKELEVEL", "MFLAGS", "POSIXLY_CORRECT"};
  for (size_t i = 0; i < sizeof unwanted / sizeof *unwanted; i++) unsetenv(unwanted[i]);
}

static void redirect(int stream, const char *path, int flags) {
  int file = open(path, flags | O_CLOEXEC, 0600);
  if (file < 0 || dup2(file, stream) < 0) _exit(126);
}

Outcome shell(const char *command) {
  prepare_environment();
  char *folder = temporary_path("work"), *out = temporary_path("out"), *err = temporary_path("err");
  pid_t child = fork();
  cr_assert_geq(child, 0);
  if (child == 0) {
    setpgid(0, 0);
    signal(SIGPIPE, SIG_DFL);
    alarm(PATIENCE_SECONDS);
    redirect(STDIN_FILENO, "/dev/null", O_RDONLY);
    redirect(STDOUT_FILENO, out, O_WRONLY | O_CREAT | O_TRUNC);
    redirect(STDERR_FILENO, err, O_WRONLY | O_CREAT | O_TRUNC);
    if (chdir(folder) == 0) execl("/bin/sh", "sh", "-c", command, (char *)nullptr);
    _exit(126);
  }
  int status;
  struct rusage usage;
  cr_assert_eq(wait4(child, &status, 0, &usage), child);
  kill(-child, SIGKILL); // whatever the shell left running

  Outcome outcome = {command, WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                     read_whole_file(out), read_whole_file(err), usage.ru_nvcsw};
  cr_assert(!strstr(outcome.err, "Sanitizer") && !strstr(outcome.err, ": runtime error: "),
            "%s\n%s", command, outcome.err);
  return outcome;
}

bool check_outcome(Outcome outcome, int status, const char *out, const char *part_of_err,
                   const char *file, int line) {
  bool err_fits =
      !part_of_err || (*part_of_err ? strstr(outcome.err, part_of_err) != nullptr : !*outcome.err);
  bool fits = outcome.status == status && strcmp(outcome.out, out) == 0 && err_fits;
  cr_expect(fits,
            "%s:%d: %s\n-- expected status %d, \"%s\" on standard error, and:\n%s"
            "-- got status %d and:\n%.4000s-- standard error:\n%.4000s",
            file, line, outcome.command, status, part_of_err ? part_of_err : "(anything)", out,
            outcome.status, outcome.out, outcome.err);
  return fits;
}

void check_text(const char *actual, const char *expected, const char *file, int line) {
  cr_expect(strcmp(actual, expected) == 0, "%s:%d:\n-- expected:\n%s-- got:\n%.4000s", file, line,
            expected, actual);
}
