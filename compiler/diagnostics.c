// Collects errors and warnings from every stage, and reports them at the end, in source order.
#include "base/float_mode.h"
#include "base/utf8.h"
#include "compiler/compiler.h"

#include <stdarg.h>
#include <stdio.h>

// Longer messages, which only a monstrous name can cause, are cut short.
enum { MAX_MESSAGE_SIZE = 1024 };

MT_PRINTF(2, 0)
static const char *format_diagnostic_text(Compiler *c, const char *format, va_list arguments) {
  char space[MAX_MESSAGE_SIZE];
  vsnprintf(space, sizeof space, format, arguments);
  return mt_name_intern(c, (Text){space, mt_utf8_valid_size(text_of(space))})->bytes;
}

// Messages are interned, so equal ones are the same pointer.
static bool is_needless_diagnostic(const Compiler *c, const Diagnostic *diagnostic) {
  for (uint32_t i = 0; i < c->diagnostics.count; i++) {
    const Diagnostic *earlier = &c->diagnostics.items[i];
    if (earlier->file != diagnostic->file || earlier->line != diagnostic->line) continue;
    if (earlier->kind == DIAGNOSTIC_SYNTAX || earlier->message == diagnostic->message) return true;
  }
  return false;
}

static bool diagnostic_precedes(const Diagnostic *a, const Diagnostic *b) {
  return a->file == b->file ? a->span.at < b->span.at : a->file->index < b->file->index;
}

Diagnostic *mt_diagnose(Compiler *c, DiagnosticKind kind, const File *file, Span span,
                        const char *format, ...) {
  uint32_t *count = kind == DIAGNOSTIC_WARNING ? &c->warning_count : &c->error_count;
  if (*count > MAX_DIAGNOSTICS || c->out_of_memory) return nullptr;

  Diagnostic diagnostic = {kind, file, mt_file_line(file, span.at), span, nullptr, nullptr};
  va_list arguments;
  va_start(arguments, format);
  diagnostic.message = format_diagnostic_text(c, format, arguments);
  va_end(arguments);
  if (is_needless_diagnostic(c, &diagnostic)) return nullptr;

  bool is_one_too_many = ++*count > MAX_DIAGNOSTICS;
  if (is_one_too_many) {
    diagnostic.message = kind == DIAGNOSTIC_WARNING ? "too many warnings; no more are shown"
                                                    : "too many errors; no more are shown";
  }
  COMPILER_PUSH(c, &c->diagnostics, diagnostic);
  if (c->out_of_memory || is_one_too_many) return nullptr;

  Diagnostic *place = &c->diagnostics.items[c->diagnostics.count - 1];
  for (; place > c->diagnostics.items && diagnostic_precedes(&diagnostic, place - 1); place--) {
    place[0] = place[-1];
  }
  *place = diagnostic;
  return place;
}

void mt_diagnostic_hint(Compiler *c, Diagnostic *diagnostic, const char *format, ...) {
  if (!diagnostic) return;
  va_list arguments;
  va_start(arguments, format);
  diagnostic->hint = format_diagnostic_text(c, format, arguments);
  va_end(arguments);
}

static mt_diagnostic describe_diagnostic(const Diagnostic *diagnostic) {
  const File *file = diagnostic->file;
  uint32_t line_start = file->line_starts[diagnostic->line - 1];
  const char *line = file->text + line_start;
  size_t line_size = strcspn(line, "\n");
  size_t start = diagnostic->span.at - line_start;
  size_t size = SMALLER(diagnostic->span.size, line_size - start);
  while (utf8_is_continuation(line[start + size])) size++;
  return (mt_diagnostic){
      .is_error = diagnostic->kind != DIAGNOSTIC_WARNING,
      .is_incomplete = file->ends_early,
      .file = file->name->bytes,
      .line = (int)diagnostic->line,
      .column = (int)mt_utf8_length((Text){line, start}) + 1,
      .message = diagnostic->message,
      .hint = diagnostic->hint,
      .line_text = line,
      .line_size = line_size,
      .span_start = start,
      .span_size = size,
  };
}

void mt_diagnostics_report(Compiler *c) {
  for (uint32_t i = 0; c->options->report && i < c->diagnostics.count; i++) {
    mt_diagnostic diagnostic = describe_diagnostic(&c->diagnostics.items[i]);
    c->options->report(c->options->user, &diagnostic);
    float_mode_reset();
  }
}
