// mtc, as a user runs it.
#include "mtvm.h"
#include "tests/unit/support.h"

#include <string.h>

static void put_game() {
  put_file("game/main.mt", "import \"enemies/bat.mt\"\nprint(bat.speed())\n");
  put_file("game/enemies/bat.mt", "import \"../tuning.mt\"\nfn speed() { return tuning.FAST }\n");
  put_file("game/tuning.mt", "let FAST = 7\n");
}

// ---- Usage ----

Test(mtc, prints_its_help_and_version) {
  expect_output("mtc --version", "mtc " MT_VERSION "\n");
  expect_output("mtc --help | head -n 1", "Usage: mtc [OPTION...] FILE\n");
}

Test(mtc, refuses_bad_usage) {
  expect_refusal("mtc", 2, "no file");
  expect_refusal("mtc --fast a.mt", 2, "unknown option '--fast'");
  expect_refusal("mtc -x a.mt", 2, "unknown option '-x'");
  expect_refusal("mtc a.mt -o", 2, "-o needs a value");
  expect_refusal("mtc --strip=yes a.mt", 2, "--strip takes no value");
  expect_refusal("mtc a.mt b.mt", 2, "only the main script");
  expect_refusal("mtc --check a.mt -o b", 2, "writes nothing");
  expect_refusal("mtc --depfile d --disassemble a.mt", 2, "--depfile needs");
  expect_refusal("mtc -", 2, "-o");
}

Test(mtc, refuses_bad_input) {
  expect_refusal("mtc missing.mt", 1, "cannot read missing.mt: No such file");
  expect_refusal("mtc . -o out", 1, "cannot read .: Is a directory");
  expect_refusal("mtc --check /dev/zero", 1, "larger than 256 MiB");
  expect_refusal("echo | mtc - -o a.mtb && mtc a.mtb", 1, "bytecode already");
  expect_refusal("printf 'print(\"caf\\351\")' > a.mt && mtc a.mt", 1, "UTF-8");
  expect_refusal("printf '\\377\\376p\\0r\\0' > a.mt && mtc a.mt", 1, "UTF-8");
}

// ---- Output ----

Test(mtc, compiles_a_script_and_its_imports_to_one_file) {
  put_game();
  expect_output("mtc game/main.mt && mv game/main.mtb . && rm -r game && mtvm main.mtb", "7\n");
  expect_output("echo 'print(1)' > plain && mtc plain && mtvm plain.mtb", "1\n");
  expect_output("echo 'print(2)' | mtc - -o - | mtvm -", "2\n");
}

Test(mtc, gives_the_same_bytes_from_anywhere) {
  put_game();
  expect_output("mtc game/main.mt -o 0 && mtc \"$PWD/game/main.mt\" -o 1 &&"
                "(cd game && mtc main.mt -o ../2 && cd enemies && mtc ../main.mt -o ../../3) &&"
                "ln -s game link && mtc link/main.mt -o 4 &&"
                "ln -s game/main.mt start.mt && mtc start.mt -o 5 &&"
                "mkdir far && mv game far/away && mtc far/away/main.mt -o 6 &&"
                "for n in 1 2 3 4 5 6; do cmp 0 $n; done",
                "");
}

Test(mtc, leaves_the_old_output_whole) {
  put_file("big.mt", text_printf("print(\"%05000d\")", 0));
  put_file("bad.mt", "print(");
  put_file("out", "old");
  expect_refusal("mtc bad.mt -o out", 1, "error");
  expect_refusal("ulimit -f 1; mtc big.mt -o out", 1, "cannot write out: File too large");
  expect_refusal("mtc big.mt -o out --depfile nowhere/d", 1, "cannot write nowhere/d");
  expect_output("cat out; ls -A", "oldbad.mt\nbig.mt\nout\n");
}

Test(mtc, never_writes_over_a_source) {
  put_game();
  expect_refusal("mtc game/main.mt -o game/../game/main.mt", 1, "would overwrite");
  expect_refusal("ln -s game/tuning.mt link && mtc game/main.mt -o link", 1, "would overwrite");
  expect_refusal("mtc game/main.mt --depfile game/tuning.mt", 1, "would overwrite");
  expect_refusal("mtc game/main.mt --disassemble -o game/main.mt", 1, "would overwrite");
  expect_refusal("mtc game/main.mt -o same --depfile same", 1, "both");
  expect_output("mtvm game/main.mt", "7\n");
}

