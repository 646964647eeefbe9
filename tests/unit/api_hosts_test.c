// The header, the example hosts and the guide, as a user's compiler sees them.
#include "tests/unit/support.h"

#include <string.h>

#define STRICT " -Wall -Wextra -Wpedantic -Werror -I\"$CHECKOUT/vm/include\" "

// The library needs the instrumentation that it was built with.
static void expect_example(const char *compiler, const char *name, const char *output) {
  expect_output(
      text_printf("%s" STRICT "$(grep -o -e '-fsanitize=[^ ]*' -e --coverage \"$BUILD/flags\") "
                  "\"$CHECKOUT/lang-examples/embed/%s\" \"$BUILD/libmtvm.a\" -lm && ./a.out",
                  compiler, name),
      output);
}

Test(api_hosts, minimal) {
  expect_example("cc -std=c99", "minimal.c",
                 "tick 0 in frame 0\ntick 1 in frame 30\ntick 2 in frame 60\n");
  cr_expect_leq(count_matches(read_whole_file("lang-examples/embed/minimal.c"), "\n"), 20);
}

Test(api_hosts, game) {
  expect_example("cc -std=c99", "game.c",
                 " 0: playing warp in\n 0: playing warp in\n"
                 "35: scout stops at 100 hp 10\n48: barge stops at 19.5 hp 0\n");
}

Test(api_hosts, rollback) {
  expect_example("cc -std=c99", "rollback.c",
                 "delay 3: 15 rollbacks, ships at -9 and -15 with 77 and 79 hp\n"
                 "delay 7: 22 rollbacks, ships at -9 and -15 with 77 and 79 hp\n"
                 "delay 0:  0 rollbacks, ships at -9 and -15 with 77 and 79 hp\n"
                 "the hashes agree\n");
}

Test(api_hosts, dialogue) {
  expect_example("c++ -std=c++11", "dialogue.cpp",
                 "Two potions cost 14.\nMerchant: Three potions for 21 coins.\n"
                 "Merchant: 10? Never!\nMerchant: 14? Never!\nSold for 18.\n");
}

Test(api_hosts, the_header_is_strict_from_c99_and_cpp11_on_and_checks_field_sizes) {
  put_file("use.c",
           "#include <mtvm.h>\n#include <mtvm.h>\n"
           "typedef struct { float x; bool on; } S;\n"
           "mt_field fields[] = {MT_FIELD(S, x, TYPE), MT_READ_ONLY_FIELD(S, on, MT_BOOL)};\n");
  const char *compilers[] = {"cc -std=c99", "cc -std=c23", "c++ -std=c++11 -x c++",
                             "c++ -std=c++23 -x c++"};
  for (size_t i = 0; i < sizeof compilers / sizeof *compilers; i++) {
    const char *command =
        text_printf("%s" STRICT "-Wconversion -Wshadow -fsyntax-only use.c -DTYPE=", compilers[i]);
    expect_output(text_printf("%sMT_FLOAT", command), "");
    expect_refusal(text_printf("%sMT_DOUBLE", command), 1, "negative");
  }
}

// Each other word of the header is declared as something else first, which clashes if the header
// declares it too.
Test(api_hosts, every_name_in_the_header_has_the_prefix) {
  put_file("check.sh",
           "grep '^#include' \"$1\" > system.c\n"
           "words() { cc -std=c99 -E -P -dD -x c \"$1\" | grep -oE '\\b[A-Za-z]\\w*' | sort -u; }\n"
           "macros() { cc -std=c99 -E -dM -x c \"$1\" | cut -d' ' -f2 | sort; }\n"
           "macros system.c > known; macros \"$1\" | comm -13 known - | grep -v '^MT_'\n"
           "words system.c > known\n"
           "words \"$1\" | comm -13 known - | grep -vxE "
           "'(mt|MT)_.*|default|enum|inline|return|static|if' |\n"
           "  sed 's/.*/enum & { & };/' | cat system.c - \"$1\" > clash.c\n"
           "cc -std=c99 -fsyntax-only clash.c 2> clashes || echo clash\n");
  expect_output("sh check.sh \"$CHECKOUT/vm/include/mtvm.h\"; cat clashes", "");
  put_file("bad.h", "#include <stddef.h>\n#define STRAY 1\ntypedef int stray;\n");
  expect_output("sh check.sh bad.h", "STRAY\nclash\n");
}

static char *without_indents(char *text) {
  char *flat = "";
  for (char *line; (line = take_line(&text));) {
    flat = text_printf("%s%s\n", flat, line + strspn(line, " "));
  }
  return flat;
}

Test(api_hosts, the_guides_code_is_from_the_examples) {
  const char *examples = without_indents(shell("cat \"$CHECKOUT\"/lang-examples/embed/*.c*").out);
  const char *guide = read_whole_file("docs/embedding.md");
  int count = 0;
  for (const char *at = guide; (at = strstr(at, "\n```c")); at++) {
    if (strncmp(at, "\n```c\n", 6) != 0 && strncmp(at, "\n```cpp\n", 8) != 0) continue;
    const char *code = strchr(at + 1, '\n') + 1;
    char *block = without_indents(text_printf("%.*s", (int)(strstr(code, "```") - code), code));
    cr_expect(strstr(examples, block), "no example holds:\n%s", block);
    count++;
  }
  cr_expect_gt(count, 3);
}
