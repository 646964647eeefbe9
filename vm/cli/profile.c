// The timer's period differs between systems, so samples give only each function's share. A clock
// gives the time that is shared out.
#include "cli/profile.h"

#include "cli/common/tool.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
  FUNCTIONS_SHOWN = 20,
  FRAMES_SHOWN = 5,
  ENOUGH_SAMPLES = 100,
  CALLS_KEPT = 64, // Of the calls outside these, a stack keeps only one for each function.
};

typedef struct {
  Entry entry; // Its key is a line's number, or a folded stack.
  uint64_t samples;
} Tally;

typedef struct {
  Entry entry; // Its key is its label in a folded stack.
  char *name, *file;
  int own_line; // For a function with no name of its own, which only lines tell apart; or else 0.
  Table lines;
  const Tally *busiest_line;
  uint64_t self, total;
  uint64_t last_sample;               // that counted towards `total`
  uint64_t last_frame, self_in_frame; // the last step in which it was innermost, and how often
} Hotspot;

typedef struct {
  uint64_t number;
  double seconds;
  const Hotspot *hottest; // or null
} TimedFrame;

struct Profile {
  const Script *script;
  Table hotspots, stacks;
  size_t hotspot_count;
  uint64_t samples, steps;
  double seconds, frame_start;
  bool is_in_frame;
  TimedFrame frame, slowest[FRAMES_SHOWN];

  // The sample that is being taken. Its stack is innermost first.
  Hotspot **stack;
  size_t depth;
  unsigned weight;
};

typedef struct {
  char *bytes;
  size_t size, capacity;
} Text;

static void append(Text *text, const char *part) {
  size_t size = strlen(part);
  if (text->size + size >= text->capacity) {
    text->capacity = 2 * (text->size + size + 1);
    text->bytes = need(realloc(text->bytes, text->capacity));
  }
  memcpy(text->bytes + text->size, part, size + 1);
  text->size += size;
}

// ---- Sampling ----

static int own_line_of(const mt_place *call) {
  bool is_nameless =
      strcmp(call->function, "spawn block") == 0 || strcmp(call->function, "anonymous") == 0;
  return is_nameless ? call->line : 0;
}

// In a folded stack, ';' ends a label and a line break ends the stack.
static void append_escaped(Text *label, const char *text) {
  for (const char *end = text + strlen(text); text < end;) {
    Glyph glyph = glyph_at(text, (size_t)(end - text));
    append(label, *text == ';' ? "\\u{3b}" : glyph.text);
    text += glyph.source_size;
  }
}

static Hotspot *find_hotspot(Profile *profile, const mt_place *call) {
  int own_line = own_line_of(call);
  // Deep recursion meets the same few functions again and again.
  for (size_t i = profile->depth; i-- > 0;) {
    Hotspot *spot = profile->stack[i];
    if (spot->own_line == own_line && strcmp(spot->name, call->function) == 0 &&
        strcmp(spot->file, call->file) == 0) {
      return spot;
    }
  }
  Text label = {};
  char line[16] = "";
  if (own_line) snprintf(line, sizeof line, ":%d", own_line);
  append(&label, "");
  append_escaped(&label, call->function);
  if (call->line > 0) {
    append(&label, " (");
    append_escaped(&label, script_path_of(profile->script, call->file));
    append(&label, line);
    append(&label, ")");
  }
  Hotspot *spot = table_get(&profile->hotspots, label.bytes, sizeof *spot);
  free(label.bytes);
  if (spot->name) return spot;
  spot->name = new_text("%s", call->function);
  spot->file = new_text("%s", call->file);
  spot->own_line = own_line;
  size_t deepest = CALLS_KEPT + ++profile->hotspot_count;
  profile->stack = need(realloc(profile->stack, deepest * sizeof(Hotspot *)));
  return spot;
}

static const Tally *tally(Table *table, const char *key, unsigned samples) {
  Tally *found = table_get(table, key, sizeof *found);
  found->samples += samples;
  return found;
}

static bool count_call(void *user, const mt_place *call) {
  Profile *profile = user;
  Hotspot *spot = find_hotspot(profile, call);
  if (spot->last_sample != profile->samples) {
    spot->last_sample = profile->samples;
    spot->total += profile->weight;
    char line[16];
    snprintf(line, sizeof line, "%d", call->line);
    const Tally *here = tally(&spot->lines, line, profile->weight);
    if (!spot->busiest_line || here->samples > spot->busiest_line->samples)
      spot->busiest_line = here;
  } else if (profile->depth >= CALLS_KEPT || profile->stack[profile->depth - 1] == spot) {
    return true;
  }
  profile->stack[profile->depth++] = spot;
  return true;
}

static void count_innermost(Profile *profile, Hotspot *spot) {
  spot->self += profile->weight;
  if (spot->last_frame != profile->steps) spot->self_in_frame = 0;
  spot->last_frame = profile->steps;
  spot->self_in_frame += profile->weight;
  const Hotspot *hottest = profile->frame.hottest;
  if (!hottest || spot->self_in_frame > hottest->self_in_frame) profile->frame.hottest = spot;
}

void profile_sample(Profile *profile, mt_vm *vm, unsigned requests) {
  if (!profile->is_in_frame) return; // A late request has reached a call between frames.
  // To walk a deep stack takes long, and that is not the script's time.
  system_sample(nullptr);
  double start = system_processor_clock();
  profile->samples += requests;
  profile->weight = requests;
  profile->depth = 0;
  mt_each_call(vm, count_call, profile);
  if (profile->depth == 0) count_call(profile, &(mt_place){"(starting tasks)", "", 0});
  count_innermost(profile, profile->stack[0]);

  Text stack = {};
  for (size_t i = profile->depth; i-- > 0;) {
    append(&stack, profile->stack[i]->entry.key);
    if (i > 0) append(&stack, ";");
  }
  tally(&profile->stacks, stack.bytes, requests);
  free(stack.bytes);
  profile->frame_start += system_processor_clock() - start;
  system_sample(vm);
}

