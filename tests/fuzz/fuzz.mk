# make fuzz    runs each fuzzer for a short seeded pass; FUZZ_SECONDS=900 for a real one

FUZZERS = source bytecode snapshot api
FUZZ = $(BUILD)/fuzz
FUZZ_CFLAGS = -O1 -g1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all \
              -fno-sanitize-coverage=trace-cmp
FUZZ_LENGTH = $(if $(FUZZ_SECONDS),-max_total_time=$(FUZZ_SECONDS),-seed=1 -runs=4000)
FUZZ_PROGRAMS = $(addprefix tests/fuzz/,$(FUZZERS) seed)
PACKAGES += $(if $(filter fuzz,$(MAKECMDGOALS)),libclang-rt-22-dev)

.PHONY: fuzz fuzz-seeds $(FUZZERS:%=fuzz/%)

fuzz: $(FUZZERS:%=fuzz/%)

fuzz-seeds: | $(filter setup clean,$(MAKECMDGOALS))
	$(MAKE) $(FUZZ_PROGRAMS:%=$(FUZZ)/%) BUILD=$(FUZZ) WERROR=-Werror CC=clang-22 CFLAGS='$(FUZZ_CFLAGS)'
	mkdir -p $(FUZZERS:%=$(FUZZ)/corpus/%)
	@$(FUZZ)/tests/fuzz/seed $(FUZZ)/corpus tests/fuzz/host.mt $(wildcard tests/lang/*/*.mt lang-examples/*.mt)

# An input that fails is left in $(FUZZ). Once fixed, it goes in found/, and runs every time.
$(FUZZERS:%=fuzz/%): fuzz/%: fuzz-seeds
	$(FUZZ)/tests/fuzz/$* $(FUZZ_LENGTH) -max_len=4096 -len_control=0 -timeout=20 -verbosity=0 -print_final_stats=1 \
	  -artifact_prefix=$(FUZZ)/$*- $(FUZZ)/corpus/$* $(wildcard tests/fuzz/found/$*)

# Optimising it with coverage counters takes minutes.
ifeq ($(CFLAGS),$(FUZZ_CFLAGS))
$(BUILD)/vm/runtime/interpreter.o $(BUILD)/compiler/lexer.o: private override CFLAGS += -O0
endif

$(FUZZ_PROGRAMS:%=$(BUILD)/%): %: %.o $(BUILD)/tests/fuzz/harness.o $(BUILD)/libmtvm.a
	$(LINK) $(if $(filter %seed,$@),,-fsanitize=fuzzer) $^ -lm $(LDLIBS)

-include $(wildcard $(BUILD)/tests/fuzz/*.d)