Test(mtc, writes_to_streams_and_through_links) {
  put_file("a.mt", "print(1)");
  expect_output("mtc a.mt -o /dev/stdout | mtvm -", "1\n");
  expect_output("mtc a.mt && { echo x; mtc a.mt -o /dev/stdout; } > both &&"
                "tail -c +3 both | cmp - a.mtb",
                "");
  expect_output("mkfifo pipe && { mtc a.mt -o pipe & mtvm pipe; } && test -p pipe", "1\n");
  expect_output("touch real && chmod 640 real && ln -s real link && mtc a.mt -o link &&"
                "test -L link && mtvm real && ls -l real | cut -c 1-10",
                "1\n-rw-r-----\n");
  expect_output("umask 022 && mtc a.mt -o new && ls -l new | cut -c 1-10", "-rw-r--r--\n");
  expect_refusal("mkdir folder && mtc a.mt -o folder", 1, "Is a directory");
  expect_refusal("mtc a.mt -o - > /dev/full", 1, "No space left");
  expect_output("script -qec 'mtc a.mt -o -' /dev/null | grep -c 'not for a terminal'", "1\n");
}

Test(mtc, checks_several_files_and_writes_nothing) {
  put_file("good.mt", "print(1)");
  put_file("bad.mt", "print(nothing)");
  expect_output("mtc --check good.mt && ls", "bad.mt\ngood.mt\n");
  expect_refusal("mtc --check good.mt bad.mt good.mt", 1, "bad.mt:1:7: error: ");
}

Test(mtc, strips_files_lines_and_locals) {
  put_file("secret.mt", "fn fall(treasure) {\n  error(treasure)\n}\nfall(\"ouch\")");
  expect_output("mtc secret.mt -o full && grep -ao 'secret\\|treasure' full | sort -u",
                "secret\ntreasure\n");
  expect_output("mtc --strip secret.mt -o bare && ! grep -a 'secret\\|treasure' bare", "");
  expect_text(shell("mtvm bare").err, "<fall>: error: ouch\n  in fall\n  in top level\n");
}

// ---- Imports ----

Test(mtc, takes_two_paths_to_one_file_for_one_module) {
  put_file("game/once.mt", "print(\"once\")");
  put_file("game/main.mt", "import \"once.mt\" as a\nimport \"../game/once.mt\" as b\n"
                           "import \"alias.mt\" as c\nimport \"here/once.mt\" as d\n");
  expect_output("ln -s once.mt game/alias.mt && ln -s . game/here && mtvm game/main.mt", "once\n");
}

Test(mtc, imports_from_outside_the_main_folder) {
  put_file("games/one/main.mt", "import \"../../library/fail.mt\"");
  put_file("library/fail.mt", "\nerror(\"here\")");
  expect_refusal("mtvm games/one/main.mt", 1, "games/one/../../library/fail.mt:2: error: here");
}

Test(mtc, says_why_an_import_cannot_be_read) {
  expect_refusal("echo 'import \"gone.mt\"' | mtc --check -", 1, "No such file");
  expect_refusal("mkfifo p.mt && echo 'import \"p.mt\"' | mtc --check -", 1, "not a plain file");
}

Test(mtc, finds_modules_in_the_folders_given) {
  put_file("a.mt", "import sound\nprint(sound.LOUD)");
  put_file("first/sound.mt", "let LOUD = 1");
  put_file("second/sound.mt", "let LOUD = 2");
  put_file("broken/sound.mt", "let LOUD = what");
  expect_output("mtc -I none -I first -I second a.mt && mtvm a.mtb", "1\n");
  expect_refusal("mtc -I broken a.mt", 1, "broken/sound.mt:1:12: error: ");
  expect_refusal("mtc -I none a.mt", 1, "a.mt:1:");
}

Test(mtc, compiles_against_a_host_modules_externs) {
  put_file("a.mt", "import audio\naudio.play(\"hit\")");
  put_file("wrong.mt", "import audio\naudio.play()");
  put_file("host/audio.mt", "extern fn play(name)");
  expect_output("mtc -I host a.mt --depfile -",
                "a.mtb: \\\n  a.mt \\\n  host/audio.mt\n\nhost/audio.mt:\n");
  expect_refusal("mtvm a.mtb", 1, "audio.play");
  expect_refusal("mtc -I host wrong.mt", 1, "wrong.mt:2:");
}

