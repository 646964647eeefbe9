// Installing, the tarball, the amalgamation and the manual, as a user meets them.
#include "mtvm.h"
#include "tests/unit/support.h"

#include <string.h>

#define STRICT "-Wall -Wextra -Werror"
#define CLANG "clang-22 -std=c23"
#define MAKE "make -s BUILD=build CFLAGS=-O0 DESTDIR="

// Runs a command whose output does not matter.
#define require(command) \
  cr_assert(             \
      check_outcome(shell(text_printf("(%s) >&2", command)), 0, "", nullptr, __FILE__, __LINE__))

static const char *abi_version() {
  const char *version = MT_VERSION;
  return text_printf("%.*s", (int)(strrchr(version, '.') - version), version);
}

// A host that runs the bytecode in the array `game`.
static void put_host() {
  put_file("host/game.mt", "sleep 2 frames\nprint(\"frame ${frame()}\")\n");
  put_file("host/host.c", "#include <mtvm.h>\n"
                          "#include <stdio.h>\n"
                          "extern const unsigned char game[];\n"
                          "extern const size_t game_size;\n"
                          "static void print(void *user, const char *text, size_t size) {\n"
                          "  fwrite(text, 1, size, user);\n"
                          "}\n"
                          "int main(void) {\n"
                          "  mt_config config = mt_default_config();\n"
                          "  config.print = print;\n"
                          "  config.user = stdout;\n"
                          "  mt_vm *vm = mt_new(&config);\n"
                          "  if (!vm || mt_load(vm, game, game_size) != MT_OK) return 1;\n"
                          "  do mt_step(vm); while (mt_task_count(vm) > 0);\n"
                          "  mt_free(vm);\n"
                          "}\n");
}

// ---- Installing ----

// The checkout goes through a new repository, so that what is not yet committed is tested too.
static void clone_checkout() {
  require("export GIT_CONFIG_GLOBAL=/dev/null && git init -q --bare origin && cd \"$CHECKOUT\" &&"
          "git=\"git --work-tree=. -c user.name=test -c user.email=test@example.invalid\" &&"
          "GIT_DIR=$OLDPWD/origin $git add -- .ci .gitignore Makefile README.md compiler docs"
          "  lang-examples tests vm ':!compiler/lexer.*.inc' &&"
          "GIT_DIR=$OLDPWD/origin $git commit -qm Snapshot && cd - && git clone -q origin clone");
}

// pkg-config escapes spaces for a shell, hence `eval`.
static void check_pkg_config(const char *libdir) {
  const char *start =
      text_printf("export LD_LIBRARY_PATH=\"$PWD/%s\" PKG_CONFIG_PATH=\"$PWD/%s/pkgconfig\" &&"
                  "cd host &&",
                  libdir, libdir);
  expect_output(text_printf("%s pkg-config --modversion mtvm", start), MT_VERSION "\n");
  expect_output(text_printf("%s mtc --embed game game.mt && files='host.c game.mtb.c' &&"
                            "eval \"cc $files $(pkg-config --cflags --libs mtvm)\" && ./a.out &&"
                            "readelf -d a.out | grep -o 'libmtvm[.a-z0-9]*' && eval \"cc -static "
                            "$files $(pkg-config --static --cflags --libs mtvm)\" && ./a.out",
                            start),
                text_printf("frame 2\nlibmtvm.so.%s\nframe 2\n", abi_version()));
}

static void check_cmake(const char *prefix) {
  put_file("host/CMakeLists.txt",
           "cmake_minimum_required(VERSION 4.4)\n"
           "project(host C)\n"
           "foreach(version 0.0.1 999 0.0.1...<" MT_VERSION ")\n"
           "  find_package(mtvm ${version} QUIET)\n"
           "  if(mtvm_FOUND)\n"
           "    message(FATAL_ERROR \"${mtvm_VERSION} was taken for ${version}\")\n"
           "  endif()\n"
           "endforeach()\n"
           "find_package(mtvm 0.0.1...999 REQUIRED)\n"
           "find_package(mtvm " MT_VERSION " EXACT REQUIRED)\n"
           "add_custom_command(OUTPUT game.c\n"
           "  COMMAND mtvm::mtc --embed game ${CMAKE_SOURCE_DIR}/game.mt -o game.c VERBATIM)\n"
           "foreach(kind static shared)\n"
           "  add_executable(${kind} host.c game.c)\n"
           "  target_link_libraries(${kind} mtvm::${kind})\n"
           "endforeach()\n");
  require(text_printf("cmake -S host -B out -G Ninja -DCMAKE_PREFIX_PATH=\"$PWD/%s\" &&"
                      "cmake --build out",
                      prefix));
  expect_output("for kind in static shared; do"
                "  out/$kind && readelf -d out/$kind | grep -c 'NEEDED.*libmtvm';"
                "done",
                "frame 2\n0\nframe 2\n1\n");
}

