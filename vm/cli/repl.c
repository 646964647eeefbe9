#include "cli/repl.h"

#include "cli/common/tool.h"
#include "cli/observe.h"
#include "cli/repl_lines.h"
#include "cli/tasks.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char repl_help[] =
    "Type statements, or an expression to see its value. Frames pass only when you\n"
    "say so; to let something take time, spawn it.\n"
    "  :step [N]  run N frames (1)\n"
    "  :tasks     show the tree of live tasks\n"
    "  :help      print this help\n"
    "  :quit      leave, as Ctrl-D does\n"
    "Ctrl-C stops what is running, or drops what you have typed.\n";

typedef struct {
  Host *host;
  LineEditor *editor;
  bool is_terminal;
  bool is_over;
  bool has_refused;
  bool frame_has_begun; // for the stage; a stop may leave it so

  Typed typed;
  uint64_t input_count;
  char name[32];      // of the input, in messages
  bool is_last_try;   // No more of the input will come.
  bool is_incomplete; // as the compiler has just found
  mt_compile_options scripts;
} Repl;

// On a terminal, Ctrl-C ends only what was going on. Gives whether there was an interrupt.
static bool take_interrupt(Repl *repl) {
  if (!system_was_interrupted()) return false;
  repl->is_over = !repl->is_terminal || !system_forget_interrupt();
  output_forget_interrupt();
  // The VM may not have met the request to stop. A step that meets one takes it, and runs nothing.
  mt_stop(repl->host->vm);
  observe_step(repl->host);
  return true;
}

// ---- Commands ----

static void step_frames(Repl *repl, uint64_t count) {
  Host *host = repl->host;
  mt_result result = MT_OK;
  for (; count > 0 && result == MT_OK; count--) {
    if (!repl->frame_has_begun && !stage_begin_frame(host->stage, 0)) need(nullptr);
    result = observe_step(host);
    repl->frame_has_begun = result != MT_OK;
  }
  if (result == MT_STOPPED && repl->is_terminal) {
    say(STYLE_PLAIN, "\n");
    remark("stopped; :step goes on from here");
  } else if (result != MT_OK && result != MT_STOPPED) {
    repl->has_refused = !complain("%s", mt_last_error(host->vm));
  }
}

static bool obey_step(Repl *repl, const char *text) {
  char *end;
  errno = 0;
  uint64_t count = strtoull(text, &end, 10);
  if (*text && (!isdigit((unsigned char)*text) || *end || errno)) {
    return complain(":step takes a number of frames, not '%s'", text);
  }
  step_frames(repl, *text ? count : 1);
  return true;
}

static bool obey(Repl *repl, const char *command, const char *argument) {
  if (strcmp(command, ":step") == 0) return obey_step(repl, argument);
  bool is_tasks = strcmp(command, ":tasks") == 0, is_help = strcmp(command, ":help") == 0;
  if (!is_tasks && !is_help && strcmp(command, ":quit") != 0) {
    return complain("there is no command '%s'; :help lists them", command);
  }
  if (*argument) return complain("%s takes nothing after it", command);
  if (is_tasks) report_tasks(&repl->host->script, repl->host->vm);
  if (is_help) output_write(repl_help, strlen(repl_help));
  repl->is_over = !is_tasks && !is_help;
  return true;
}

// Gives false if the text is no command. No statement starts with a colon.
static bool try_command(Repl *repl) {
  const char *start = repl->typed.bytes, *end = start + repl->typed.size;
  while (start < end && isspace((unsigned char)*start)) start++;
  while (start < end && isspace((unsigned char)end[-1])) end--;
  if (start == end) return true;
  if (*start != ':') return false;
  char *line = new_text("%.*s", (int)(end - start), start);
  char *argument = line + strcspn(line, " \t");
  if (*argument) *argument++ = '\0';
  if (!obey(repl, line, argument + strspn(argument, " \t"))) repl->has_refused = true;
  free(line);
  return true;
}

// ---- Evaluating ----