Test(mtc, keeps_track_of_files_whose_names_are_not_utf8) {
  put_file("game/caf\xe9.mt", "print(what)");
  expect_refusal("mtc game/caf*.mt", 1, "game/caf\\xe9.mt:1:7: error");
  put_file("game/caf\xe9.mt", "error(\"cold\")");
  expect_refusal("mtvm game/caf*.mt", 1, "game/caf\\xe9.mt:1: error: cold");
  expect_output(
      "mtc game/caf*.mt && for f in game/*; do mtc --disassemble $f | grep -c '; 1:'; done",
      "1\n1\n");

  put_file("game/main.mt", "import \"link/menu.mt\"");
  put_file("game/th\xe9/menu.mt", "import \"cup.mt\"");
  put_file("game/th\xe9/cup.mt", "let size = what");
  expect_refusal("cd game && ln -s th* link && cd .. && mtc game/main.mt", 1,
                 "game/th\\xe9/cup.mt:1:12: error");
}

// ---- C arrays ----

Test(mtc, embeds_bytecode_for_c_and_cpp) {
  put_game();
  put_file("dump.c", "#include <stdio.h>\n"
                     "extern const unsigned char level_1[];\n"
                     "extern const size_t level_1_size;\n"
                     "int main(void) { fwrite(level_1, 1, level_1_size, stdout); }\n");
  expect_output("mtc game/main.mt && mtc --embed level_1 game/main.mt &&"
                "for language in 'c -std=c89' 'c++ -std=c++11'; do"
                "  cc -x $language -pedantic -Wall -Wextra -Werror -c game/main.mtb.c &&"
                "  cc dump.c main.mtb.o && ./a.out | cmp game/main.mtb - || exit;"
                "done",
                "");
  expect_output("mtc --embed x game/main.mt --depfile - -o x.h | head -n 1", "x.h: \\\n");
}

Test(mtc, refuses_a_name_that_no_array_can_have) {
  const char *names[] = {"", "1st", "a-b", "a b", "x[1];", "é", "_x", "int", "class", "size_t"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    expect_refusal(text_printf("mtc --embed '%s' a.mt", names[i]), 2, "cannot call an array");
  }
  expect_refusal("mtc --embed x --check a.mt", 2, "--embed writes bytecode");
}

// ---- Depfiles ----

Test(mtc, writes_a_depfile) {
  put_game();
  expect_output("mtc game/main.mt --depfile - -o out",
                "out: \\\n  game/main.mt \\\n  game/enemies/bat.mt \\\n  game/tuning.mt\n"
                "\ngame/enemies/bat.mt:\n\ngame/tuning.mt:\n");
}

static void put_awkward_import() {
  put_file("main.mt", "import \"a b/#1 \\$(x):é.mt\" as odd");
  put_file("a b/#1 $(x):é.mt", "");
  expect_output("touch -t 200001010000 main.mt a*/*", "");
}

Test(mtc, writes_a_depfile_that_make_reads) {
  put_awkward_import();
  put_file("Makefile", "out: main.mt\n\t@mtc $< -o $@ --depfile d && echo built\n-include d\n");
  expect_output("make -s && make -s", "built\n");
  expect_output("touch -t 200101010000 out && touch a*/* && make -s", "built\n");
  expect_output("rm -r a* && echo > main.mt && make -s", "built\n");
}

Test(mtc, writes_a_depfile_that_ninja_reads) {
  put_awkward_import();
  put_file("build.ninja", "rule mtc\n  command = mtc $in -o $out --depfile d && echo built >> log\n"
                          "  depfile = d\n  deps = gcc\nbuild out: mtc main.mt\n");
  expect_output("ninja > /dev/null && ninja > /dev/null && cat log", "built\n");
  expect_output("touch -t 209901010000 a*/* && ninja > /dev/null && cat log", "built\nbuilt\n");
}

Test(mtc, refuses_a_path_that_make_would_misread) {
  put_file("a;b.mt", "");
  put_file("a=b.mt", "");
  put_file("a.mt", "");
  expect_refusal("mtc 'a;b.mt' -o out --depfile d", 1, "cannot name 'a;b.mt'");
  expect_refusal("mtc 'a=b.mt' -o out --depfile d", 1, "cannot name 'a=b.mt'");
  expect_refusal("mtc a.mt -o 100% --depfile d", 1, "cannot name '100%'");
  expect_output("LC_ALL=C ls", "a.mt\na;b.mt\na=b.mt\n");
}

// ---- Listings ----

Test(mtc, lists_source_and_bytecode_alike) {
  put_game();
  const char *listing = shell("mtc --disassemble game/main.mt").out;
  cr_expect(strstr(listing, "  ; 2: print(bat.speed())\n"), "%s", listing);
  cr_expect(strstr(listing, "  ; 2: fn speed() { return tuning.FAST }\n"), "%s", listing);
  cr_expect(strstr(listing, "RETURN"), "%s", listing);
  expect_output("mtc game/main.mt && mtc --disassemble game/main.mtb", listing);

  listing = shell("mv game/main.mtb . && mtc --disassemble main.mtb").out;
  cr_expect(strstr(listing, "  ; 2\n") && !strstr(listing, "print(bat"), "%s", listing);
  expect_refusal("head -c 40 main.mtb | mtc --disassemble -", 1, "<stdin>: ");
}

