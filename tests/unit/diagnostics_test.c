// What the compiler says about programs that are wrong: where, in what words, and how much.
#include "compiler/compiler.h"
#include "support.h"

static const char *supply_file(void *, mt_source *source, bool is_module) {
  if (is_module) return "no such module";
  if (strcmp(source->name, "lib/alias.mt") == 0) source->name = "lib/boss.mt";
  if (strcmp(source->name, "lib/boss.mt") == 0) {
    source->text = "let health = 1\nfn attack(x) { }\nextern struct Ship { x }";
  } else if (strcmp(source->name, "lib/bad.mt") == 0) {
    source->text = "import '../main.mt'\nfn lost( { }";
  } else {
    return "no such file";
  }
  source->size = strlen(source->text);
  return nullptr;
}

// One line for each: "LINE:COLUMN MESSAGE [HINT]", with the file and "warning" if they apply.
static void describe(void *user, const mt_diagnostic *d) {
  char **all = user;
  cr_assert_leq(d->span_start + d->span_size, d->line_size);
  *all = text_printf("%s%s%d:%d %s%s%s\n", *all,
                     strcmp(d->file, "main.mt") == 0 ? "" : text_printf("%s:", d->file), d->line,
                     d->column, d->is_error ? "" : "warning: ", d->message,
                     d->hint ? text_printf(" [%s]", d->hint) : "");
}

static char *diagnose_bytes(const char *text, size_t size) {
  char *all = text_printf("%s", "");
  mt_source source = {"main.mt", text, size};
  mt_compile_options options = {.import = supply_file, .report = describe, .user = &all};
  mt_bytes bytes;
  mt_result result = mt_compile(&source, &options, &bytes);
  bool has_errors = count_matches(all, "\n") > count_matches(all, "warning: ");
  cr_expect_eq(result, has_errors ? MT_ERROR_COMPILE : MT_OK, "%s", text);
  mt_bytes_free(&bytes);
  return all;
}

static char *diagnose(const char *text) { return diagnose_bytes(text, strlen(text)); }

typedef struct {
  const char *text, *place, *part;
} Mistake;

// Each text must give one diagnostic and no more.
static void expect_mistakes(const Mistake *mistakes, size_t count) {
  for (const Mistake *m = mistakes; m < mistakes + count; m++) {
    char *all = diagnose(m->text);
    cr_expect(count_matches(all, "\n") == 1 && strstr(all, text_printf("%s ", m->place)) == all &&
                  strstr(all, m->part),
              "%s\nshould give one '%s' at %s, not:\n%s", m->text, m->part, m->place, all);
  }
}

Test(diagnostics, habits_from_other_languages_get_a_hint) {
  static const Mistake mistakes[] = {
      {"function f(a) {\n  return a\n}\nf(1)", "1:1", "starts with 'fn'"},
      {"def f(a):\n  return a\nf(1)", "1:1", "starts with 'fn'"},
      {"local x = 1\nx = 2", "1:1", "'var'"},
      {"const x = 1\nprint(x)", "1:1", "'let'"},
      {"if 1 and 2 { }", "1:6", "'&&'"},
      {"print(1 or 2)", "1:9", "'||'"},
      {"if not true { }", "1:8", "'!'"},
      {"if 1 then\n  print(1)\nelseif 2 then\n  print(2)\nelse\n  print(3)\nend", "1:6", "braces"},
      {"if 1 { } elif 2 { } else { }", "1:10", "'else if'"},
      {"if 1 { }\nelseif true { }\nelse { }", "2:1", "'else if'"},
      {"print(null)", "1:7", "'nil'"},
      {"struct P { x, fn f() { print(this.x) } }", "1:30", "'self'"},
      {"struct P { x, fn f() { print(x) } }", "1:30", "'self.x'"},
      {"struct P { fn f(self) { } }", "1:17", "without declaring it"},
      {"var i\ni++", "2:2", "+= 1"},
      {"var i\ni--\nprint(i)", "2:2", "-= 1"},
      {"print(1 === 1)", "1:9", "'=='"},
      {"print(1 ~= 1)", "1:9", "'!='"},
      {"print(2 ** 3)", "1:9", "pow(x, y)"},
      {"# it's a comment", "1:1", "'//'"},
      {"print(1) -- it's a comment", "1:10", "'//'"},
      {"print(#args)", "1:7", "len(x)"},
      {"for (var i = 0; i < 3; i++) {\n  print(i)\n  break\n}", "1:5", "for i in 0..n"},
      {"for i in 0...3 { }", "1:11", "start..end"},
      {"let m = {\n  a: 1,\n}\nprint(m)", "1:9", "[\"a\": 1]"},
      {"let a = []\na.push(1)", "2:3", "push(a, x)"},
      {"print([].length)", "1:10", "len(x)"},
      {"print(math.sin(1))", "1:7", "sin(x)"},
      {"print(tostring(1))", "1:7", "'str'"},
      {"wait(30)", "1:1", "sleep 30 frames"},
      {"wait (1 / 2)", "1:1", "sleep 0.5"},
      {"wait 30 frames", "1:9", "sleep 30 frames"},
      {"wait 'go'", "1:1", "signal()"},
      {"let f = x => x", "1:11", "fn(x) =>"},
      {"switch (1) {\n  case 1: break\n}", "1:12", "else if"},
  };
  expect_mistakes(mistakes, COUNT_OF(mistakes));
}

