// All events are on one track, where a "B" and its "E" enclose what happened between them.
#include "cli/trace.h"

#include "cli/common/tool.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct TraceFile {
  FILE *file;
  const char *path;
  const Script *script;
  double start;
  bool has_failed;
};

static void fail_trace(TraceFile *trace) {
  if (!trace->has_failed) complain("cannot write %s: %s", trace->path, strerror(errno));
  trace->has_failed = true;
}

// A file's name need not be UTF-8, and JSON must be.
static void put_string(FILE *file, const char *text) {
  fputc('"', file);
  for (const char *end = text + strlen(text); text < end;) {
    Character character = system_first_character(text, (size_t)(end - text));
    if (character.code < 0 || character.code > 0x10ffff) {
      fputs("\\ufffd", file);
    } else if (character.code < ' ' || character.code == '"' || character.code == '\\') {
      fprintf(file, "\\u%04x", (unsigned)character.code);
    } else {
      for (size_t i = 0; i < character.size; i++) fputc(text[i], file);
    }
    text += character.size;
  }
  fputc('"', file);
}

// Leaves the event's `args` open. The format counts in microseconds.
static void start_event(TraceFile *trace, char phase, const char *category, const char *name) {
  uint64_t nanoseconds = (uint64_t)((system_clock() - trace->start) * 1e9);
  fprintf(trace->file, ",\n{\"ph\":\"%c\",\"pid\":1,\"tid\":1,\"ts\":%" PRIu64 ".%03u", phase,
          nanoseconds / 1000, (unsigned)(nanoseconds % 1000));
  if (name) {
    fprintf(trace->file, ",\"cat\":\"%s\",\"name\":", category);
    put_string(trace->file, name);
  }
  fputs(phase == 'i' ? ",\"s\":\"t\",\"args\":{" : ",\"args\":{", trace->file);
}

static void end_event(TraceFile *trace) {
  fputs("}}", trace->file);
  if (ferror(trace->file)) fail_trace(trace);
}

static void put_task(TraceFile *trace, const mt_event *event) {
  fprintf(trace->file, "\"task\":%" PRIu64, event->task);
  if (event->place.line == 0) return;
  fputs(",\"file\":", trace->file);
  put_string(trace->file, script_path_of(trace->script, event->place.file));
  fprintf(trace->file, ",\"line\":%d", event->place.line);
}

static void put_end(TraceFile *trace, const mt_event *event, const char *how) {
  start_event(trace, 'i', "end", how);
  put_task(trace, event);
}

static void on_event(void *user, const mt_event *event) {
  TraceFile *trace = user;
  if (trace->has_failed) return;
  switch (event->kind) {
  case MT_EVENT_SPAWN:
    start_event(trace, 'i', "spawn", "spawn");
    put_task(trace, event);
    fprintf(trace->file, ",\"parent\":%" PRIu64 ",\"function\":", event->parent);
    put_string(trace->file, event->place.function);
    break;
  case MT_EVENT_TURN:
    start_event(trace, 'B', "turn", event->place.function);
    put_task(trace, event);
    break;
  case MT_EVENT_DONE: put_end(trace, event, "done"); break;
  case MT_EVENT_CANCELLED: put_end(trace, event, "cancelled"); break;
  case MT_EVENT_FAILED: put_end(trace, event, "failed"); break;
  case MT_EVENT_COLLECT: start_event(trace, 'B', "collector", "collect"); break;
  case MT_EVENT_TURN_OVER:
  case MT_EVENT_COLLECT_OVER: start_event(trace, 'E', nullptr, nullptr); break;
  }
  end_event(trace);
}

TraceFile *trace_open(const char *path, const Script *script) {
  // `mtvm --trace game.mt` is an easy slip, and would cost the script.
  const char *ending = strrchr(path, '.');
  if (ending && strcmp(ending, ".mt") == 0) {
    complain("--trace takes the file to write, and %s is named like a script", path);
    return nullptr;
  }
  FILE *file = fopen(path, "wb");
  if (!file) {
    complain("cannot write %s: %s", path, strerror(errno));
    return nullptr;
  }
  TraceFile *trace = need(malloc(sizeof *trace));
  *trace = (TraceFile){.file = file, .path = path, .script = script, .start = system_clock()};
  fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
        "{\"ph\":\"M\",\"pid\":1,\"tid\":1,\"name\":\"thread_name\",\"args\":{\"name\":\"MT\"}}",
        file);
  return trace;
}

void trace_frame(TraceFile *trace, mt_vm *vm) {
  // A restart brings a new VM, so the tracer is given for each frame.
  mt_trace(vm, trace->has_failed ? nullptr : on_event, trace);
  if (trace->has_failed) return;
  start_event(trace, 'B', "frame", "frame");
  end_event(trace);
}

void trace_frame_over(TraceFile *trace, mt_vm *vm) {
  if (trace->has_failed) return;
  start_event(trace, 'E', nullptr, nullptr);
  fprintf(trace->file, "\"frame\":%" PRId64 ",\"tasks\":%zu", (int64_t)mt_get_stats(vm).frames - 1,
          mt_task_count(vm));
  end_event(trace);
}

bool trace_close(TraceFile *trace) {
  if (fputs("\n]}\n", trace->file) < 0) fail_trace(trace);
  if (fclose(trace->file) != 0) fail_trace(trace);
  bool is_whole = !trace->has_failed;
  free(trace);
  return is_whole;
}
