# make          builds mtc, mtvm, libmtvm.a and libmtvm.so in $(BUILD)
# make setup    installs the Debian packages that are missing; `make setup lint` adds the linters
# make run      runs an example
# make test     runs the tests on the optimised build, then again under ASan and UBSan
# make check    runs them once; ONLY='scripts/*' picks some
# make test-portable    checks that other compilers and processors give the same bits
# make playground, make test-playground: see docs/playground.md
# make install, make uninstall, make dist, make amalgamation: see docs/installing.md
# make lint, make format, make clean

VERSION := $(shell sed -n 's/^.define MT_VERSION "\(.*\)"/\1/p' vm/include/mtvm.h)
# Hosts lay out the header's structs themselves, so each minor version has a soname of its own.
ABI_VERSION = $(basename $(VERSION))

BUILD ?= build
CFLAGS ?= -O2 -DNDEBUG
WINDOWS := $(findstring -w64-,$(shell $(CC) -dumpmachine 2> /dev/null))
EXE = $(if $(WINDOWS),.exe)
SANITIZE = -O1 -g1 -fno-omit-frame-pointer -fsanitize=address,undefined,float-cast-overflow \
           -fno-sanitize-recover=all

# Results must not depend on the compiler, so no fused multiply-add and never -ffast-math.
MT_CFLAGS = -std=c23 -Wall -Wextra -ffp-contract=off -fno-math-errno -fvisibility=hidden -fPIC \
            -Ivm/include -Ivm -I.
TEST_CFLAGS = -D_GNU_SOURCE -DBUILD_FOLDER='"$(BUILD)"'
# Without these, gcc merges the jumps that end the instructions, which then predict badly, and loads
# doubles by way of integer registers.
INTERPRETER_CFLAGS = $(if $(findstring clang,$(shell $(CC) --version)),, \
                       -fno-gcse -fno-crossjumping -fno-tree-vectorize -fno-tree-ter)

PACKAGES = libc6-dev re2c libcriterion-dev libmpfr-dev ninja-build \
           clang-22 git locales mandoc pkg-config libedit-dev jq vim \
           $(if $(filter lint format,$(MAKECMDGOALS)),$(LINT_PACKAGES))
LINT_PACKAGES = clang-format-22 clang-tidy-22 shellcheck liblua5.4-dev mingw-w64-x86-64-dev