Test(mtc, lists_any_text_safely_and_briefly) {
  put_file("a.mt", text_printf("\r\n\rprint(\"\\u{1b}\\n\\\"\") // \033\nprint(\"%09000d\")", 0));
  const char *listing = shell("mtc --disassemble a.mt").out;
  cr_expect(strstr(listing, "  ; 3: print(\"\\u{1b}\\n\\\"\") // \\u{1b}\n"), "%s", listing);
  cr_expect(strstr(listing, ", \"\\u{1b}\\n\\\"\"\n"), "%s", listing);
  cr_expect_lt(strlen(listing), 1000);
}

Test(mtc, lists_every_example_and_benchmark) {
  expect_output("for script in \"$CHECKOUT\"/lang-examples/*.mt \"$CHECKOUT\"/tests/bench/*/*.mt;"
                "do mtc --disassemble \"$script\" -o out && grep -q RETURN out || exit; done",
                "");
}

// ---- Diagnostics ----

// The two lines under the first message.
static const char *excerpt_for(const char *source) {
  put_file("a.mt", source);
  return shell("mtc a.mt 2>&1 | sed -n 2,3p").out;
}

Test(mtc, lines_the_caret_up) {
  expect_text(excerpt_for("\tprint(1,\tnothing)"), "    1 |     print(1,    nothing)\n"
                                                   "      |                 ^~~~~~~\n");
  expect_text(excerpt_for("print(\"弾幕😀e\u0301\", 速度)"),
              "    1 | print(\"弾幕😀e\u0301\", 速度)\n"
              "      |                  ^~~~\n");
  expect_text(excerpt_for("print(\"\033[2J\", nothing)"), "    1 | print(\"\\u{1b}[2J\", nothing)\n"
                                                          "      |                    ^~~~~~~\n");
}

Test(mtc, shows_only_the_near_part_of_a_long_line) {
  const char *excerpt = excerpt_for(text_printf("print(%100000s nothing %100000s)", "", ""));
  expect_text(excerpt,
              text_printf("    1 | ...%60snothing%93s...\n      | %63s^~~~~~~\n", "", "", ""));
}

Test(mtc, reports_several_errors_by_paths_that_open) {
  put_file("game/main.mt", "import \"parts/a.mt\"\nprint(\"é\", one)\nprint(two)\n");
  put_file("game/parts/a.mt", "\n\nprint(three)\n");
  expect_output("mtc game/main.mt 2>&1 | grep -o '^.*: error: ' | sort",
                "game/main.mt:2:12: error: \ngame/main.mt:3:7: error: \n"
                "game/parts/a.mt:3:7: error: \n");
}

Test(mtc, succeeds_despite_a_warning) {
  put_file("a.mt", "fn f(p) { return p.nowhere }");
  expect_refusal("mtc a.mt && test -s a.mtb", 0, ": warning: ");
}

Test(mtc, hints_at_near_names_and_foreign_habits) {
  const char *const cases[][2] = {
      {"let speed = 1\nprint(sped)", "did you mean"},
      {"function f() { }", "fn"},
      {"local x = 1", "var"},
      {"print(true and false)", "&&"},
      {"var i = 0\ni++", "+= 1"},
      {"let a = []\na.push(1)", "push(a"},
      {"wait(30)", "sleep"},
      {"print(“hi”)", "\""},
      {"print（1）", "("},
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    put_file("a.mt", cases[i][0]);
    const char *said = shell("mtc a.mt 2>&1 | grep -v ' | '").out;
    cr_expect(strstr(said, cases[i][1]), "%s\n%s", cases[i][0], said);
  }
}

Test(mtc, colours_only_a_terminal) {
  put_file("a.mt", "print(nothing)");
  cr_expect(strstr(shell("script -qec 'mtc a.mt' /dev/null").out, "\033[1;31merror: \033[0m"));
  const char *const plain[] = {"mtc a.mt 2>&1", "NO_COLOR=1 script -qec 'mtc a.mt' /dev/null",
                               "TERM=dumb script -qec 'mtc a.mt' /dev/null"};
  for (size_t i = 0; i < sizeof plain / sizeof *plain; i++) {
    const char *said = shell(plain[i]).out;
    cr_expect(strstr(said, "a.mt:1:7: error: ") && !strchr(said, '\033'), "%s", plain[i]);
  }
}
