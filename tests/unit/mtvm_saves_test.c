// mtvm's --save, --patch and --watch, as a user runs them.
#include "tests/unit/support.h"

#include <string.h>

static const char counter[] = "let STEP = 1\nvar total = 0\n"
                              "loop { total += STEP; print(frame(), total); yield }";

// ---- Saving ----

Test(mtvm_saves, goes_on_as_if_it_had_never_stopped) {
  put_file("a.mt", "loop { print(frame(), time(), random(), args()); sleep 0.05 }");
  const char *whole = shell("mtvm --fast --fps 144 --seed 3 --frames 40 --save all a.mt x").out;
  cr_expect_eq(count_matches(whole, "[\"x\"]\n"), 6);
  expect_output("mtvm --fast --fps 144 --seed 3 --frames 11 --save s a.mt x && rm a.mt &&"
                "mtvm --frames 9 --save s s && mtvm --fast --frames 20 --save s - < s && cmp s all",
                whole);
}

Test(mtvm_saves, saves_before_the_first_frame_and_at_the_end) {
  put_file("a.mt", "print(1); yield; print(2)");
  expect_output("mtvm --frames 0 --save s a.mt && mtvm --frames 100 --save end s", "1\n2\n");
  expect_output("mtvm --save again end && cmp end again", "");
}

Test(mtvm_saves, saves_after_a_failure_and_reports_lines_from_a_snapshot) {
  put_file("a.mt", "spawn error(\"first\")\nyield\nerror(\"second\")");
  expect_refusal("mtvm --frames 1 --save s a.mt", 1, "a.mt:1: error: first");
  expect_refusal("rm a.mt; mtvm s", 1, "a.mt:3: error: second\n  in top level (a.mt:3)");
}

Test(mtvm_saves, refuses_a_bad_place_before_it_runs) {
  put_file("a.mt", "import \"b.mt\"\nprint(1)");
  put_file("b.mt", "let N = 1");
  expect_refusal("mtvm --save ./a.mt a.mt", 1, "would overwrite the input a.mt");
  expect_refusal("ln -s b.mt link; mtvm --save link a.mt", 1, "would overwrite the input b.mt");
  expect_refusal("mtc a.mt; mtvm --save a.mtb a.mtb", 1, "would overwrite the input");
  expect_refusal("mtvm --frames 0 --save s a.mt; mtvm --patch a.mt --save a.mt s", 1, "overwrite");
  expect_refusal("mtvm --save none/s a.mt", 1, "cannot write none/s: No such file");
  expect_refusal("mtvm --save . a.mt", 1, "it is a folder");
  expect_refusal("mtvm --save - a.mt", 1, "standard output");
  expect_refusal("mtvm --save '' a.mt", 2, "--save takes");
  expect_output("mtvm a.mt", "1\n");
}

Test(mtvm_saves, keeps_the_old_file_if_the_new_cannot_be_written) {
  put_file("game/a.mt", "let big = array(10000, 0.5); loop { yield }");
  put_file("game/s", "old\n");
  expect_refusal("cd game; ulimit -f 8; mtvm --frames 1 --save s a.mt", 1, "cannot write s");
  expect_output("cat game/s; ls -A game", "old\na.mt\ns\n");
}

Test(mtvm_saves, refuses_what_cannot_apply) {
  put_file("a.mt", counter);
  expect_output("mtvm --frames 0 --save s a.mt", "");
  expect_refusal("mtvm --fps 30 s", 1, "--fps cannot apply to s");
  expect_refusal("mtvm --seed 1 s", 1, "--seed cannot apply to s");
  expect_refusal("mtvm s hard", 1, "arguments cannot apply to s");
  expect_refusal("mtvm --watch s", 1, "--patch FILE");
  expect_refusal("mtvm --patch a.mt a.mt", 1, "--patch is for a snapshot");
  expect_refusal("mtvm --patch s s", 1, "not MT bytecode");
  expect_refusal("mtvm --watch - < a.mt", 2, "--watch needs a file");
  expect_refusal("head -c 60 s > cut; mtvm cut", 1, "error: cut: ");
  expect_refusal("mtc s", 1, "s is a snapshot");
  expect_refusal("mtc --disassemble s", 1, "s is a snapshot");
}

// Starts mtvm. `await TEXT` then reads what it writes, to either stream, up to a line with that.
static Outcome converse(const char *arguments, const char *commands) {
  return shell(text_printf(
      "await() { while read -r line; do case $line in *\"$1\"*) echo \"$line\"; return;; esac;"
      " done; echo \"never saw $1\"; }; rm -f pipe; mkfifo pipe;"
      "mtvm %s > pipe 2>&1 & exec < pipe;"
      "%s; cat > rest; wait $!",
      arguments, commands));
}

