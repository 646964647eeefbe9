// mtvm, as a user runs it.
#include "mtvm.h"
#include "tests/unit/support.h"

#include <string.h>

static Outcome run_script(const char *options, const char *source) {
  put_file("a.mt", source);
  return shell(text_printf("mtvm %s a.mt", options));
}

// Runs a.mt, and sends it a signal once it has written a line to either stream.
static Outcome signal_after_first_line(const char *options, const char *signal) {
  return shell(text_printf("rm -f pipe; mkfifo pipe; mtvm %s a.mt > pipe 2>&1 &"
                           "{ read -r line; echo \"$line\"; kill -%s $!; cat; } < pipe; wait $!",
                           options, signal));
}

// ---- Usage and input ----

Test(mtvm, prints_its_help_and_version) {
  expect_output("mtvm --version", "mtvm " MT_VERSION "\n");
  expect_output("mtvm --help | head -n 1", "Usage: mtvm [OPTION...] FILE [ARG...]\n");
  expect_refusal("mtvm --help > /dev/full", 1, "No space left");
}

Test(mtvm, refuses_bad_usage) {
  expect_refusal("mtvm", 2, "no file");
  expect_refusal("mtvm --slow a.mt", 2, "unknown option '--slow'");
  expect_refusal("mtvm --frames", 2, "--frames needs a value");
  const char *const values[][2] = {
      {"--frames", "-1"}, {"--frames", "1.5"},  {"--frames", ""},
      {"--fps", "0"},     {"--fps", "10001"},   {"--fps", "nan"},
      {"--fps", "60x"},   {"--budget", "lots"}, {"--seed", "18446744073709551616"},
      {"--memory", "-1"}, {"--memory", "1X"},   {"--memory", "99999999999T"},
  };
  for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
    expect_refusal(text_printf("mtvm %s '%s' a.mt", values[i][0], values[i][1]), 2,
                   text_printf("%s takes ", values[i][0]));
  }
}

Test(mtvm, runs_source_bytecode_and_standard_input) {
  put_file("a.mt", "import \"b.mt\"\nprint(b.N)");
  put_file("b.mt", "let N = 1");
  expect_output("mtc a.mt -o code.txt && mtvm a.mt && mtvm code.txt && mtvm - < a.mt &&"
                "mtvm - < code.txt && cat a.mt | mtvm /dev/stdin && mtvm /dev/null",
                "1\n1\n1\n1\n1\n");
}

Test(mtvm, runs_on_the_shared_library) {
  expect_output("echo 'print(1)' | \"$BUILD/tests/mtvm-shared\" -", "1\n");
}

Test(mtvm, refuses_a_bad_file) {
  put_file("a.mt", "print(\"never\")");
  expect_refusal("mtvm missing.mt", 1, "cannot read missing.mt");
  expect_refusal("mtvm .", 1, "Is a directory");
  expect_refusal("yes | mtvm -", 1, "larger than 256 MiB");
  expect_refusal("mtc a.mt && head -c 40 a.mtb > cut.mtb && mtvm cut.mtb", 1, "error: cut.mtb: ");
  expect_refusal("echo 'print(1); print(x)' | mtvm -", 1, "<stdin>:1:17: error: ");
}

Test(mtvm, gives_the_script_all_that_follows_the_file) {
  put_file("a.mt", "print(args())");
  expect_output("mtvm --fast a.mt --help -x '' é", "[\"--help\", \"-x\", \"\", \"é\"]\n");
  expect_output("cp a.mt ./--fast && mtvm -- --fast", "[]\n");
}

// ---- Frames ----

Test(mtvm, stops_after_the_frames_asked_for) {
  const char *counter = "loop { print(frame()); yield }";
  expect_outcome(run_script("--frames 3", counter), 0, "0\n1\n2\n");
  expect_outcome(run_script("--frames 0", counter), 0, "");
  const char *sleeper = "loop { print(frame()); sleep 100 frames }";
  expect_outcome(run_script("--fast --frames 200", sleeper), 0, "0\n100\n");
  expect_outcome(run_script("--fast --frames 201", sleeper), 0, "0\n100\n200\n");
  cr_expect(strstr(run_script("--fast --stats --frames 150", sleeper).err, "frames         150\n"));
  expect_outcome(run_script("--frames 2", "sleep 100000"), 0, "");
}

Test(mtvm, skips_empty_frames_when_fast) {
  expect_outcome(run_script("--fast", "sleep 1e10 frames; print(frame())"), 0, "10000000000\n");
}

