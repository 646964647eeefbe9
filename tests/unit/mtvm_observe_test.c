// --tasks, --trace and --profile.
#include "tests/unit/support.h"

#include <string.h>

// The script prints more than a buffer holds, so the signal is sure to come in its endless loop.
static Outcome interrupt_mid_frame(const char *options) {
  put_file("a.mt", "fn spin() { yield; print(concat(array(9999, \"\\n\"))); loop { } }\n"
                   "spawn spin()\nspawn { sleep 1 }\njoin");
  return shell(text_printf("mkfifo pipe; mtvm --fast --budget 0 %s a.mt > pipe &"
                           "{ head -c 1; kill -INT $!; cat; } < pipe > /dev/null; wait $!",
                           options));
}

// ---- The task tree ----

static char *tree_of(const char *script) {
  put_file("a.mt", script);
  Outcome outcome = shell("mtvm --fast --frames 1 --tasks a.mt");
  return outcome.err;
}

Test(tasks, folds_chains_of_descent) {
  expect_text(
      tree_of("fn ping(n) { if n > 0 { spawn pong(n - 1) }; sleep 1 }\n"
              "fn pong(n) { spawn ping(n); sleep 2 }\n"
              "spawn ping(20000); spawn ping(1); join"),
      "40005 tasks are alive in frame 0\n"
      "  a.mt:3: top level waits for its children\n"
      "    a.mt:1: ping waits for time to pass, due in 60 frames (20003 tasks, nested 40001 deep)\n"
      "      a.mt:2: pong waits for time to pass, due in 120 frames (20001 tasks, nested 39999 "
      "deep)\n");
}

Test(tasks, cuts_a_tree_of_unlike_tasks_short) {
  Outcome outcome =
      shell("yes 'spawn { sleep 1 }' | head -n 1500 > a.mt; mtvm --frames 1 --tasks a.mt");
  cr_expect_eq(count_matches(outcome.err, "\n"), 1002);
  cr_expect(strstr(outcome.err, "  ... and 501 more\n"));
}

Test(tasks, is_drawn_once_for_a_deadlock_and_empty_after_the_end) {
  put_file("a.mt", "wait signal()");
  cr_expect_eq(count_matches(shell("mtvm --tasks a.mt").err, "waits for a signal"), 1);
  expect_text(tree_of(""), "0 tasks are alive in frame 0\n");
}

Test(tasks, shows_who_was_running_at_an_interrupt) {
  Outcome outcome = interrupt_mid_frame("--tasks");
  cr_expect_eq(outcome.status, 130);
  expect_text(outcome.err, "3 tasks are alive in frame 1\n"
                           "  a.mt:4: top level waits for its children\n"
                           "    a.mt:1: spin waits for the rest of its turn\n"
                           "    a.mt:3: spawn block waits for time to pass, due in 59 frames\n");
}

// ---- The trace ----

// Gives each way in which spans were nested, and whatever is still open at the end.
static void expect_nesting(const char *expected) {
  expect_output(
      "jq -r '.traceEvents[1:] | if map(.ts) != (map(.ts) | sort) then error else . end"
      "| reduce .[] as $e ({open: [], seen: {}};"
      "    if $e.ph == \"B\" then .open += [$e.cat] | .seen[.open | join(\">\")] = 1"
      "    elif $e.ph != \"E\" then . elif .open == [] then error else .open |= .[:-1] end)"
      "| (.seen | keys) + .open | join(\" \")' t.json",
      expected);
}

Test(trace, nests_and_has_every_spawn_turn_and_end) {
  put_file("a.mt", "fn tick() { repeat 3 { yield } }\n"
                   "repeat 10 { spawn tick() }\n"
                   "let t = spawn { defer { array(9, 0) }; sleep 9 }\n"
                   "spawn { error(\"no\") }\n"
                   "yield; cancel(t)");
  expect_refusal("mtvm --fast --stress-gc --trace t.json a.mt", 1, "error: no");
  expect_nesting("frame frame>collector frame>turn frame>turn>collector\n");
  expect_refusal("mtvm --fast --trace t.json a.mt", 1, "error: no");
  expect_output(
      "jq -c '[.traceEvents[].name] as $names | [(\"frame\", \"spawn\", \"tick\", \"done\","
      "\"cancelled\", \"failed\") as $name | $names | indices($name) | length]' t.json",
      "[4,12,40,11,1,1]\n");
}

Test(trace, is_whole_after_an_interrupt) {
  cr_expect_eq(interrupt_mid_frame("--trace t.json").status, 130);
  expect_nesting("frame frame>turn\n");
}

Test(trace, holds_any_name) {
  const char *name = "a\"\\\n\t\xc3\xa9\xff.mt";
  put_file(name, "fn \xe5\xbc\xbe() { }\nspawn \xe5\xbc\xbe()");
  expect_output("mtvm --trace t.json a*.mt && iconv -f UTF-8 -t UTF-8 t.json | jq -r "
                "'.traceEvents[] | select(.name == \"spawn\").args | .function, .file[:6]'",
                "\xe5\xbc\xbe\na\"\\\n\t\xc3\xa9\n");
}

Test(trace, reports_a_file_that_it_cannot_or_must_not_write) {
  put_file("a.mt", "repeat 1000 { yield }");
  Outcome outcome = shell("mtvm --fast --trace /dev/full a.mt");
  cr_expect_eq(outcome.status, 1);
  expect_text(outcome.err, "mtvm: error: cannot write /dev/full: No space left on device\n");
  expect_refusal("mtvm --frames 1 --trace /dev/full a.mt", 1, "No space left");
  expect_refusal("mtvm --trace no/t.json a.mt", 1, "No such file");
  expect_refusal("mtvm --repl --trace a.mt < /dev/null", 1, "named like a script");
  expect_refusal("mtvm --profile=a.mt a.mt", 1, "a.mt");
  expect_output("cat a.mt", "repeat 1000 { yield }");
}

// ---- The profiler ----

Test(profile, says_when_it_has_no_samples) {
  put_file("a.mt", "");
  expect_refusal("mtvm --frames 0 --profile=f a.mt", 0, "too short to sample;");
  expect_output("cat f", "");
}

Test(profile, finds_the_work_under_deep_recursion_and_odd_names) {
  put_file("a; b\n.mt", "fn work() { var sum = 0; for i in 0..5e6 { sum += i % 7 } }\n"
                        "fn dive(n) { if n > 0 { dive(n - 1) } else { work() } }\n"
                        "sleep 3 frames; dive(5000)");
  Outcome outcome = shell("mtvm --fast --profile=f a*.mt");
  cr_expect_eq(outcome.status, 0);
  cr_expect(strstr(outcome.err, "slowest frames\n  frame 3 "), "%s", outcome.err);
  cr_expect(strstr(outcome.err, "most in work (a; b\n.mt:1)"), "%s", outcome.err);
  expect_output(
      "sed -En 's/(work.*) [0-9]+$/\\1/p' f",
      "top level (a\\u{3b} b\\u{a}.mt);dive (a\\u{3b} b\\u{a}.mt);work (a\\u{3b} b\\u{a}.mt)\n");
  expect_refusal("mtvm --fast --profile=/dev/full a*.mt", 1, "No space left");
}
