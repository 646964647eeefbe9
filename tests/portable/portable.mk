# make test-portable    checks that six builds give the same bits, and cross-compiles for Windows

PORTABLE_HOST = tests/portable/host

# Each of these is built in the folder of its name. `make lint` and the playground share two of them.
# The slowest to compile comes first.
PORTABLE_BUILDS = wasm32 arm64 gcc-O0 clang clang-O2
BUILD_gcc-O0 = CC=gcc CFLAGS=-O0
BUILD_clang = CC=clang-22 CFLAGS=-O0
BUILD_clang-O2 = CC=clang-22 CFLAGS='-O2 -DNDEBUG'
# Debian's cross gccs are too old for C23, so only their libraries and linkers are used. Even at
# -O0, clang would fuse a multiply and an add.
BUILD_arm64 = CC='clang-22 --target=aarch64-linux-gnu' AR=aarch64-linux-gnu-ar LDFLAGS=-static CFLAGS=-O0
BUILD_windows = CC='clang-22 --target=x86_64-w64-mingw32' AR=x86_64-w64-mingw32-ar CFLAGS=-O0
# The stack goes first, so that an overflow traps and does not run into the data.
BUILD_wasm32 = CC='clang-22 $(WASM_TARGET)' AR=llvm-ar-22 CFLAGS='-O2 -DNDEBUG -fno-PIC -msimd128' \
               LDFLAGS=-Wl,--stack-first,-z,stack-size=1048576

# Debian's wasi-libc is installed under the target's old name.
WASM_TARGET = --target=wasm32-wasi -Wno-deprecated
WASM_PACKAGES = lld-22 llvm-22 wasi-libc libclang-rt-22-dev-wasm32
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
