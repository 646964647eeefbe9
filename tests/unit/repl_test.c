// mtvm's REPL, through a pipe and on a terminal.
#include "tests/unit/support.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

// ---- Through a pipe

static const char *piped(const char *input, const char *arguments) {
  put_file("input", input);
  return text_printf("mtvm --repl %s < input", arguments);
}

Test(repl, prints_values_and_reads_several_lines) {
  expect_output(
      piped("1 +\n2\n\n'a\\n'\nnil\nfn f(x) {\n\n  return [x,\n 'é']\n}\r\n/*\n:quit\n*/\nf(1)",
            ""),
      "3\n\"a\\n\"\n[1, \"é\"]\n");
  expect_output(piped("1\n :quit \n2\n", ""), "1\n");
  cr_expect(strstr(shell(piped(":help", "")).out, ":step [N]"));
}

Test(repl, goes_on_after_errors) {
  Outcome outcome =
      shell(piped("var a = 1\nfn f() {\n  nope\n}\nfn g() => a.b\ng()\ng()\n:go\n:step -1\n"
                  ":tasks 2\nextern fn none()\na\nif a {\n",
                  ""));
  expect_outcome(outcome, 1, "1\n");
  const char *parts[] = {"<input 2>:2:3: error", "no command ':go'",       "not '-1'",
                         "takes nothing",        "`none` is not supplied", "never closed"};
  for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
    cr_expect_eq(count_matches(outcome.err, parts[i]), 1, "%s in %s", parts[i], outcome.err);
  }
  cr_expect_eq(count_matches(outcome.err, "in g (<input 3>:1)"), 2, "%s", outcome.err);
}

Test(repl, starts_inside_a_program_or_a_snapshot) {
  put_file("lib/boss.mt", "var hp = 100");
  put_file("game.mt", "import 'lib/boss.mt'\nloop { boss.hp -= 1; yield }");
  expect_output(
      piped("boss.hp\n:step\n:step 8\n[boss.hp, args()]\nfn f() => 1", "--save s game.mt x"),
      "99\n[90, [\"x\"]]\n");
  expect_output(piped("[frame(), boss.hp, f()]", "s"), "[9, 90, 1]\n");
  expect_output(piped("boss.hp", "--frames 5 s"), "85\n");
  expect_output(text_printf("mtc --strip game.mt -o b && %s", piped("boss.hp", "b")), "99\n");
  cr_expect(strstr(shell(piped(":tasks", "game.mt")).err, "game.mt:2"));
  expect_output(piped("import stage\nstage.WIDTH\n:step 2", ""), "640\n");
}

Test(repl, refuses_what_cannot_go_with_it) {
  expect_refusal("mtvm --repl -", 2, "reads standard input");
  expect_refusal("mtvm --repl --watch a.mt", 2, "--watch cannot go");
  expect_refusal("mtvm --repl --record keys", 2, "--record cannot go");
  expect_refusal("mtvm --repl missing.mt", 1, "cannot read");
}

// ---- On a terminal

static int terminal;
static pid_t session;
static char screen[1 << 16]; // what has been shown and not yet awaited

