# make bench    times MT beside its peers; ONLY='tasks fib' picks parts or workloads, RUNS=5 the runs

BENCH = $(BUILD)/tests/bench
BENCH_MT_PROGRAMS = $(BENCH)/host/mt_host $(BENCH)/scale/probe
# A peer is built only where its library is installed.
BENCH_LUA_HOSTS = $(shell for lua in lua5.4 luajit; do \
                    pkg-config --exists $$lua 2> /dev/null && echo $(BENCH)/host/$${lua}_host; done)

.PHONY: bench-programs

$(BENCH_MT_PROGRAMS): %: %.o $(BUILD)/libmtvm.a
	$(LINK) $^ -lm $(LDLIBS)

-include $(BENCH_MT_PROGRAMS:=.d)

# Lua is linked statically, as MT is, so that neither pays for calls into a shared library.
$(BENCH)/host/lua5.4_host $(BENCH)/host/luajit_host: $(BENCH)/host/%_host: \
    tests/bench/host/lua_host.c tests/bench/host/game.h $(BUILD)/flags
	@mkdir -p $(@D)
	$(LINK) -std=c11 -Wall -Wextra $(WERROR) -I. $$(pkg-config --cflags $*) $< \
	  -Wl,-Bstatic $$(pkg-config --libs $*) -Wl,-Bdynamic -lm -ldl

bench-programs: $(BUILD)/mtvm $(BENCH_MT_PROGRAMS) $(BENCH_LUA_HOSTS)
