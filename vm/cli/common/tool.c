#include "cli/common/tool.h"

#include <errno.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_SAYING = 4096 };

static const char *tool_name;
static int output_error; // the `errno` of the first write that failed

void tool_start(const char *name) {
  tool_name = name;
  opterr = 0;
  setvbuf(stderr, nullptr, _IOLBF, BUFSIZ);
  system_start();
}

int tool_finish(int status) {
  if (!output_flush() && output_error != EPIPE && !system_was_interrupted()) {
    complain("cannot write to standard output: %s", strerror(output_error));
    status = STATUS_FAILED;
  }
  system_pass_on_interrupt();
  return status;
}

// ---- Standard output ----

bool output_write(const void *bytes, size_t size) {
  if (!output_error && fwrite(bytes, 1, size, stdout) < size) output_error = errno;
  return !output_error;
}

bool output_flush() {
  if (!output_error && fflush(stdout) != 0) output_error = errno;
  return !output_error;
}

void output_forget_interrupt() {
  if (output_error != EINTR) return;
  output_error = 0;
  clearerr(stdout);
}

void output_and_exit(const char *text) {
  output_write(text, strlen(text));
  exit(tool_finish(STATUS_OK));
}

// ---- Standard error ----

// These would show the rest of the line in another order.
static bool is_direction_control(int32_t code) {
  return (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

Glyph glyph_at(const char *text, size_t size) {
  Character character = system_first_character(text, size);
  Glyph glyph = {.source_size = character.size, .width = character.width};
  if (character.code < 0) {
    glyph.width = snprintf(glyph.text, sizeof glyph.text, "\\x%02x", (unsigned char)text[0]);
  } else if (character.width < 0 || is_direction_control(character.code)) {
    glyph.width = snprintf(glyph.text, sizeof glyph.text, "\\u{%x}", (unsigned)character.code);
  } else {
    memcpy(glyph.text, text, character.size);
  }
  return glyph;
}

static bool wants_colour() {
  const char *refusal = getenv("NO_COLOR");
  const char *terminal = getenv("TERM");
  if ((refusal && *refusal) || (terminal && strcmp(terminal, "dumb") == 0)) return false;
  return system_is_terminal(stderr);
}

static void say_list(Style style, const char *format, va_list arguments) {
  static const char *const colours[] = {[STYLE_BOLD] = "\033[1m",
                                        [STYLE_ERROR] = "\033[1;31m",
                                        [STYLE_WARNING] = "\033[1;35m",
                                        [STYLE_NOTE] = "\033[1;36m"};
  char text[LONGEST_SAYING + 8]; // with room for the character that crosses the limit
  vsnprintf(text, sizeof text, format, arguments);
  size_t size = strlen(text), at = 0;

  output_flush();
  bool coloured = style != STYLE_PLAIN && wants_colour();
  if (coloured) fputs(colours[style], stderr);
  while (at < size && at < LONGEST_SAYING) {
    if (text[at] == '\n' || text[at] == '\t') {
      fputc(text[at++], stderr);
    } else {
      Glyph glyph = glyph_at(text + at, size - at);
      fputs(glyph.text, stderr);
      at += glyph.source_size;
    }
  }
  if (at < size) fputs(format[strlen(format) - 1] == '\n' ? "...\n" : "...", stderr);
  if (coloured) fputs("\033[0m", stderr);
}

void say(Style style, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say_list(style, format, arguments);
  va_end(arguments);
}

static void say_line(Style style, const char *label, const char *format, va_list arguments) {
  say(STYLE_BOLD, "%s: ", tool_name);
  say(style, "%s: ", label);
  say_list(STYLE_PLAIN, format, arguments);
  say(STYLE_PLAIN, "\n");
}

bool complain(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say_line(STYLE_ERROR, "error", format, arguments);
  va_end(arguments);
  return false;
}

void remark(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say_line(STYLE_NOTE, "note", format, arguments);
  va_end(arguments);
}

void refuse_usage(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say_line(STYLE_ERROR, "error", format, arguments);
  va_end(arguments);
  say(STYLE_PLAIN, "Try '%s --help'.\n", tool_name);
  exit(STATUS_USAGE);
}

void refuse_option(int result, char **argv) {
  const char *word = argv[optind - 1];
  if (result == ':') refuse_usage("%s needs a value", word);
  // Options that are only long have codes above those of the letters.
  if (optopt > UINT8_MAX) refuse_usage("%.*s takes no value", (int)strcspn(word, "="), word);
  if (optopt != 0) refuse_usage("unknown option '-%c'", optopt);
  refuse_usage("unknown option '%s'", word);
}

// ---- Memory ----

void *need(void *block) {
  if (block) return block;
  complain("out of memory");
  exit(STATUS_FAILED);
}

char *new_text(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  size_t size = (size_t)vsnprintf(nullptr, 0, format, arguments) + 1;
  va_end(arguments);
  char *text = need(malloc(size));
  va_start(arguments, format);
  vsnprintf(text, size, format, arguments);
  va_end(arguments);
  return text;
}
