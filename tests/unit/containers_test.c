// Holds arrays, maps, long strings and timers against naive models. Each test writes a seeded
// script beside what it must print, and runs it with the collector at its usual pace and under
// stress.
#include "seeded.h"

#include <criterion/criterion.h>
#include <inttypes.h>
#include <mtvm.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SEEDS = 8, OPERATIONS = 1500, MOST_ITEMS = 4096 };

typedef struct {
  uint64_t seed;
  FILE *script, *expected;
} Trial;

static int below(Trial *t, int limit) { return (int)(seeded_bits(&t->seed) % (uint64_t)limit); }

static void keep_print(void *out, const char *text, size_t size) { fwrite(text, 1, size, out); }

static void keep_error(void *out, const mt_error *error) {
  fprintf(out, "line %d: %s\n", error->calls[0].line, error->message);
}

static char *output_of(const char *script, bool stressed) {
  char *text;
  size_t size;
  mt_config config = mt_default_config();
  config.print = keep_print;
  config.error = keep_error;
  config.user = open_memstream(&text, &size);
  config.stress_collector = stressed;
  mt_bytes code;
  cr_assert_eq(mt_compile(&(mt_source){"trial.mt", script, strlen(script)}, nullptr, &code), MT_OK);
  mt_vm *vm = mt_new(&config);
  cr_assert_eq(mt_load(vm, code.data, code.size), MT_OK);
  mt_bytes_free(&code);
  // Some skips are cut short, so that they end in every part of the timer wheel.
  for (uint64_t seed = 1, idle; (idle = mt_idle_frames(vm)) != MT_FOREVER;) {
    if (seeded_bits(&seed) % 4 == 0) idle = seeded_bits(&seed) % (idle + 1);
    if (mt_skip(vm, idle) != MT_OK || mt_step(vm) != MT_OK) cr_assert_fail("%s", mt_last_error(vm));
  }
  mt_free(vm);
  fclose(config.user);
  return text;
}

static void check_trials(void (*write_trial)(Trial *t)) {
  for (int seed = 0; seed < SEEDS; seed++) {
    char *script, *expected;
    size_t script_size, expected_size;
    Trial t = {(uint64_t)seed, open_memstream(&script, &script_size),
               open_memstream(&expected, &expected_size)};
    write_trial(&t);
    fclose(t.script);
    fclose(t.expected);
    cr_assert_gt(expected_size, 0);
    for (int stressed = 0; stressed < 2; stressed++) {
      char *actual = output_of(script, stressed);
      size_t at = 0;
      while (actual[at] && actual[at] == expected[at]) at++;
      cr_assert_eq(actual[at], expected[at],
                   "seed %d, stressed %d, at %zu: \"%.80s\", not \"%.80s\"", seed, stressed, at,
                   actual + at, expected + at);
      free(actual);
    }
    free(script);
    free(expected);
  }
}

// ---- Arrays and maps. Each item is a new string, which only its container keeps alive.

typedef struct {
  int items[MOST_ITEMS];
  int length;
} Row;

static void row_insert(Row *row, int at, int item) {
  for (int i = row->length++; i > at; i--) row->items[i] = row->items[i - 1];
  row->items[at] = item;
}

static int row_remove(Row *row, int at) {
  int item = row->items[at];
  row->length--;
  for (int i = at; i < row->length; i++) row->items[i] = row->items[i + 1];
  return item;
}

static int row_find(const Row *row, int item) {
  int at = 0;
  while (at < row->length && row->items[at] != item) at++;
  return at;
}

static void expect_row(Trial *t, const char *expression, const Row *row) {
  fprintf(t->script, "print(concat(%s, ' '))\n", expression);
  for (int i = 0; i < row->length; i++) fprintf(t->expected, i ? " %d" : "%d", row->items[i]);
  fputc('\n', t->expected);
}

