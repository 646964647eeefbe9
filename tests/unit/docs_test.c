// Runs the examples in the documentation. Fenced blocks are read by their tag:
//
//   mt        A script. It must succeed, and print what the `output` block after it holds, or else
//             nothing. If its first line is "// NAME.mt" it is saved under that name and not run.
//   console   Commands, each after "$ " and followed by all that it prints on both streams.
#include "bytecode/builtins.h"
#include "tests/unit/support.h"

#include <string.h>

typedef struct {
  const char *tag;
  char *text;
  int line;
} Block;

typedef struct {
  const char *path;
  char *rest;
  int line;
} Page;

// The tag is null after the last block.
static Block next_block(Page *page) {
  Block block = {.text = ""};
  for (char *line; (line = take_line(&page->rest));) {
    page->line++;
    bool is_fence = strncmp(line, "```", 3) == 0;
    if (is_fence && block.tag) return block;
    if (block.tag) block.text = text_printf("%s%s\n", block.text, line);
    if (is_fence) block = (Block){line + 3, "", page->line};
  }
  cr_assert_null(block.tag, "%s:%d: the block does not end", page->path, block.line);
  return block;
}

static bool is_tagged(Block block, const char *tag) {
  return block.tag && strcmp(block.tag, tag) == 0;
}

static const char *file_name_of(Block script) {
  if (strncmp(script.text, "// ", 3) != 0) return nullptr;
  const char *name = script.text + 3;
  int size = (int)strcspn(name, " \n");
  bool is_name = size > 3 && strncmp(name + size - 3, ".mt\n", 4) == 0;
  return is_name ? text_printf("%.*s", size, name) : nullptr;
}

static void check_example(const Page *page, Block script, const char *output) {
  const char *name = file_name_of(script);
  put_file(name ? name : "example.mt", script.text);
  if (name && !*output) return;
  Outcome outcome = shell(text_printf("mtvm --fast %s", name ? name : "example.mt"));
  check_outcome(outcome, 0, output, "", page->path, script.line);
}

static void check_console(const Page *page, Block console) {
  char *rest = console.text;
  while (*rest) {
    cr_assert(strncmp(rest, "$ ", 2) == 0, "%s:%d: no command", page->path, console.line);
    const char *command = take_line(&rest) + 2, *expected = "";
    while (*rest && strncmp(rest, "$ ", 2) != 0) {
      expected = text_printf("%s%s\n", expected, take_line(&rest));
    }
    check_text(shell(text_printf("exec 2>&1\n%s", command)).out, expected, page->path,
               console.line);
  }
}

ParameterizedTestParameters(docs, examples) {
  return files_matching((const char *[]){"README.md", "docs/*.md", nullptr});
}

ParameterizedTest(TestFile *file, docs, examples) {
  expect_output("ln -s \"$BUILD\" build && ln -s \"$CHECKOUT/lang-examples\" .", "");
  Page page = {file->path, read_whole_file(file->path), 0};
  for (Block block = next_block(&page), next; block.tag; block = next) {
    next = next_block(&page);
    if (is_tagged(block, "mt")) {
      check_example(&page, block, is_tagged(next, "output") ? next.text : "");
    } else {
      cr_expect_not(is_tagged(next, "output"), "%s:%d: output of nothing", page.path, next.line);
    }
    if (is_tagged(block, "console")) check_console(&page, block);
  }
}

Test(docs, the_reference_shows_every_built_in) {
  const char *reference = read_whole_file("docs/language.md");
  for (int i = 0; i < BUILTIN_COUNT; i++) {
    cr_expect(strstr(reference, text_printf("`%s(", mt_builtins[i].name)), "%s is missing",
              mt_builtins[i].name);
  }
}

Test(docs, the_tools_page_shows_every_option) {
  const char *page = read_whole_file("docs/tools.md");
  const char *help = shell("mtc --help && mtvm --help").out;
  cr_assert(strstr(help, "--depfile") && strstr(help, "--fast"));
  for (const char *at = help; (at = strstr(at, " --")); at++) {
    const char *option = text_printf("`%.*s", (int)strcspn(at + 1, " \n"), at + 1);
    cr_expect(strstr(page, option), "%s` is missing", option);
  }
}