static void start_session(const char *command) {
  const char *folder = strtok(shell("pwd").out, "\n");
  terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
  cr_assert(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
  ioctl(terminal, TIOCSWINSZ, &(struct winsize){.ws_row = 24, .ws_col = 200});
  *screen = '\0';
  session = fork();
  if (session != 0) return;
  setsid();
  int own = open(ptsname(terminal), O_RDWR);
  if (own < 0) _exit(126);
  for (int stream = 0; stream < 3; stream++) dup2(own, stream);
  setenv("HOME", folder, 1);
  setenv("NO_COLOR", "1", 1);
  unsetenv("MTVM_HISTORY");
  if (chdir(folder) == 0) execl("/bin/sh", "sh", "-c", text_printf("exec %s", command), nullptr);
  _exit(126);
}

static void await(const char *text) {
  char *found;
  while (!(found = strstr(screen, text))) {
    size_t size = strlen(screen);
    if (size > sizeof screen / 2) size = strlen(memmove(screen, screen + size - 200, 201));
    bool is_ready = poll(&(struct pollfd){terminal, POLLIN, 0}, 1, 30000) == 1;
    ssize_t count = is_ready ? read(terminal, screen + size, sizeof screen - size - 1) : 0;
    cr_assert_gt(count, 0, "no \"%s\" in:\n%s", text, screen);
    screen[size + (size_t)count] = '\0';
  }
  found += strlen(text);
  memmove(screen, found, strlen(found) + 1);
}

static void press(const char *keys) {
  cr_assert_eq(write(terminal, keys, strlen(keys)), (ssize_t)strlen(keys));
}

static void await_blocking() {
  const char *path = text_printf("/proc/%d/stat", (int)session);
  for (char state = 'R'; state != 'S'; usleep(1000)) {
    FILE *file = fopen(path, "r");
    cr_assert(file && fscanf(file, "%*s %*s %c", &state) == 1 && state != 'Z');
    fclose(file);
  }
}

// The prompt is shown a moment before the terminal is ready for keys.
static void answer(const char *prompt, const char *keys) {
  await(prompt);
  await_blocking();
  press(keys);
}

static int end_session() {
  int status = 0;
  cr_assert_eq(waitpid(session, &status, 0), session);
  close(terminal);
  return status;
}

Test(repl, edits_lines_and_remembers_them, .timeout = 120) {
  start_session("mtvm");
  answer("mt> ", "var n = 20\r");
  answer("mt> ", "fn f() {\r");
  answer("... ", "\tn += 1; return n * 2 }\r");
  answer("mt> ", "()\001f\r");
  await("42\r\n");
  answer("mt> ", "\033[A\r");
  await("44\r\n");
  answer("mt> ", "len('é日') * 111\r");
  await("222\r\n");
  answer("mt> ", "\004");
  cr_expect_eq(end_session(), 0);

  start_session("mtvm");
  answer("mt> ", "\033[A\r");
  await("222\r\n");
  answer("mt> ", "import 'a.mt'\r");
  await("cannot import");
  put_file("a.mt", "let x = ");
  answer("mt> ", "\033[A\r");
  await("a.mt:1:8: error");
  put_file("a.mt", "let x = 7 * 11");
  answer("mt> ", "\033[A; a.x\r");
  await("77\r\n");
  answer("mt> ", ":quit\r");
  cr_expect_eq(end_session(), 0);
}

static void interrupt_everything(const char *command) {
  start_session(command);
  answer("mt> ", "var n = 6 * 7\r");
  answer("mt> ", "if n {\r");
  answer("... ", "n = 0");
  answer("n = 0", "\003");
  answer("mt> ", "spawn { spawn { loop {} } in root(); error('f' + 'g') }\r");
  answer("mt> ", ":step\r");
  await("error: fg");
  press("\003");
  await("stopped");
  answer("mt> ", "cancel(root())\r");
  answer("mt> ", "defer { loop {} }; error('h' + 'i')\r");
  await("error: hi");
  press("\003");
  await("asked to stop");
  answer("mt> ", ":step 2\r");
  answer("mt> ", "error(str([n, frame()]))\r");
  await("error: [42, 2]");
  answer("mt> ", "\004");
  cr_expect_eq(end_session(), 0);
}

Test(repl, survives_ctrl_c, .timeout = 120) { interrupt_everything("mtvm --budget 0"); }

// The line editor needs a terminal for its output too.
Test(repl, survives_ctrl_c_without_the_line_editor, .timeout = 120) {
  interrupt_everything("mtvm --budget 0 > /dev/null");
}

Test(repl, prints_again_after_ctrl_c_in_a_write, .timeout = 120) {
  start_session("mtvm --budget 0");
  answer("mt> ", "loop { print(6 * 7) }\r");
  answer("42\r\n", "\003");
  answer("mt> ", "7 * 11\r");
  await("77\r\n");
  await("mt> ");
  await_blocking();
  kill(session, SIGTERM);
  int status = end_session();
  cr_expect(WIFSIGNALED(status) && WTERMSIG(status) == SIGTERM);
}