Test(package, installs_from_a_clone) {
  clone_checkout();
  put_host();
  require(MAKE " -C clone install PREFIX=\"$PWD/my games\" && rm -rf clone");
  expect_output("my*/bin/mtvm --fast host/game.mt", "frame 2\n");
  check_pkg_config("my games/lib");
  require("mv 'my games' 'moved away'");
  check_cmake("moved away");
}

Test(package, installs_from_a_tarball_without_re2c) {
  clone_checkout();
  put_host();
  require(MAKE " -C clone dist && git clone -q origin again && touch -t 200001010000 again/* &&"
               "umask 077 && TZ=Asia/Tokyo make -s -C again dist BUILD=other &&"
               "cmp clone/build/*.tar.gz again/other/*.tar.gz && tar xf clone/build/*.tar.gz");
  expect_refusal("echo >> clone/README.md && " MAKE " -C clone dist", 2, "commit your changes");

  put_file("bin/re2c", "#!/bin/sh\necho re2c was run >&2\nexit 1\n");
  const char *make = "chmod +x bin/re2c && PATH=$PWD/bin:$PATH " MAKE " -C mtvm-" MT_VERSION;
  require(text_printf("%s install PREFIX=\"$PWD/usr\"", make));
  check_pkg_config("usr/lib");
  check_cmake("usr");
  expect_refusal(text_printf("echo >> mtvm-" MT_VERSION "/compiler/lexer.re && %s", make), 2,
                 "re2c was run");
}

// These install the build under test, as it is.
#define MAKE_AS_BUILT "make -s -C \"$CHECKOUT\" -o all BUILD=" BUILD_FOLDER
#define STAGED " DESTDIR=\"$PWD/a stage\" PREFIX=\"/it's R&D\" LIBDIR=\"/it's R&D/lib/64\""

Test(package, stages_under_destdir_and_uninstalls) {
  put_file("a stage/it's R&D/bin/other", "");
  require("chmod 600 a*/*/bin/other && umask 077 && BINDIR=/stray " MAKE_AS_BUILT
          " install" STAGED);
  expect_output("cd a*/* && find . ! -type d -printf '%P %m\\n' | LC_ALL=C sort",
                text_printf("bin/mtc 755\nbin/mtvm 755\nbin/other 600\ninclude/mtvm.h 644\n"
                            "lib/64/cmake/mtvm/mtvm-config-version.cmake 644\n"
                            "lib/64/cmake/mtvm/mtvm-config.cmake 644\n"
                            "lib/64/libmtvm.a 644\nlib/64/libmtvm.so 777\n"
                            "lib/64/libmtvm.so.%s 777\nlib/64/libmtvm.so." MT_VERSION " 755\n"
                            "lib/64/pkgconfig/mtvm.pc 644\nshare/man/man1/mtc.1 644\n"
                            "share/man/man1/mtvm.1 644\nshare/man/man3/libmtvm.3 644\n",
                            abi_version()));
  expect_output("eval \"printf '%s\\n' $(PKG_CONFIG_PATH=$(echo a*/*/lib/64/pkgconfig)"
                "  pkg-config --cflags --libs mtvm)\"",
                "-I/it's R&D/include\n-L/it's R&D/lib/64\n-lmtvm\n");
  expect_output("! grep -rlI 'a stage' a*", "");
  require(MAKE_AS_BUILT " uninstall" STAGED);
  expect_output("find a* ! -type d -o -name mtvm", "a stage/it's R&D/bin/other\n");
}

Test(package, refuses_a_prefix_that_would_not_work) {
  expect_refusal(MAKE_AS_BUILT " install DESTDIR=\"$PWD/\" PREFIX=here", 2, "not an absolute path");
  expect_refusal(MAKE_AS_BUILT " install DESTDIR=\"$PWD\" PREFIX='/a;b'", 2, "would misread");
  expect_output("ls", "");
}

// ---- The libraries ----

Test(package, the_shared_library_exports_the_header_and_nothing_else) {
  expect_output(
      "sed -n 's/^MT_API [^(]*\\(mt_[a-z0-9_]*\\)(.*/\\1/p' \"$CHECKOUT/vm/include/mtvm.h\" |"
      "  sort > declared && grep -x mt_step declared &&"
      "nm -D --defined-only -j \"$BUILD/libmtvm.so\" | sort | diff declared -",
      "mt_step\n");
}

