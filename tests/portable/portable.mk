# make test-portable    checks that six builds give the same bits, and cross-compiles for Windows

PORTABLE_HOST = tests/portable/host

# Each of these is built in the folder of its name. `make lint` and the playground share two of them.
# The slowest to compile comes first.
PORTABLE_BUILDS = wasm32 arm64 gcc-O0 clang clang-O2
BUILD_gcc-O0 = CC=gcc CFLAGS=-O0
BUILD_clang = CC=clang CFLAGS=-O0
BUILD_clang-O2 = CC=clang CFLAGS='-O2 -DNDEBUG'
# This is the pass of -O2 that would fuse a multiply and an add.
BUILD_arm64 = CC=aarch64-linux-gnu-gcc AR=aarch64-linux-gnu-ar LDFLAGS=-static \
              CFLAGS='-O1 -fexpensive-optimizations'
# The stack goes first, so that an overflow traps and does not run into the data.
BUILD_wasm32 = CC='clang --target=wasm32-wasi' AR=llvm-ar CFLAGS='-O2 -DNDEBUG -fno-PIC -msimd128' \
               LDFLAGS=-Wl,--stack-first,-z,stack-size=1048576
BUILD_windows = CC=x86_64-w64-mingw32-gcc AR=x86_64-w64-mingw32-ar CFLAGS=-O0

WASM_PACKAGES = clang lld llvm wasi-libc libclang-rt-dev-wasm32 nodejs
PACKAGES += $(if $(filter test-portable,$(MAKECMDGOALS)),$(WASM_PACKAGES) \
              gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user gcc-mingw-w64-x86-64-win32)

PORTABLE_GOALS = $(addprefix portable/,$(PORTABLE_BUILDS))
.PHONY: test-portable $(PORTABLE_GOALS) portable/windows

test-portable: $(BUILD)/$(PORTABLE_HOST) $(PORTABLE_GOALS) portable/windows
	tests/portable/compare.sh $(BUILD)/tests/portable $(BUILD) $(addprefix $(BUILD)/,$(PORTABLE_BUILDS))

$(PORTABLE_GOALS): portable/%: | $(filter setup clean,$(MAKECMDGOALS))
	$(MAKE) $(BUILD)/$*/$(PORTABLE_HOST) BUILD=$(BUILD)/$* WERROR=-Werror $(BUILD_$*)

portable/windows: | $(filter setup clean,$(MAKECMDGOALS))
	$(MAKE) all BUILD=$(BUILD)/windows WERROR=-Werror $(BUILD_windows)

$(BUILD)/$(PORTABLE_HOST): %: %.o $(BUILD)/libmtvm.a
	$(LINK) $^ -lm $(LDLIBS)

-include $(BUILD)/$(PORTABLE_HOST).d