// ---- Frames ----

Profile *profile_start(const Script *script) {
  Profile *profile = need(calloc(1, sizeof *profile));
  profile->script = script;
  system_start_sampling();
  return profile;
}

void profile_frame(Profile *profile, mt_vm *vm) {
  profile->steps++;
  profile->is_in_frame = true;
  profile->frame = (TimedFrame){};
  profile->frame_start = system_processor_clock();
  system_sample(vm);
}

void profile_frame_over(Profile *profile, mt_vm *vm) {
  system_sample(nullptr);
  profile->is_in_frame = false;
  TimedFrame frame = profile->frame;
  frame.seconds = system_processor_clock() - profile->frame_start;
  uint64_t frames = mt_get_stats(vm).frames;
  frame.number = frames > 0 ? frames - 1 : 0;
  profile->seconds += frame.seconds;
  for (int i = 0; i < FRAMES_SHOWN; i++) {
    if (frame.seconds <= profile->slowest[i].seconds) continue;
    TimedFrame displaced = profile->slowest[i];
    profile->slowest[i] = frame;
    frame = displaced;
  }
}

// ---- Reporting ----

static void say_hotspot(const Profile *profile, const Hotspot *spot) {
  say(STYLE_PLAIN, "%s", spot->name);
  if (!*spot->file) return;
  say(STYLE_PLAIN, " (%s:%s)", script_path_of(profile->script, spot->file),
      spot->busiest_line->entry.key);
}

static int compare_heat(const void *left, const void *right) {
  const Hotspot *a = *(const Hotspot *const *)left, *b = *(const Hotspot *const *)right;
  if (a->self != b->self) return a->self > b->self ? -1 : 1;
  if (a->total != b->total) return a->total > b->total ? -1 : 1;
  return strcmp(a->entry.key, b->entry.key);
}

static void say_share(const Profile *profile, uint64_t samples) {
  double share = (double)samples / (double)profile->samples;
  say(STYLE_PLAIN, "%6.1f%% %9.1f  ", 100 * share, 1000 * share * profile->seconds);
}

static void report_functions(const Profile *profile) {
  const Hotspot **sorted = need(malloc(profile->hotspot_count * sizeof(Hotspot *)));
  size_t count = 0;
  for (const Entry *entry = profile->hotspots.first; entry; entry = entry->next) {
    sorted[count++] = (const Hotspot *)entry;
  }
  qsort(sorted, count, sizeof(Hotspot *), compare_heat);
  say(STYLE_BOLD, "%7s %9s  %7s %9s  function\n", "self", "ms", "total", "ms");
  for (size_t i = 0; i < count && i < FUNCTIONS_SHOWN; i++) {
    say_share(profile, sorted[i]->self);
    say_share(profile, sorted[i]->total);
    say_hotspot(profile, sorted[i]);
    say(STYLE_PLAIN, "\n");
  }
  if (count > FUNCTIONS_SHOWN) say(STYLE_PLAIN, "  ... and %zu more\n", count - FUNCTIONS_SHOWN);
  free(sorted);
}

static void report_frames(const Profile *profile) {
  if (profile->steps > 0) say(STYLE_BOLD, "slowest frames\n");
  for (int i = 0; i < FRAMES_SHOWN && profile->slowest[i].seconds > 0; i++) {
    const TimedFrame *frame = &profile->slowest[i];
    say(STYLE_PLAIN, "  frame %-7" PRIu64 " %9.3f ms", frame->number, 1000 * frame->seconds);
    if (frame->hottest) {
      say(STYLE_PLAIN, ", most in ");
      say_hotspot(profile, frame->hottest);
    }
    say(STYLE_PLAIN, "\n");
  }
}

static bool write_folded_stacks(const Profile *profile, const char *path) {
  Text text = {};
  append(&text, "");
  for (const Entry *entry = profile->stacks.first; entry; entry = entry->next) {
    char count[24];
    snprintf(count, sizeof count, " %" PRIu64 "\n", ((const Tally *)entry)->samples);
    append(&text, entry->key);
    append(&text, count);
  }
  bool written = write_file(path, text.bytes, text.size);
  free(text.bytes);
  return written;
}

static void free_profile(Profile *profile) {
  for (Entry *entry = profile->hotspots.first; entry; entry = entry->next) {
    Hotspot *spot = (Hotspot *)entry;
    free(spot->name);
    free(spot->file);
    table_free(&spot->lines);
  }
  table_free(&profile->hotspots);
  table_free(&profile->stacks);
  free(profile->stack);
  free(profile);
}

bool profile_finish(Profile *profile, const char *path) {
  system_stop_sampling();
  say(STYLE_BOLD, "profile: %.1f ms in %" PRIu64 " frame%s, %" PRIu64 " sample%s\n",
      1000 * profile->seconds, profile->steps, profile->steps == 1 ? "" : "s", profile->samples,
      profile->samples == 1 ? "" : "s");
  if (profile->samples > 0) report_functions(profile);
  report_frames(profile);
  if (profile->samples < ENOUGH_SAMPLES) {
    remark("the run was too short to sample%s; give it a second or more of work",
           profile->samples > 0 ? " well" : "");
  }
  bool written = !path || write_folded_stacks(profile, path);
  free_profile(profile);
  return written;
}