Test(mtvm, gives_the_same_results_fast_and_in_real_time) {
  const char *source = "spawn { repeat 3 { sleep 0.0125; print(frame(), time(), dt()) } }\n"
                       "sleep 20 frames; print(frame())";
  const char *expected = "13 0.013 0.001\n20\n25 0.025 0.001\n38 0.038 0.001\n";
  expect_outcome(run_script("--fps 1000", source), 0, expected);
  expect_outcome(run_script("--fps 1000 --fast", source), 0, expected);
}

// A busy machine can only make it later.
Test(mtvm, runs_no_frame_before_its_time) {
  put_file("a.mt", "repeat 12 { yield }; sleep 0.2");
  expect_output("mtvm --stats a.mt 2>&1 | awk '/wall time/ { print ($3 >= 0.4) }'", "1\n");
}

Test(mtvm, sleeps_through_idle_frames_at_one_go) {
  Outcome outcome = run_script("--fps 10000", "sleep 5000 frames; print(frame())");
  expect_outcome(outcome, 0, "5000\n");
  cr_expect_lt(outcome.sleeps, 200);
}

// Game time stays behind the wall clock by the stall. A busy machine can only widen the gap.
Test(mtvm, does_not_rush_after_a_stall) {
  put_file("a.mt", "print(1); loop { yield }");
  expect_output("mkfifo pipe; mtvm --stats a.mt > pipe 2>&1 & exec < pipe; read -r line;"
                "kill -STOP $!; sleep 0.8; kill -CONT $!; sleep 0.2; kill -INT $!;"
                "awk '/frames/ { game = $2 / 60 } /wall time/ { print ($3 - game > 0.4) }'",
                "1\n");
}

Test(mtvm, seeds_the_generator) {
  const char *seeded = run_script("", "seed(7); print(random())").out;
  expect_outcome(run_script("--seed 7", "print(random())"), 0, seeded);
  cr_expect_str_neq(run_script("", "print(random())").out, seeded);
}

Test(mtvm, prints_statistics) {
  Outcome outcome = run_script("--fast --stats", "repeat 5 { spawn { sleep 1 } }");
  expect_outcome(outcome, 0, "");
  cr_expect(strstr(outcome.err, "frames         61\n"), "%s", outcome.err);
  cr_expect(strstr(outcome.err, "peak tasks     6\n"), "%s", outcome.err);
}

// ---- Limits ----

Test(mtvm, limits_the_work_in_a_frame) {
  put_file("a.mt", "var n = 0\nrepeat 100000 { n += 1 }\nprint(n)");
  expect_refusal("mtvm --budget 1000 a.mt", 1, "a.mt:2: error: the frame's budget");
  expect_refusal("mtvm --budget 1000 a.mt", 1, "--budget N");
  expect_output("mtvm --budget 0 a.mt && mtvm a.mt", "100000\n100000\n");
}

Test(mtvm, limits_memory) {
  put_file("a.mt", "print(len(array(1000000, 0)))");
  expect_refusal("mtvm --memory 4M a.mt", 1, "a.mt:1: error: out of memory");
  expect_refusal("mtvm --memory 4096k a.mt", 1, "--memory SIZE");
  expect_refusal("mtvm --memory 100 a.mt", 1, "--memory SIZE");
  expect_output("for size in 0 16M 16MiB 16mb 0.5G 16000000; do mtvm --memory $size a.mt; done",
                "1000000\n1000000\n1000000\n1000000\n1000000\n1000000\n");
}

// ---- Reports ----

Test(mtvm, reports_calls_and_spawn_sites_in_order_with_the_output) {
  put_file("game/a.mt", "fn inner() { error(\"boom\") }\nfn outer() { inner() }\n"
                        "fn parent() { join spawn outer() }\n"
                        "print(\"before\"); join spawn parent(); print(\"after\")");
  expect_outcome(shell("mtvm game/a.mt 2>&1"), 1,
                 "before\ngame/a.mt:1: error: boom\n  in inner (game/a.mt:1)\n"
                 "  in outer (game/a.mt:2)\n  spawned by parent (game/a.mt:3)\n"
                 "  spawned by top level (game/a.mt:4)\nafter\n");
}

Test(mtvm, names_the_types_at_fault) {
  const char *said = run_script("", "fn add(a, b) { return a + b }\nadd([], nil)").err;
  cr_expect(strstr(said, "a.mt:1: ") && strstr(said, "array") && strstr(said, "nil"), "%s", said);
}