Test(diagnostics, characters_that_only_look_right_are_named) {
  static const Mistake mistakes[] = {
      {"print(“hi”)", "1:7", "straight quotes"},
      {"print（1）", "1:6", "ASCII '('"},
      {"let 弾 = [1、2]", "1:11", "ASCII ','"},
      {"print(2 − 1)", "1:9", "ASCII '-'"},
      {"pri\xe2\x80\x8bnt(1)", "1:4", "U+200B"},
      {"print(1)\x1b", "1:9", "U+001B"},
      {"print(12px)", "1:7", "not a number"},
      {"print('\\q')", "1:8", "unknown escape"},
      {"print('\\u{D800}')", "1:8", "no character"},
      {"print('one\ntwo')", "1:7", "not closed"},
      {"print('a ${1\nprint(2)", "1:13", "not closed"},
      {"print(1) /* open\n", "1:10", "not closed"},
  };
  expect_mistakes(mistakes, COUNT_OF(mistakes));
}

Test(diagnostics, near_names_are_suggested) {
  static const Mistake mistakes[] = {
      {"let speed = 1\nprint(spade)", "2:7", "unknown name 'spade'\n"},
      {"let speed = 1\nprint(sped)", "2:7", "did you mean 'speed'?"},
      {"fn f(target) => Traget", "1:17", "did you mean 'target'?"},
      {"pritn(1)", "1:1", "did you mean 'print'?"},
      {"retrun 1", "1:1", "did you mean 'return'?"},
      {"import 'lib/boss.mt'\nboss.atack(1)", "2:6", "did you mean 'attack'?"},
      {"struct P { speed }\nprint(P(1).sped)", "2:12", "did you mean 'speed'?"},
  };
  expect_mistakes(mistakes, COUNT_OF(mistakes));
}

Test(diagnostics, the_rules_of_names_and_blocks_are_enforced) {
  static const Mistake mistakes[] = {
      {"fn f(a, a) { }", "1:9", "declared twice"},
      {"struct P { x, fn x() { } }", "1:18", "declared twice"},
      {"struct P { x, x }", "1:15", "declared twice"},
      {"fn f(a = 1, b) { }", "1:13", "come last"},
      {"fn f(a = b, b = 1) { }", "1:10", "unknown name"},
      {"fn f() { let a = 1; spawn { a = 2 } }", "1:29", "a 'let'"},
      {"struct P { fn f() { self = 1 } }", "1:21", "cannot assign"},
      {"PI = 3", "1:1", "cannot assign"},
      {"fn f() { g(); fn g() { } }", "1:10", "unknown name"},
      {"fn f() { fn g(a) { }; return fn() => g() }", "1:38", "takes 1 argument, not 0"},
      {"struct P { x, y = 0 }\nP(1, 2, 3)", "2:1", "at most 2 arguments"},
      {"loop { spawn { break } }", "1:16", "not in a loop"},
      {"loop { defer { continue } }", "1:16", "cannot leave"},
      {"defer { print(join root()) }", "1:15", "cannot pause"},
      {"defer { loop { yield } }", "1:16", "cannot pause"},
      {"if true { import 'lib/boss.mt' }", "1:11", "top level"},
      {"spawn print", "1:1", "a call or a block"},
      {"for a, b in 0..3 { }", "1:8", "one value"},
      {"let loop = 1", "1:5", "keyword"},
      {"extern struct Ship { x }\nShip(1)", "2:1", "only the host"},
  };
  expect_mistakes(mistakes, COUNT_OF(mistakes));
}

