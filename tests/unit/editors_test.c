// The files in docs/editors, against the compiler's own tables and its real messages.
#include "bytecode/builtins.h"
#include "compiler/lexer.h"
#include "tests/unit/support.h"

#define VSCODE "\"$CHECKOUT\"/docs/editors/vscode/"

#define KEYWORD_LINE(kind, word) word "\n"
#define BUILTIN_LINE(name, fewest, most, parameters) #name "\n"

static const char keywords[] = KEYWORDS(KEYWORD_LINE), builtins[] = BUILTINS(BUILTIN_LINE);

static void expect_words(const char *command, const char *words) {
  put_file("words", words);
  expect_output(text_printf("%s | sort", command), shell("sort words").out);
}

static const char *grammar_words(const char *rule) {
  return text_printf(
      "jq -r '.repository[\"%s\"].patterns[].match | scan(\"[(|]([a-z_0-9]+)\")[]' " VSCODE
      "mt.tmLanguage.json",
      rule);
}

// Runs the commands on the file, and gives the list of lines that they leave in `out`.
static char *run_vim(const char *file, const char *commands) {
  put_file("test.vim",
           text_printf("let out = []\n%s\ncall writefile(out, 'out')\nqa!\n", commands));
  put_file("vimrc", "set nocompatible encoding=utf-8\n"
                    "let &runtimepath = $CHECKOUT . '/docs/editors/vim,' . $VIMRUNTIME\n"
                    "filetype plugin on\nsyntax on\n");
  Outcome outcome = shell(text_printf(
      "SHELL=sh vim -es -n -i NONE -u vimrc -S test.vim %s < /dev/null > log && cat out", file));
  cr_expect_eq(outcome.status, 0, "vim failed: %s", outcome.err);
  return outcome.out;
}

Test(editors, the_grammar_has_the_keywords_and_built_ins) {
  expect_words(grammar_words("keywords"), keywords);
  expect_words(grammar_words("built-ins"), builtins);
}

Test(editors, vim_has_the_keywords_and_built_ins) {
  expect_words("sed -En 's/^syntax keyword mt(Declaration|Control|Task|Literal) //p' "
               "\"$CHECKOUT\"/docs/editors/vim/syntax/mt.vim | tr ' ' '\\n'",
               keywords);
  expect_words("sed -En 's/^syntax (keyword|match) mtBuiltin contained //p' "
               "\"$CHECKOUT\"/docs/editors/vim/syntax/mt.vim | tr -d '/\\\\<>' | tr ' ' '\\n'",
               builtins);
}

Test(editors, the_extension_names_files_that_are_json) {
  expect_output("cd " VSCODE " && jq -r type tasks.json $(jq -r "
                "'.contributes | .languages[].configuration, .grammars[].path' package.json)",
                "object\nobject\nobject\n");
}

Test(editors, vim_highlights) {
  put_file("a.mt", "if(x) { sleep 2 frames } // if\n"
                   "print(\"a\\\"${len('}') + 1}b\", x.len(), time)\n"
                   "for i in 0..max(n, .5) by 0xf { contains(a, nil) }\n");
  expect_text(run_vim("a.mt",
                      "for l in range(1, 3)\n"
                      "  let marks = ''\n"
                      "  for c in range(1, col([l, '$']) - 1)\n"
                      "    let name = synIDattr(synID(l, c, 1), 'name')\n"
                      "    let marks .= name =~ 'Call\\|Block\\|Interp\\|^$' ? ' ' : name[2]\n"
                      "  endfor\n"
                      "  call add(out, marks)\n"
                      "endfor"),
              "CC      TTTTT NWWWWWWW   CCCCC\n"
              "BBBBB SSEEEEBBB SSS    NESS   MMMM         \n"
              "CCC   CC NRRBBB    NN WWW NNN   BBBBBBBB    LLL   \n");
}

// The lines that the messages quote look like messages themselves.
static void put_faulty_scripts() {
  put_file("my game.mt", "print(nothing, \"b.mt:7:7: error: no\")\n");
  put_file("odd.mt", "fn f(x) { return x.nowhere } // b.mt:7:7: error: no\n");
}

Test(editors, vim_lists_the_errors) {
  put_faulty_scripts();
  const char *commands = "silent make!\nlet out = map(getqflist(), "
                         "{_, e -> join([bufname(e.bufnr), e.lnum, e.col, e.type], '|')})";
  expect_text(run_vim("'my game.mt'", commands), "my game.mt|1|7|e\n");
  expect_text(run_vim("odd.mt", commands), "odd.mt|1|20|w\n");
}

Test(editors, the_problem_matcher_reads_the_errors) {
  put_faulty_scripts();
  expect_output("{ mtc --check 'my game.mt'; mtc --check odd.mt; } 2>&1 | "
                "jq -Rr --slurpfile package " VSCODE "package.json '"
                "$package[0].contributes.problemMatchers[0].pattern as $p | match($p.regexp) | "
                "[.captures[($p.file, $p.line, $p.column, $p.severity) - 1].string] | join(\"|\")'",
                "my game.mt|1|7|error\nodd.mt|1|20|warning\n");
}
