#include "cli/common/diagnostic.h"

#include "cli/common/tool.h"

enum {
  TAB_WIDTH = 4,
  LONGEST_LINE = 160, // bytes; of a longer line, only about this many are shown
  LEAD_IN = 60,       // and this many of those come before the fault
};

// The part of a line that is shown, and where the fault lies in it, in columns.
typedef struct {
  char text[(LONGEST_LINE + 4) * sizeof(Glyph)];
  int fault_start, fault_end;
} Excerpt;

static size_t first_shown(const mt_diagnostic *diagnostic) {
  if (diagnostic->line_size <= LONGEST_LINE || diagnostic->span_start <= LEAD_IN) return 0;
  size_t at = diagnostic->span_start - LEAD_IN;
  while (at < diagnostic->span_start && (diagnostic->line_text[at] & 0xc0) == 0x80) at++;
  return at;
}

// Tabs become spaces, so the caret lines up wherever the terminal has its tab stops.
static void make_excerpt(const mt_diagnostic *diagnostic, Excerpt *excerpt) {
  size_t first = first_shown(diagnostic), at = first;
  char *end = excerpt->text;
  int column = sprintf(end, "%s", first > 0 ? "..." : "");
  end += column;
  excerpt->fault_start = excerpt->fault_end = column;

  while (at < diagnostic->line_size && at < first + LONGEST_LINE) {
    Glyph glyph = glyph_at(diagnostic->line_text + at, diagnostic->line_size - at);
    if (diagnostic->line_text[at] == '\t') {
      glyph.width = sprintf(glyph.text, "%*s", TAB_WIDTH - column % TAB_WIDTH, "");
    }
    end += sprintf(end, "%s", glyph.text);
    column += glyph.width;
    if (at < diagnostic->span_start) excerpt->fault_start = column;
    if (at < diagnostic->span_start + diagnostic->span_size) excerpt->fault_end = column;
    at += glyph.source_size;
  }
  if (at < diagnostic->line_size) sprintf(end, "...");
}

static void draw_excerpt(const mt_diagnostic *diagnostic, Style style) {
  Excerpt excerpt;
  make_excerpt(diagnostic, &excerpt);
  char number[16];
  int gutter = sprintf(number, "%5d", diagnostic->line);
  char underline[sizeof excerpt.text] = "^";
  for (int i = 1; i < excerpt.fault_end - excerpt.fault_start; i++) underline[i] = '~';

  say(STYLE_PLAIN, "%s | %s\n%*s | %*s", number, excerpt.text, gutter, "", excerpt.fault_start, "");
  say(style, "%s", underline);
  say(STYLE_PLAIN, "\n");
}

void draw_diagnostic(const char *path, const mt_diagnostic *diagnostic) {
  Style style = diagnostic->is_error ? STYLE_ERROR : STYLE_WARNING;
  say(STYLE_BOLD, "%s:%d:%d: ", path, diagnostic->line, diagnostic->column);
  say(style, diagnostic->is_error ? "error: " : "warning: ");
  say(STYLE_PLAIN, "%s\n", diagnostic->message);
  if (diagnostic->line_size > 0) draw_excerpt(diagnostic, style);
  if (diagnostic->hint) {
    say(STYLE_NOTE, "  hint: ");
    say(STYLE_PLAIN, "%s\n", diagnostic->hint);
  }
}