Test(mtvm_saves, saves_on_an_interrupt_unless_a_frame_was_named) {
  put_file("a.mt", "print(\"asleep\"); sleep 100000 frames; print(frame())");
  expect_outcome(converse("--save s a.mt", "await asleep; kill $!"), 143, "asleep\n");
  expect_output("mtvm --fast s", "100000\n");
  expect_outcome(converse("--frames 99999 --save t a.mt", "await asleep; kill $!; await saved"),
                 143, "asleep\nmtvm: error: stopped early, so t is not saved\n");
  expect_output("test ! -e t", "");
}

Test(mtvm_saves, finishes_an_interrupted_frame_before_it_saves) {
  put_file("a.mt", "var n = 0; spawn error(\"begun\"); spawn { repeat 5e6 { n += 1 } }\n"
                   "sleep 100000; print(n)");
  cr_expect_eq(converse("--save s a.mt", "await begun; kill $!").status, 143);
  expect_output("mtvm --fast s", "5000000\n");
}

Test(mtvm_saves, opens_an_old_save_under_a_patch) {
  put_file("a.mt", counter);
  expect_output(
      "mtvm --frames 1 --save s a.mt && sed -i 's/STEP = 1/STEP = 10/' a.mt && mtc a.mt &&"
      "mtvm --frames 1 --patch a.mt --save t s && mtvm --frames 1 --patch a.mtb s &&"
      "mtvm --frames 1 t",
      "0 1\n1 11\n1 11\n2 21\n");
  expect_refusal("echo 'print(x)' > b.mt; mtvm --patch b.mt s", 1, "b.mt:1:7: error: unknown name");
  expect_refusal("mtvm --patch none.mt s", 1, "cannot read none.mt");
}

// ---- Watching ----

Test(mtvm_watch, follows_every_way_of_saving) {
  put_file("a.mt", "let N = 1\nvar kept = 0\n"
                   "while N < 4 { kept += 1; print(\"N\", N, kept >= N); yield }");
  expect_outcome(converse("--watch a.mt",
                          "await 'N 1'; sed 1s/1/2/ a.mt > b;"
                          "mv b a.mt; await note; await 'N 2';"
                          "sed '1s/2/3/' a.mt > b; : > a.mt; sleep 0.35; cat b > a.mt;"
                          "await note; await 'N 3';"
                          "mv a.mt b; sleep 0.25; sed '1s/3/4/' b > a.mt; await note"),
                 0,
                 "N 1 true\nmtvm: note: reloaded a.mt\nN 2 true\nmtvm: note: reloaded a.mt\n"
                 "N 3 true\nmtvm: note: reloaded a.mt\n");
}

Test(mtvm_watch, runs_on_after_a_refusal_and_follows_new_imports) {
  put_file("game/a.mt", "struct P { x }\nlet N = 1\nprint(\"up\"); while N < 3 { yield }");
  expect_outcome(
      converse("--watch game/a.mt",
               "await up; cd game; sed -i 's/{ x }/{ y }/' a.mt; await error; await note;"
               "printf 'import \"b.mt\"\\nlet N = b.N' > a.mt; await note;"
               "echo 'let N = 2' > b.mt; await note; echo 'let N = 3' > b.mt; await note"),
      0,
      "up\nmtvm: error: game/a.mt: the fields of struct `P` have changed, which needs a "
      "restart\nmtvm: note: game/a.mt was not reloaded; the old version runs on\n"
      "mtvm: note: game/a.mt was not reloaded; the old version runs on\n"
      "mtvm: note: reloaded game/a.mt\nmtvm: note: reloaded game/a.mt\n");
}

Test(mtvm_watch, reloads_while_every_task_waits) {
  const char *const runs[][2] = {{"", ""}, {"--fast", ""}, {"", "spawn { sleep 1e6 }"}};
  for (size_t i = 0; i < sizeof runs / sizeof *runs; i++) {
    put_file("a.mt", text_printf("let go = signal(); %s\nprint(\"up\"); print(wait go)\n"
                                 "cancel(root())\n",
                                 runs[i][1]));
    expect_outcome(converse(text_printf("--watch --fps 10000 %s a.mt", runs[i][0]),
                            "await up; echo 'let sent = emit(go, \"woken\")' >> a.mt; await woken"),
                   0, "up\nwoken\n");
  }
}

Test(mtvm_watch, sleeps_between_looks) {
  put_file("a.mt", "wait signal()");
  Outcome outcome = shell("mtvm --watch --fps 10000 --frames 5000 --stats a.mt");
  expect_outcome(outcome, 0, "");
  cr_expect(strstr(outcome.err, "still watching") && strstr(outcome.err, "frames         5000\n"));
  cr_expect_lt(outcome.sleeps, 200);
}

Test(mtvm_watch, watches_the_patch_of_a_snapshot) {
  put_file("a.mt", "let N = 1\nwhile N < 3 { print(\"N\", N); yield }");
  expect_output("mtvm --frames 1 --save s a.mt && sed -i 1s/1/2/ a.mt", "N 1\n");
  expect_outcome(converse("--watch --patch a.mt s", "await N; sed -i 1s/2/3/ a.mt; await note"), 0,
                 "N 2\nmtvm: note: reloaded a.mt\n");
}
