// The benchmarks' own programs, at small sizes. scripts_test.c checks the workloads.
#include "tests/unit/support.h"

#include <stdlib.h>

static void find_programs() { setenv("BENCH", absolute_path(BUILD_FOLDER "/tests/bench"), 1); }

#define HOST "\"$BENCH\"/host/mt_host \"$BENCH\"/host/game.mtb "
#define PROBE "\"$BENCH\"/scale/probe \"$BENCH\"/scale/"

// The checksums are those that lua_host.c prints.
Test(bench, the_host_agrees_with_its_twin) {
  find_programs();
  expect_output(HOST "native 100", "196.0000\n");
  expect_output(HOST "call 100", "196.0000\n");
  expect_output(HOST "doubles 3", "10306439.4375\n");
  expect_output(HOST "floats 3", "10306439.4375\n");
  expect_output(HOST "script 3", "10306439.4375\n");
}

Test(bench, the_state_machine_agrees_with_the_script) {
  find_programs();
  expect_output("\"$BENCH\"/peers/state_machine 40", "2200 981882\n");
}

Test(bench, every_growth_case_runs) {
  find_programs();
  expect_output(PROBE "growth.mtb > cases && test -s cases && while read -r name; do " PROBE
                      "growth.mtb \"$name\" 16 | grep -q '^seconds [0-9]' || echo \"$name\";"
                      " done < cases",
                "");
}

Test(bench, every_short_loop_runs) {
  find_programs();
  expect_output(PROBE "short_loops.mtb 2 | awk '$NF > 0 { timed++ } END { print timed }'", "11\n");
}

Test(bench, the_stage_host_runs) {
  find_programs();
  expect_output(
      "cd \"$BENCH\"/scale; ./stage_host stage_field.mtb 100 2 | awk '$2 > 0 { print $1 }'",
      "grid\nstep\ndraw\n");
}

Test(bench, the_rollback_host_runs) {
  find_programs();
  expect_output(
      "cd \"$BENCH\"/scale; ./rollback bullet_field.mtb 100 2 | awk '$2 > 0 { print $1 }'",
      "step\nsave\nrestore\nafter\nbytes\n");
}