Test(package, the_static_library_keeps_to_its_prefix) {
  expect_output("nm -g --defined-only -j \"$BUILD/libmtvm.a\" | grep -v '^$' | cut -c 1-3 | uniq",
                "mt_\n");
}

Test(package, a_static_host_of_bytecode_holds_no_compiler) {
  put_host();
  require("nm -g --defined-only -j \"$BUILD\"/compiler/*.o | grep ^mt_ > compiler");
  const char *link = "cc -I\"$CHECKOUT/vm/include\" host/*.c \"$BUILD/libmtvm.a\" -lm";
  expect_output(text_printf("mtc --embed game host/game.mt && %s && ./a.out &&"
                            "! nm -j a.out | grep -Fxf compiler",
                            link),
                "frame 2\n");
  require(text_printf("%s -u mt_load_source && nm -j a.out | grep -Fxf compiler", link));
}

// ---- The amalgamation ----

static void amalgamate() {
  require("make -s -C \"$CHECKOUT\" amalgamation BUILD=\"$PWD/made\" && mv made/amalgamation/* .");
}

Test(package, the_amalgamation_compiles_alone_without_warnings) {
  amalgamate();
  put_host();
  expect_output("gcc -std=c23 " STRICT " -fsyntax-only mtvm.c", "");
  expect_output(CLANG " " STRICT " -fsyntax-only mtvm.c", "");
  expect_output(CLANG " -D_GNU_SOURCE " STRICT " -c mtvm.c &&"
                      "mtc --embed game host/game.mt && cc -I. host/*.c mtvm.o -lm && ./a.out",
                "frame 2\n");
}

Test(package, the_amalgamation_refuses_inexact_arithmetic) {
  amalgamate();
  const char *commands[] = {"gcc -ffast-math", "gcc -Ofast", "gcc -funsafe-math-optimizations",
                            CLANG " -ffast-math", CLANG " -ffinite-math-only"};
  for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
    expect_refusal(text_printf("%s -E mtvm.c -o out", commands[i]), 1, "add -fno-fast-math");
  }
  expect_output("gcc -Ofast -fno-fast-math -E mtvm.c -o out", "");
}

Test(package, the_amalgamation_names_the_standard_that_it_needs) {
  amalgamate();
  expect_refusal("gcc -std=c17 -E mtvm.c -o out", 1, "compile it with -std=c23");
}

// Both compilers fuse a multiply and an add by default, where the processor can: clang even at -O0.
static void check_same_bits(const char *compiler) {
  amalgamate();
  put_file("numbers.mt", "repeat 2000 {\n"
                         "  let x = random() * 20 - 10\n"
                         "  let y = random()\n"
                         "  print(x * y + x, x % y, sin(x), cos(x), tan(x), exp(x), log(y),\n"
                         "        pow(y, x), atan2(y, x), asin(y), lerp(x, 3, y))\n"
                         "}\n");
  put_host();
  expect_output(text_printf("mtc --embed game numbers.mt && mtvm numbers.mt > expected &&"
                            "%s -march=native -DNDEBUG " STRICT
                            "  -I. mtvm.c host/host.c numbers.mtb.c -lm &&"
                            "./a.out | cmp expected - && wc -l < expected",
                            compiler),
                "2000\n");
}

Test(package, the_amalgamation_gives_the_same_bits_under_gcc) { check_same_bits("gcc -O2"); }
Test(package, the_amalgamation_gives_the_same_bits_under_clang) { check_same_bits(CLANG " -O0"); }

// ---- The manual ----

Test(package, the_man_pages_are_well_formed) {
  expect_output("mandoc -T lint -W warning \"$CHECKOUT\"/docs/man/*", "");
}

Test(package, the_man_pages_list_the_options_of_help) {
  expect_output("for tool in mtc mtvm; do"
                "  $tool --help | grep -oE '^ +(-[[:alpha:]], )?-[-[:alnum:]]+' |"
                "    grep -oE -e '-[-[:alnum:]]+' | sort > help && grep -x -e --version help &&"
                "  grep '^.It Fl' \"$CHECKOUT/docs/man/$tool.1\" | grep -oE 'Fl [^ ]+' |"
                "    sed 's/Fl /-/' | sort | diff help - || exit;"
                "done",
                "--version\n--version\n");
}

Test(package, the_man_page_of_the_library_names_only_what_the_header_has) {
  expect_output("grep -oE '\\<(mt|MT)_\\w+' \"$CHECKOUT/docs/man/libmtvm.3\" > names &&"
                "for name in $(cat names); do"
                "  grep -qw $name \"$CHECKOUT/vm/include/mtvm.h\" || echo $name;"
                "done",
                "");
}
