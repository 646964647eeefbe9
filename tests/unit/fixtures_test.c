// The files of every earlier version still run: see tests/fixtures/README.md.
#include "bytecode/opcodes.h"
#include "tests/unit/snapshot_support.h"

#include <stdio.h>

enum { NEWEST_FIXTURE = 1 };

static Saved read_fixture(int version, const char *extension) {
  static char bytes[1 << 16];
  FILE *file = fopen(text_printf("tests/fixtures/v%d.%s", version, extension), "rb");
  cr_assert_not_null(file);
  Saved saved = {bytes, fread(bytes, 1, sizeof bytes, file)};
  fclose(file);
  return saved;
}

static void expect_the_rest(int version) {
  expect_ok(mt_wake(vm, 1, mt_string(vm, "woken")));
  step_frames(10);
  cr_expect_eq(mt_task_count(vm), 0);
  expect_log(read_whole_file(text_printf("tests/fixtures/v%d.out", version)));
}

API_TEST(fixtures, old_bytecode_runs) {
  for (int version = 1; version <= NEWEST_FIXTURE; version++) {
    Saved code = read_fixture(version, "mtb");
    start_vm();
    expect_ok(mt_load(vm, code.bytes, code.size));
    step_frames(2);
    expect_log("released\nerror: on purpose\n");
    expect_the_rest(version);
  }
}

API_TEST(fixtures, old_snapshots_go_on) {
  for (int version = 1; version <= NEWEST_FIXTURE; version++) {
    Saved saved = read_fixture(version, "mts");
    start_vm();
    cr_assert_eq(mt_restore(vm, saved.bytes, saved.size, find_or_make_ship, &host), MT_OK, "%s",
                 mt_last_error(vm));
    expect_the_rest(version);
  }
}

Test(fixtures, hold_every_opcode) {
  const char *used =
      shell("for file in \"$CHECKOUT\"/tests/fixtures/*.mtb; do"
            " mtc --disassemble \"$file\"; done | awk '/^ +[0-9]/ { print \" \" $2 }'")
          .out;
  for (int op = 0; op < OPCODE_COUNT; op++) {
    cr_expect(strstr(used, text_printf(" %s\n", mt_opcodes[op].name)), "%s", mt_opcodes[op].name);
  }
}