static int by_number(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

static void write_array_trial(Trial *t) {
  Row row = {};
  fputs("var a = []\n", t->script);
  for (int step = 0; step < OPERATIONS; step++) {
    int item = 1000 + below(t, 9000); // Four digits sort the same as text.
    int roll = below(t, 1000);
    bool inserts = row.length == 0 || roll < (step < OPERATIONS * 2 / 3 ? 650 : 200);
    int places = row.length + inserts;
    int at = below(t, 2) ? below(t, places) : below(t, 2) * (places - 1);
    if (inserts) {
      if (at == row.length) fprintf(t->script, "push(a, str(%d))\n", item);
      if (at < row.length) fprintf(t->script, "insert(a, %d, str(%d))\n", at, item);
      row_insert(&row, at, item);
    } else if (roll < 900) {
      fprintf(t->script, at == row.length - 1 ? "print(pop(a))\n" : "print(remove(a, %d))\n", at);
      fprintf(t->expected, "%d\n", row_remove(&row, at));
    } else if (roll < 950) {
      fprintf(t->script, "a[%d] = str(%d)\n", at, row.items[at] = item);
    } else if (roll < 970) {
      fputs("reverse(a)\n", t->script);
      for (int i = 0; i < row.length; i++) row_insert(&row, 0, row_remove(&row, i));
    } else if (roll < 980) {
      fputs("sort(a)\n", t->script);
      qsort(row.items, (size_t)row.length, sizeof(int), by_number);
    } else if (roll < 999) {
      fputs(roll < 990 ? "a = copy(a)\n" : "a = slice(a, 1)\n", t->script);
      if (roll >= 990) row_remove(&row, 0);
    } else {
      fputs("clear(a)\n", t->script);
      row.length = 0;
    }
    if (step % 50 == 0) expect_row(t, "a", &row);
  }
}

Test(containers, arrays) { check_trials(write_array_trial); }

// A task walks the map over and over, one entry for each `yield` of the top level.
static void write_map_trial(Trial *t) {
  Row keys = {}, items = {};
  int walked = 0;
  fputs(
      "let m = [:]\n"
      "fn key(k) { return k % 2 == 0 ? k : str(k) }\n"
      "let walker = spawn { loop { for k, x in m { print(k, x); yield }; print('end'); yield } }\n",
      t->script);
  for (int step = 0; step < OPERATIONS; step++) {
    int roll = below(t, 1000);
    bool stores = roll < (step < OPERATIONS / 2 ? 650 : 100);
    bool picks_present = !stores && keys.length > 0 && below(t, 8);
    int key = picks_present ? keys.items[below(t, keys.length)] : below(t, 700);
    int at = row_find(&keys, key);
    if (stores) {
      fprintf(t->script, "m[key(%d)] = str(%d)\n", key, step);
      if (at == keys.length) row_insert(&keys, items.length++, key);
      items.items[at] = step;
    } else if (roll < 850) {
      fprintf(t->script, roll < 750 ? "print(remove(m, key(%d)))\n" : "print(m[key(%d)])\n", key);
      fprintf(t->expected, at < keys.length ? "%d\n" : "nil\n", items.items[at]);
      if (roll >= 750 || at == keys.length) continue;
      row_remove(&keys, at);
      row_remove(&items, at);
      walked -= at < walked;
    } else if (roll < 980) {
      fputs("yield\n", t->script);
      fprintf(t->expected, walked < keys.length ? "%d %d\n" : "end\n", keys.items[walked],
              items.items[walked]);
      walked = walked < keys.length ? walked + 1 : 0;
    } else if (roll < 999) {
      expect_row(t, "keys(m)", &keys);
      expect_row(t, "values(copy(m))", &items);
    } else {
      fputs("clear(m)\n", t->script);
      keys.length = items.length = walked = 0;
    }
  }
  fputs("cancel(walker)\n", t->script);
}

Test(containers, maps) { check_trials(write_map_trial); }

// ---- Strings, as rows of letters

static const char *const letters[] = {"a", "b", "é", "日", "😀"};

static void write_letters(FILE *out, const Row *row, int from, int to) {
  for (int i = from; i < to; i++) fputs(letters[row->items[i]], out);
}

static void write_string_trial(Trial *t) {
  enum { STRINGS = 3 };
  Row rows[STRINGS] = {};
  fputs("let s = ['', '', '']\n", t->script);
  for (int step = 0; step < OPERATIONS; step++) {
    int source = below(t, STRINGS), other = below(t, STRINGS), roll = below(t, 20);
    int target = below(t, 3) ? source : below(t, STRINGS);
    Row row = rows[source];
    int from = below(t, row.length + 1), to = from + below(t, row.length - from + 1);
    if (row.length + rows[other].length > MOST_ITEMS / 4 || roll == 0) {
      fprintf(t->script, "s[%d] = slice(s[%d], %d, %d)\n", target, source, from, to);
      memmove(row.items, row.items + from, (size_t)(row.length = to - from) * sizeof(int));
    } else if (roll == 1) {
      fprintf(t->script, "s[%d] = s[%d] + s[%d]\n", target, source, other);
      for (int i = 0; i < rows[other].length; i++) row.items[row.length++] = rows[other].items[i];
    } else if (roll < 14) {
      fprintf(t->script, roll % 2 ? "s[%d] = s[%d] + '" : "s[%d] = '${s[%d]}", target, source);
      int before = row.length, kinds = 1 + below(t, 5);
      for (int n = below(t, 20); n > 0; n--) row.items[row.length++] = below(t, kinds);
      write_letters(t->script, &row, before, row.length);
      fputs("'\n", t->script);
    } else {
      fprintf(t->script, "print(len(s[%d]), slice(s[%d], %d, %d))\n", source, source, from, to);
      fprintf(t->expected, "%d ", row.length);
      write_letters(t->expected, &row, from, to);
      fputc('\n', t->expected);
      if (from == row.length) continue;
      fprintf(t->script, "print(s[%d][%d])\n", source, from);
      fprintf(t->expected, "%s\n", letters[row.items[from]]);
      continue;
    }
    rows[target] = row;
  }
}

Test(containers, long_strings) { check_trials(write_string_trial); }

// ---- Timers

typedef struct {
  int64_t frame;
  int task;
} Waking;

static int by_frame_then_age(const void *a, const void *b) {
  const Waking *x = a, *y = b;
  return x->frame != y->frame ? (x->frame > y->frame) - (x->frame < y->frame) : x->task - y->task;
}

// Up to years long, and often within a frame or two of a power of two, where the wheel's levels
// meet.
static int64_t sleep_length(Trial *t) {
  int64_t power = INT64_C(4) << below(t, 30);
  return below(t, 2) ? power - 2 + below(t, 5) : 1 + (int64_t)(seeded_bits(&t->seed) % power);
}

static void write_timer_trial(Trial *t) {
  enum { SLEEPERS = 100, SLEEPS = 4 };
  Waking wakings[SLEEPERS * SLEEPS];
  size_t count = 0;
  for (int task = 0; task < SLEEPERS; task++) {
    // An older task cancels some sleepers, or freezes them for a while.
    enum { CANCELS, FREEZES } meddling = below(t, 4);
    int64_t meddles_at = sleep_length(t), frozen_for = sleep_length(t), frame = 0;
    fprintf(t->script, "var t%d\n", task);
    if (meddling <= FREEZES) fprintf(t->script, "spawn { sleep %" PRId64 " frames; ", meddles_at);
    if (meddling == CANCELS) fprintf(t->script, "cancel(t%d) }\n", task);
    if (meddling == FREEZES) {
      fprintf(t->script, "pause(t%d); sleep %" PRId64 " frames; resume(t%d) }\n", task, frozen_for,
              task);
    }
    fprintf(t->script, "t%d = spawn {\n", task);
    for (int i = 0; i < SLEEPS; i++) {
      int64_t length = sleep_length(t);
      fprintf(t->script, "sleep %" PRId64 " %s; print(%d, frame())\n", length,
              below(t, 2) ? "frames" : "/ 60", task);
      frame += length;
      bool is_late = meddling <= FREEZES && frame >= meddles_at;
      if (is_late && meddling == CANCELS) continue;
      wakings[count++] = (Waking){frame + (is_late ? frozen_for : 0), task};
    }
    fputs("}\n", t->script);
  }
  qsort(wakings, count, sizeof *wakings, by_frame_then_age);
  for (size_t i = 0; i < count; i++)
    fprintf(t->expected, "%d %" PRId64 "\n", wakings[i].task, wakings[i].frame);
}

Test(containers, timers) { check_trials(write_timer_trial); }
