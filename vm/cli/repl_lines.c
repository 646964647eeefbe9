#include "cli/repl_lines.h"

#include "cli/common/files.h"
#include "cli/common/tool.h"

#include <stdlib.h>
#include <string.h>

static void add_typed_byte(Typed *typed, char byte) {
  if (typed->size == typed->capacity) {
    typed->capacity = typed->capacity * 2 + 256;
    typed->bytes = need(realloc(typed->bytes, typed->capacity));
  }
  typed->bytes[typed->size++] = byte;
}

// It stops short once the text is too large, for the caller to refuse.
static bool read_plain_line(const char *prompt, Typed *typed) {
  if (prompt) say(STYLE_PLAIN, "%s", prompt);
  fflush(stderr);
  size_t start = typed->size;
  for (int byte = 0; byte != '\n' && typed->size <= LARGEST_FILE && (byte = getchar()) != EOF;) {
    add_typed_byte(typed, (char)byte);
  }
  if (ferror(stdin)) typed->size = start;
  clearerr(stdin);
  return typed->size > start;
}

#if !defined(MT_NO_LIBEDIT) && __has_include(<histedit.h>) && __has_include(<dlfcn.h>)

#include <dlfcn.h>
#include <histedit.h>
#include <locale.h>

#define EACH_LIBEDIT_FUNCTION(X) \
  X(el_init) X(el_end) X(el_set) X(el_source) X(el_gets) X(history_init) X(history_end) X(history)

enum { LINES_REMEMBERED = 1000 };

struct LineEditor {
#define DECLARE(name) typeof(name) *(name);
  EACH_LIBEDIT_FUNCTION(DECLARE)
#undef DECLARE
  EditLine *line;
  History *lines;
  char *history_path; // or null
};

// libedit asks for it with a callback that has no user pointer.
static const char *current_prompt;

static const char *give_prompt(EditLine *) { return current_prompt; }

static bool load_libedit(LineEditor *editor) {
  // Debian's name for it, the authors', and Apple's.
  static const char *const names[] = {"libedit.so.2", "libedit.so.0", "libedit.3.dylib"};
  void *library = nullptr;
  for (size_t i = 0; !library && i < sizeof names / sizeof *names; i++) {
    library = dlopen(names[i], RTLD_NOW);
  }
  bool is_whole = library;
#define LOAD(name) \
  is_whole = is_whole && (editor->name = (typeof(editor->name))dlsym(library, #name));
  EACH_LIBEDIT_FUNCTION(LOAD)
#undef LOAD
  return is_whole;
}

static char *new_history_path() {
  const char *chosen = getenv("MTVM_HISTORY"), *home = getenv("HOME");
  if (chosen) return *chosen ? new_text("%s", chosen) : nullptr;
  return home ? new_text("%s/.mtvm_history", home) : nullptr;
}

LineEditor *line_editor_open() {
  LineEditor editor = {};
  if (!system_is_terminal(stdin) || !system_is_terminal(stdout) || !load_libedit(&editor)) {
    return nullptr;
  }
  // Source is UTF-8, whatever the user's locale.
  if (!setlocale(LC_CTYPE, "C.UTF-8")) setlocale(LC_CTYPE, "");
  HistEvent event;
  editor.lines = need(editor.history_init());
  editor.history(editor.lines, &event, H_SETSIZE, LINES_REMEMBERED);
  editor.history(editor.lines, &event, H_SETUNIQUE, 1);
  editor.history_path = new_history_path();
  if (editor.history_path) editor.history(editor.lines, &event, H_LOAD, editor.history_path);

  editor.line = need(editor.el_init("mtvm", stdin, stdout, stderr));
  editor.el_set(editor.line, EL_EDITOR, "emacs");
  editor.el_set(editor.line, EL_SIGNAL, 1);
  editor.el_set(editor.line, EL_PROMPT, give_prompt);
  editor.el_set(editor.line, EL_HIST, editor.history, editor.lines);
  editor.el_set(editor.line, EL_BIND, "^I", "ed-insert", nullptr);
  editor.el_set(editor.line, EL_BIND, "^R", "em-inc-search-prev", nullptr);
  editor.el_set(editor.line, EL_BIND, "\\e[3~", "ed-delete-next-char", nullptr);
  editor.el_source(editor.line, nullptr);
  return memcpy(need(malloc(sizeof editor)), &editor, sizeof editor);
}

void line_editor_close(LineEditor *editor) {
  if (!editor) return;
  HistEvent event;
  if (editor->history_path) editor->history(editor->lines, &event, H_SAVE, editor->history_path);
  editor->el_end(editor->line);
  editor->history_end(editor->lines);
  free(editor->history_path);
  free(editor);
}

bool read_line(LineEditor *editor, const char *prompt, Typed *typed) {
  if (!editor) return read_plain_line(prompt, typed);
  current_prompt = prompt;
  int size = 0;
  const char *line = editor->el_gets(editor->line, &size);
  if (!line || size <= 0) return false;
  for (const char *at = line; *at; at++) add_typed_byte(typed, *at);

  HistEvent event;
  char *entry = new_text("%.*s", (int)strcspn(line, "\n"), line);
  if (*entry) editor->history(editor->lines, &event, H_ENTER, entry);
  free(entry);
  return true;
}

#else

LineEditor *line_editor_open() { return nullptr; }
void line_editor_close(LineEditor *) {}

bool read_line(LineEditor *, const char *prompt, Typed *typed) {
  return read_plain_line(prompt, typed);
}

#endif