Test(mtvm, prints_a_repeated_failure_once_with_a_count) {
  Outcome outcome = run_script("--fast", "fn same(i) { sleep i frames; error(\"lost\") }\n"
                                         "fn differing(i) { error(\"bullet ${i}\") }\n"
                                         "for i in 0..10000 { spawn same(i); spawn differing(i) }");
  expect_outcome(outcome, 1, "");
  expect_text(outcome.err,
              "a.mt:1: error: lost\n  in same (a.mt:1)\n  spawned by top level (a.mt:3)\n"
              "a.mt:2: error: bullet 0\n  in differing (a.mt:2)\n  spawned by top level (a.mt:3)\n"
              "a.mt:1: note: 10000 failures here in all; the first is shown above\n"
              "a.mt:2: note: 10000 failures here in all; the first is shown above\n"
              "  another said: bullet 9999\n");
}

Test(mtvm, fails_if_a_task_did_before_the_last_frame) {
  expect_outcome(run_script("--fast --frames 5", "spawn error(\"x\"); loop { yield }"), 1, "");
}

Test(mtvm, folds_a_stack_that_repeats) {
  expect_text(run_script("", "fn f(n) { if n > 0 { f(n - 1) } else {\nerror(\"x\") } }\nf(9)").err,
              "a.mt:2: error: x\n  in f (a.mt:2)\n  in f (a.mt:1)\n  ... that line 8 more times\n"
              "  in top level (a.mt:3)\n");
  const char *said = run_script("", "fn ping() { pong() }\nfn pong() { ping() }\nping()").err;
  cr_expect(strstr(said, "  ... those 2 lines ") && strstr(said, " more calls\n"), "%s", said);
  cr_expect_lt(count_matches(said, "\n"), 10, "%s", said);
}

Test(mtvm, shows_any_message_safely_and_briefly) {
  const char *said = run_script("", "error(\"\\u{1b}[2J\\r\\u{202e}é\")").err;
  expect_text(said, "a.mt:1: error: \\u{1b}[2J\\u{d}\\u{202e}é\n  in top level (a.mt:1)\n");
  said = run_script("", "error(concat(array(100000, \"弾\")))").err;
  cr_expect(strlen(said) < 5000 && strstr(said, "\n  in top level") && !strchr(said, '\\'));
}

Test(mtvm, explains_a_deadlock) {
  Outcome outcome = run_script("--fast", "fn listen(x) { wait x }\n"
                                         "repeat 1000 { spawn listen(signal()) }\n"
                                         "spawn listen(queue())\n"
                                         "let frozen = spawn listen(signal())\n"
                                         "sleep 1; pause(frozen); join");
  expect_outcome(outcome, 1, "");
  expect_text(outcome.err, "mtvm: error: deadlock in frame 60: no task can ever wake\n"
                           "  a.mt:5: top level waits for its children\n"
                           "    a.mt:1: listen waits for a signal (1000 tasks)\n"
                           "    a.mt:1: listen waits for a queue\n"
                           "    a.mt:1: listen is paused, and waits for a signal\n");
}

// ---- Being stopped ----

Test(mtvm, flushes_before_it_sleeps_and_wakes_for_an_interrupt) {
  put_file("a.mt", "print(\"asleep\"); sleep 100000");
  expect_outcome(signal_after_first_line("", "INT"), 130, "asleep\n");
  expect_outcome(signal_after_first_line("", "TERM"), 143, "asleep\n");
}

Test(mtvm, stops_within_a_frame_and_still_reports) {
  put_file("a.mt", "spawn error(\"x\"); spawn { loop { } }");
  Outcome outcome = signal_after_first_line("--budget 0 --stats", "INT");
  cr_expect_eq(outcome.status, 130);
  cr_expect(strstr(outcome.out, "tasks failed   1\n"), "%s", outcome.out);
}

Test(mtvm, ends_quietly_when_its_reader_leaves) {
  const char *const sources[] = {"loop { print(1) }", "loop { print(1); yield }"};
  for (size_t i = 0; i < sizeof sources / sizeof *sources; i++) {
    put_file("a.mt", sources[i]);
    expect_output("{ mtvm --budget 0 a.mt; echo $? > status; } | head -n 1; cat status", "1\n0\n");
  }
}

Test(mtvm, reports_a_full_disk) {
  expect_refusal("echo 'print(1)' | mtvm - > /dev/full", 1, "No space left");
  expect_refusal("echo 'loop { print(1) }' | mtvm --budget 0 - > /dev/full", 1, "No space left");
}