Test(diagnostics, imports) {
  static const Mistake mistakes[] = {
      {"import 'gone.mt'\ngone.f(gone.x.y)", "1:8", "cannot import 'gone.mt': no such file"},
      {"import stage", "1:8", "no such module"},
      {"import 'lib/boss.mt'\nprint(boss)", "2:7", "not a value"},
      {"import 'lib/boss.mt'\nboss.health = 2", "2:6", "a 'let'"},
      {"import 'lib/boss.mt'\nboss.attack()", "2:6", "attack(x)"},
      {"import 'lib/boss.mt'\nstruct Ship { }", "2:8", "another file"},
      {"import 'a\\0b' as a", "1:8", "not the path"},
  };
  expect_mistakes(mistakes, COUNT_OF(mistakes));
  cr_expect_not_null(strstr(diagnose("import 'big-boss.mt'"), "as name"));
  expect_text(diagnose("import 'lib/boss.mt'\nimport 'lib/alias.mt'"), "");
  expect_text(diagnose("import './lib//bad.mt'\nbad.lost()"),
              "lib/bad.mt:1:8 import cycle: 'main.mt' is already being imported [move what the "
              "files share into another that they both import]\n"
              "lib/bad.mt:2:10 expected a name, found '{'\n");
}

Test(diagnostics, several_come_in_source_order_with_no_cascade) {
  expect_text(diagnose("print(1\n"
                       "let b = 2\n"
                       "fn f(x y) {\n"
                       "  print(x, y,, 1)\n"
                       "  b = x\n"
                       "}\n"
                       "f(zebra)\n"),
              "1:8 expected ',' or ')', found the end of the line\n"
              "3:8 expected ',' or ')', found 'y'\n"
              "4:14 expected an expression, found ','\n"
              "5:3 cannot assign to 'b': it is a 'let' [declare it with 'var' to let it change]\n"
              "7:3 unknown name 'zebra'\n");
}

Test(diagnostics, indentation_finds_the_brace_left_open) {
  expect_text(diagnose("fn a() {\n  if true {\n    b()\n}\nfn b() { }\nstruct S { }\n"),
              "2:11 this '{' is never closed\n");
}

Test(diagnostics, their_number_is_bounded) {
  char *text = text_printf("%s", "");
  for (int i = 0; i < 4 * MAX_DIAGNOSTICS; i++) text = text_printf("%sf%d()\n", text, i);
  char *all = diagnose(text);
  cr_expect_eq(count_matches(all, "\n"), MAX_DIAGNOSTICS + 1);
  cr_expect_not_null(strstr(all, "51:1 too many errors"));
}

Test(diagnostics, lines_end_in_any_way) {
  expect_text(diagnose("\xef\xbb\xbf#!mtvm\r\n// one\r// two\n\r\n\tlet é = zebra\r"),
              "5:10 unknown name 'zebra'\n");
}

Test(diagnostics, other_encodings_are_named) {
#define DIAGNOSE_LITERAL(bytes) diagnose_bytes(bytes, sizeof(bytes) - 1)
#define NOT_UTF8(place, guess) \
  place " this file is not UTF-8: it looks like " guess " [save it as UTF-8]\n"
  expect_text(DIAGNOSE_LITERAL("\xff\xfep\0r\0"), NOT_UTF8("1:1", "UTF-16"));
  expect_text(DIAGNOSE_LITERAL("p\0r\0"), NOT_UTF8("1:2", "UTF-16"));
  expect_text(DIAGNOSE_LITERAL("\n// \x82\xa0\x92\x65"), NOT_UTF8("2:4", "Shift-JIS"));
  expect_text(DIAGNOSE_LITERAL("// caf\xe9\n"), NOT_UTF8("1:7", "Latin-1 or another old encoding"));
  expect_text(DIAGNOSE_LITERAL("print(1)\0"), NOT_UTF8("1:9", "binary data"));
}