LIBRARY_SOURCES = $(wildcard $(patsubst %,vm/%/*.c,base bytecode runtime lib api)) \
                  $(filter-out compiler/mtc.c,$(wildcard compiler/*.c))
TOOL_SOURCES = $(filter-out %/system.c %/system_windows.c,$(wildcard vm/cli/common/*.c)) \
               vm/cli/common/system$(if $(WINDOWS),_windows).c
MTC_SOURCES = compiler/mtc.c $(wildcard compiler/tool/*.c) $(TOOL_SOURCES)
MTVM_SOURCES = $(wildcard vm/cli/*.c vm/cli/stage/*.c) $(TOOL_SOURCES)
# These test the build itself, so a sanitizer has nothing to add to them.
BUILD_TESTS = tests/unit/api_threads_test.c tests/unit/build_test.c tests/unit/package_test.c
TEST_SOURCES = $(filter-out $(if $(findstring -fsanitize,$(CFLAGS))$(findstring --coverage,$(CFLAGS)),$(BUILD_TESTS)), \
                 $(wildcard tests/unit/*.c))
SOURCES = $(sort $(LIBRARY_SOURCES) $(MTC_SOURCES) $(MTVM_SOURCES) $(TEST_SOURCES))

# The files of the tree whose names end in any of these.
files_ending = $(sort $(foreach end,$(1),$(shell find vm compiler lang-examples tests docs -name '*$(end)')))

objects = $(patsubst %.c,$(BUILD)/%.o,$(1))
LIBRARY_OBJECTS = $(call objects,$(LIBRARY_SOURCES) $(patsubst %.re,%.c,$(wildcard compiler/*.re)))
COMPILE = $(CC) $(MT_CFLAGS) $(WERROR) $(OWN_CFLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -o $@

.PHONY: all setup run test test-optimised test-sanitized check coverage lint tidy format clean FORCE
.DELETE_ON_ERROR:

all: $(BUILD)/mtc$(EXE) $(BUILD)/mtvm$(EXE) $(BUILD)/libmtvm.a $(if $(WINDOWS),,$(BUILD)/libmtvm.so)

# ---- Building ------------------------------------------------------------------------------------

# Every object depends on this file, which changes when the flags do. `setup` and `clean` go first.
$(BUILD)/flags: export FLAGS = $(CC) $(MT_CFLAGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) $(LDLIBS)
$(BUILD)/flags: FORCE | $(filter setup clean,$(MAKECMDGOALS))
	@mkdir -p $(@D)
	@printf '%s\n' "$$FLAGS" | cmp -s - $@ || printf '%s\n' "$$FLAGS" > $@

$(BUILD)/vm/runtime/interpreter.o: OWN_CFLAGS = $(INTERPRETER_CFLAGS)
$(BUILD)/tests/%.o: OWN_CFLAGS = $(TEST_CFLAGS)

$(BUILD)/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(COMPILE)

# A tarball holds the lexer ready made. It is named after its source, so an edit brings re2c back.
SHIPPED_LEXER := compiler/lexer.$(firstword $(shell cksum < compiler/lexer.re)).inc
RE2C = re2c -8 -W --no-generation-date --no-version

$(BUILD)/compiler/lexer.c: compiler/lexer.re | $(BUILD)/flags
	@mkdir -p $(@D)
	$(if $(wildcard $(SHIPPED_LEXER)),cp $(SHIPPED_LEXER) $@,$(RE2C) $< -o $@)

$(BUILD)/compiler/lexer.o: $(BUILD)/compiler/lexer.c $(BUILD)/flags
	$(COMPILE)

$(BUILD)/libmtvm.a: $(LIBRARY_OBJECTS)
	rm -f $@
	$(AR) rcs $@ $^

$(BUILD)/libmtvm.so: $(LIBRARY_OBJECTS)
	$(LINK) -shared -Wl,-soname,libmtvm.so.$(ABI_VERSION) $^ -lm $(LDLIBS)
	ln -sf libmtvm.so $@.$(ABI_VERSION)

$(BUILD)/mtc$(EXE): $(call objects,$(MTC_SOURCES)) $(BUILD)/libmtvm.a
	$(LINK) $^ -lm $(LDLIBS)

$(BUILD)/mtvm$(EXE): $(call objects,$(MTVM_SOURCES)) $(BUILD)/libmtvm.a
	$(LINK) $(filter %.o,$^) $(filter %.a,$^) $(GIF_LIBRARY) -lm $(LDLIBS)

$(BUILD)/mtc.exe $(BUILD)/mtvm.exe: $(BUILD)/windows.o
$(BUILD)/windows.o: vm/cli/common/windows.rc $(BUILD)/flags
	$(patsubst %ar,%windres,$(AR)) $< $@

-include $(patsubst %.o,%.d,$(sort $(LIBRARY_OBJECTS) $(call objects,$(SOURCES))))

# ---- Running and testing -------------------------------------------------------------------------

setup:
	@.ci/install $(PACKAGES)

run: all
	$(BUILD)/mtvm lang-examples/missiles.mt

$(BUILD)/tests/runner: $(call objects,$(TEST_SOURCES)) $(BUILD)/libmtvm.a
	$(LINK) $(filter %.o,$^) $(filter %.a,$^) $(GIF_LIBRARY) -lcriterion -lmpfr -lm $(LDLIBS)

# The shared library exports only mtvm.h, so this links only while mtvm uses nothing else.
$(BUILD)/tests/mtvm-shared: $(call objects,$(MTVM_SOURCES)) $(BUILD)/libmtvm.so
	@mkdir -p $(@D)
	$(LINK) $(filter %.o,$^) $(GIF_LIBRARY) -L$(BUILD) -lmtvm -Wl,-rpath,'$$ORIGIN/..' -lm $(LDLIBS)

# Criterion overlooks a leak, which is found after its test has passed, unless the process aborts.
check: all $(BUILD)/tests/runner $(BUILD)/tests/mtvm-shared
	ASAN_OPTIONS=abort_on_error=1 $(BUILD)/tests/runner $(if $(ONLY),--filter '$(ONLY)')

# Warnings are errors only from here on, so that a newer compiler cannot break a user's build.
test: test-optimised test-sanitized
test-optimised: | $(filter setup clean,$(MAKECMDGOALS))
	$(MAKE) check WERROR=-Werror
test-sanitized: | $(filter setup clean,$(MAKECMDGOALS))
	$(MAKE) check WERROR=-Werror BUILD=$(BUILD)/sanitized CFLAGS='$(SANITIZE)'

# Lines of vm/ and compiler/ that the tests reach. It needs gcovr.
coverage:
	rm -f $$(find $(BUILD)/coverage -name '*.gcda' 2> /dev/null)
	$(MAKE) check BUILD=$(BUILD)/coverage CC=gcc CFLAGS='-O0 --coverage'
	gcovr --filter vm/ --filter compiler/ --gcov-ignore-parse-errors $(BUILD)/coverage

# ---- Linting -------------------------------------------------------------------------------------

FORMATTED = $(call files_ending,.c .h .cpp .hpp)
TIDY_GOALS := $(addprefix tidy/,$(call files_ending,.c))

lint: | $(filter setup clean,$(MAKECMDGOALS))
	clang-format-22 --dry-run --Werror $(FORMATTED)
	shellcheck .ci/run .ci/install $(call files_ending,.sh)
	$(MAKE) all $(BUILD)/clang/tests/runner WERROR=-Werror BUILD=$(BUILD)/clang CC=clang-22 CFLAGS=-O0
	$(MAKE) tidy

# `make tidy/FILE` checks one file. One that needs other headers sets OWN_CFLAGS, as these do.
tidy/tests/unit/%: OWN_CFLAGS = $(TEST_CFLAGS)
tidy/tests/bench/host/lua_host.c: OWN_CFLAGS = $$(pkg-config --cflags lua5.4)
tidy/vm/cli/common/system_windows.c: OWN_CFLAGS = --target=x86_64-w64-mingw32 \
                                                  -isystem /usr/share/mingw-w64/include

.PHONY: $(TIDY_GOALS)
tidy: $(TIDY_GOALS)
$(TIDY_GOALS): tidy/%:
	clang-tidy-22 --quiet $* -- $(MT_CFLAGS) $(OWN_CFLAGS)

format: | $(filter setup,$(MAKECMDGOALS))
	clang-format-22 -i $(FORMATTED)

clean:
	rm -rf $(BUILD)

include vm/package/package.mk
include vm/stage/stage.mk
-include tests/bench/bench.mk
-include tests/portable/portable.mk
-include docs/playground/playground.mk
-include tests/fuzz/fuzz.mk