static const char *import_for_input(void *user, mt_source *source, bool is_module) {
  const Repl *repl = user;
  return repl->scripts.import(repl->scripts.user, source, is_module);
}

// The input's own diagnostics come first.
static void report_for_input(void *user, const mt_diagnostic *diagnostic) {
  Repl *repl = user;
  if (diagnostic->is_incomplete && !repl->is_last_try &&
      strcmp(diagnostic->file, repl->name) == 0) {
    repl->is_incomplete = true;
  }
  if (!repl->is_incomplete) repl->scripts.report(repl->scripts.user, diagnostic);
}

// As an array shows its items, so that a string is in quotes.
static mt_result print_value(mt_vm *vm, mt_value value) {
  if (mt_is_nil(value)) return MT_OK;
  mt_value shown = mt_str(vm, mt_array(vm, &value, 1));
  if (mt_check(shown) != MT_OK) return mt_check(shown);
  size_t size = 0;
  const char *text = mt_to_string(vm, shown, &size);
  output_write(text + 1, size - 2);
  output_write("\n", 1);
  return MT_OK;
}

static void evaluate(Repl *repl) {
  mt_vm *vm = repl->host->vm;
  snprintf(repl->name, sizeof repl->name, "<input %" PRIu64 ">", repl->input_count + 1);
  mt_source source = {repl->name, repl->typed.bytes, repl->typed.size};
  mt_compile_options options = {
      .import = import_for_input, .report = report_for_input, .user = repl};
  mt_value value = mt_evaluate(vm, &source, &options);
  if (repl->is_incomplete) return;
  repl->input_count++;

  // The compiler and the error callback have spoken for these.
  mt_result result = mt_check(value);
  if (result == MT_ERROR_COMPILE || result == MT_ERROR_SCRIPT || result == MT_STOPPED) {
    repl->has_refused = true;
  } else if (result != MT_OK || print_value(vm, value) != MT_OK) {
    repl->has_refused = !complain("%s", mt_last_error(vm));
  }
  mt_end_loans(vm);
}

// ---- The loop ----

static void take_line(Repl *repl) {
  const char *prompt = !repl->is_terminal ? nullptr : repl->typed.size > 0 ? "... " : "mt> ";
  bool has_line = read_line(repl->editor, prompt, &repl->typed);
  if (!has_line && repl->is_terminal) say(STYLE_PLAIN, "\n");
  bool was_interrupted = take_interrupt(repl);
  repl->is_last_try = !has_line;
  repl->is_incomplete = false;

  if (repl->is_over || (was_interrupted && !has_line)) {
    // What was typed is dropped.
  } else if (repl->typed.size > LARGEST_FILE) {
    repl->is_over = repl->has_refused = !complain("an input is larger than 256 MiB");
  } else if (repl->typed.size == 0) {
    repl->is_over = true;
  } else if (!try_command(repl)) {
    evaluate(repl);
  }
  if (!repl->is_incomplete) repl->typed.size = 0;
}

bool repl_run(Host *host) {
  Repl repl = {.host = host, .is_terminal = system_is_terminal(stdin)};
  repl.editor = line_editor_open();
  repl.scripts = script_compile_options(&host->script);
  host->script.rereads_imports = true;
  if (repl.is_terminal) say(STYLE_PLAIN, "MT " MT_VERSION ". Type :help for help.\n");

  // A program has no variables until its first frame has run.
  uint64_t frames = host->options.frames;
  step_frames(&repl, frames != MT_FOREVER ? frames : mt_get_stats(host->vm).frames == 0);
  for (;;) {
    report_repeats(&host->failures);
    if (!repl.is_over) take_interrupt(&repl);
    if (!output_flush() || repl.is_over) break;
    take_line(&repl);
  }
  line_editor_close(repl.editor);
  free(repl.typed.bytes);

  // A person has seen each error, and gone on.
  if (repl.is_terminal) host->failures.any = false;
  return repl.is_terminal || !repl.has_refused;
}
