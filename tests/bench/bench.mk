# make bench    times MT beside its peers; ONLY='tasks fib' picks parts or workloads, RUNS=5 the runs

RUNS ?= 3
BENCH = $(BUILD)/tests/bench
BENCH_HOSTS = $(BENCH)/scale/stage_host $(BENCH)/host/mt_host $(BENCH)/scale/probe $(BENCH)/scale/rollback
BENCH_BYTECODE = $(patsubst %.mt,$(BUILD)/%.mtb,$(wildcard tests/bench/host/*.mt tests/bench/scale/*.mt))

# A peer is built only where its library or compiler is installed.
BENCH_PEERS = $(BENCH)/peers/state_machine \
              $(if $(shell command -v $(CXX)),$(BENCH)/peers/coroutines) \
              $(foreach lua,lua5.4 luajit, \
                $(if $(shell pkg-config --modversion $(lua) 2> /dev/null),$(BENCH)/host/$(lua)_host))

LINT_PACKAGES += flake8 mypy pkgconf
PACKAGES += $(if $(filter bench,$(MAKECMDGOALS)), \
              python3 pkgconf ruby lua5.4 liblua5.4-dev luajit libluajit-5.1-dev)

.PHONY: bench bench-programs lint-bench

bench: bench-programs
	@python3 -B tests/bench/run.py --build $(BUILD) --runs $(RUNS) $(ONLY)

# The peers are looked for only now, after `setup`, and not by every run of make.
bench-programs: $(BUILD)/mtvm $(BENCH_HOSTS) $(BENCH_BYTECODE)
	@$(MAKE) --silent --no-print-directory $(BENCH_PEERS)

check: $(BENCH_HOSTS) $(BENCH_BYTECODE) $(BENCH)/peers/state_machine

$(BENCH)/scale/stage_host: $(STAGE_OBJECTS)
$(BENCH_HOSTS): %: %.o $(BUILD)/libmtvm.a
	$(LINK) $(filter %.o,$^) $(filter %.a,$^) -lm $(LDLIBS)

-include $(BENCH_HOSTS:=.d)

$(BENCH_BYTECODE): $(BUILD)/%.mtb: %.mt $(BUILD)/mtc
	@mkdir -p $(@D)
	$(BUILD)/mtc -o $@ $<

$(BENCH)/scale/growth.mtb: $(wildcard tests/bench/scale/growth/*.mt)

# Lua is linked statically, as MT is, so that neither pays for calls into a shared library.
$(BENCH)/host/lua5.4_host $(BENCH)/host/luajit_host: $(BENCH)/host/%_host: \
    tests/bench/host/lua_host.c tests/bench/host/game.h $(BUILD)/flags
	@mkdir -p $(@D)
	$(LINK) -std=c23 -Wall -Wextra $(WERROR) -I. $$(pkg-config --cflags $*) $< \
	  -Wl,-Bstatic $$(pkg-config --libs $*) -Wl,-Bdynamic -lm -ldl

$(BENCH)/peers/state_machine: $(BENCH)/peers/bullets.o
	$(LINK) $^ -lm

$(BENCH)/peers/coroutines: tests/bench/peers/bullets.cpp
	@mkdir -p $(@D)
	$(CXX) -std=c++23 -O2 -Wall -Wextra $(WERROR) $< -o $@

tidy/tests/bench/scale/%: OWN_CFLAGS = $(TEST_CFLAGS)

lint: lint-bench

lint-bench: | $(filter setup clean,$(MAKECMDGOALS))
	flake8 --max-line-length 100 tests/bench
	mypy --strict --cache-dir $(BUILD)/mypy tests/bench
