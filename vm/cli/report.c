#include "cli/report.h"

#include "cli/common/tool.h"
#include "cli/tasks.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_CYCLE = 8, MESSAGE_KEPT = 200 };

char *new_position(const Script *script, const mt_place *place) {
  if (place->line == 0) return new_text("<%s>", place->function);
  return new_text("%s:%d", script_path_of(script, place->file), place->line);
}

// ---- Stacks ----

static bool is_same_place(const mt_place *a, const mt_place *b) {
  return a->line == b->line && strcmp(a->function, b->function) == 0 &&
         strcmp(a->file, b->file) == 0;
}

// The first `length` places of a stack, and how many more times they follow themselves.
typedef struct {
  int length, repeats;
} Cycle;

static Cycle find_cycle(const mt_place *places, int count) {
  Cycle best = {1, 0};
  for (int length = 1; length <= LONGEST_CYCLE; length++) {
    int end = length;
    while (end < count && is_same_place(&places[end], &places[end - length])) end++;
    int repeats = end / length - 1;
    if (repeats > 1 && repeats * length > best.repeats * best.length) {
      best = (Cycle){length, repeats};
    }
  }
  return best;
}

static void say_place(const Script *script, const char *verb, const mt_place *place) {
  say(STYLE_PLAIN, "  %s %s", verb, place->function);
  if (place->line > 0) {
    say(STYLE_PLAIN, " (%s:%d)", script_path_of(script, place->file), place->line);
  }
  say(STYLE_PLAIN, "\n");
}

static void say_stack(const Script *script, const char *verb, const mt_place *places, int count) {
  for (int at = 0; at < count;) {
    Cycle cycle = find_cycle(places + at, count - at);
    for (int i = 0; i < cycle.length; i++) say_place(script, verb, &places[at + i]);
    if (cycle.length > 1) {
      say(STYLE_PLAIN, "  ... those %d lines %d more times\n", cycle.length, cycle.repeats);
    } else if (cycle.repeats > 0) {
      say(STYLE_PLAIN, "  ... that line %d more times\n", cycle.repeats);
    }
    at += cycle.length * (cycle.repeats + 1);
  }
}

// ---- Failures ----

typedef struct {
  Entry entry; // Its key is the position.
  uint64_t count;
  char first[MESSAGE_KEPT + 1]; // the start of the first message
  char other[MESSAGE_KEPT + 1]; // and of the last one that differed from it, if any did
} FailingPlace;

static void keep_message(char kept[MESSAGE_KEPT + 1], const char *message) {
  size_t size = 0;
  while (size < MESSAGE_KEPT && message[size]) size++;
  while (size > 0 && (message[size] & 0xc0) == 0x80) size--;
  memcpy(kept, message, size);
  kept[size] = '\0';
}

static bool starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

// Says which option raises the limit, if the library's message is about one.
static void report_remedy(const char *message) {
  const char *remedy = nullptr;
  if (starts_with(message, "the frame's budget")) {
    remedy = "raise the limit with --budget N (0 for none)";
  } else if (starts_with(message, "out of memory")) {
    remedy = "raise the limit with --memory SIZE, such as --memory 4G (0 for none)";
  }
  if (!remedy) return;
  say(STYLE_NOTE, "  hint: ");
  say(STYLE_PLAIN, "%s\n", remedy);
}

bool report_refusal(const Script *script, const char *problem) {
  complain("%s: %s", script->main->path, problem);
  report_remedy(problem);
  return false;
}

static void say_failure(const Script *script, const char *position, const mt_error *error) {
  say(STYLE_BOLD, "%s: ", position);
  say(STYLE_ERROR, "error: ");
  say(STYLE_PLAIN, "%s\n", error->message);
  say_stack(script, "in", error->calls, error->call_count);
  if (error->calls_omitted > 0) {
    say(STYLE_PLAIN, "  ... and %d more calls\n", error->calls_omitted);
  }
  say_stack(script, "spawned by", error->spawns, error->spawn_count);
  if (error->spawns_omitted) say(STYLE_PLAIN, "  ... and more ancestors\n");
  report_remedy(error->message);
}

void report_failure(Failures *failures, const mt_error *error) {
  char *position = new_position(failures->script, &error->calls[0]);
  FailingPlace *place = table_get(&failures->places, position, sizeof *place);
  failures->any = true;
  char message[MESSAGE_KEPT + 1];
  keep_message(message, error->message);
  if (place->count++ == 0) {
    keep_message(place->first, message);
    say_failure(failures->script, position, error);
  } else if (strcmp(message, place->first) != 0) {
    keep_message(place->other, message);
  }
  free(position);
}

void report_repeats(Failures *failures) {
  for (const Entry *entry = failures->places.first; entry; entry = entry->next) {
    const FailingPlace *place = (const FailingPlace *)entry;
    if (place->count == 1) continue;
    say(STYLE_BOLD, "%s: ", entry->key);
    say(STYLE_NOTE, "note: ");
    say(STYLE_PLAIN, "%" PRIu64 " failures here in all; the first is shown above\n", place->count);
    if (*place->other) say(STYLE_PLAIN, "  another said: %s\n", place->other);
    report_remedy(place->other);
  }
  table_free(&failures->places);
}

// ---- Deadlock ----

void report_deadlock(const Script *script, mt_vm *vm) {
  complain("deadlock in frame %" PRIu64 ": no task can ever wake", mt_get_stats(vm).frames - 1);
  report_task_tree(script, vm);
}

// ---- Statistics ----

void report_stats(const mt_vm *vm, double seconds) {
  mt_stats stats = mt_get_stats(vm);
  say(STYLE_PLAIN, "frames         %" PRIu64 "\n", stats.frames);
  say(STYLE_PLAIN, "work           %" PRIu64 "\n", stats.work);
  say(STYLE_PLAIN, "tasks spawned  %" PRIu64 "\n", stats.tasks_spawned);
  say(STYLE_PLAIN, "tasks failed   %" PRIu64 "\n", stats.tasks_failed);
  say(STYLE_PLAIN, "peak tasks     %zu\n", stats.peak_tasks);
  say(STYLE_PLAIN, "peak memory    %zu bytes\n", stats.peak_memory);
  say(STYLE_PLAIN, "collections    %" PRIu64 "\n", stats.collections);
  say(STYLE_PLAIN, "wall time      %.3f s\n", seconds);
}
