# make playground         builds the page in $(BUILD)/playground
# make test-playground    checks its types and style, and tests it in headless Chromium

# The Node tools look for packages beside the sources, so these are copied to where the packages are.
PAGE_WORK = $(BUILD)/playground-work
PAGE_SOURCES = $(filter-out %/host.c %.mk,$(wildcard docs/playground/*)) tests/playground/page.test.js

PACKAGES += $(if $(filter playground test-playground,$(MAKECMDGOALS)),$(WASM_PACKAGES)) \
            $(if $(filter test-playground,$(MAKECMDGOALS)),chromium fonts-dejavu-core)
LINT_PACKAGES += wasi-libc

.PHONY: playground test-playground lint-playground format-playground playground-work playground-wasm

playground: playground-work playground-wasm
	cd $(PAGE_WORK) && node build.js "$(CURDIR)" "$(abspath $(BUILD))/wasm32/mt.wasm" ../playground

test-playground: playground lint-playground
	cd $(PAGE_WORK) && node --test-reporter=spec page.test.js

lint-playground: playground-work
	cd $(PAGE_WORK) && node_modules/.bin/tsc && node_modules/.bin/eslint --max-warnings 0
	$(PAGE_WORK)/node_modules/.bin/prettier --check $(PAGE_FORMAT)

format-playground: playground-work
	$(PAGE_WORK)/node_modules/.bin/prettier --write $(PAGE_FORMAT)

PAGE_FORMAT = --print-width 100 --ignore-unknown docs/playground tests/playground

playground-work: $(PAGE_WORK)/node_modules/.package-lock.json
	rm -rf $(PAGE_WORK)/src
	cp -R $(PAGE_SOURCES) $(PAGE_WORK)

$(PAGE_WORK)/node_modules/.package-lock.json: $(wildcard docs/playground/package*.json) \
    | $(filter setup clean,$(MAKECMDGOALS))
	mkdir -p $(PAGE_WORK)
	cp $^ $(PAGE_WORK)
	cd $(PAGE_WORK) && npm ci --engine-strict --ignore-scripts --no-audit --no-fund

# This follows the portable test's build, so that two makes are never in one folder.
playground-wasm: portable/wasm32
	$(MAKE) $(BUILD)/wasm32/mt.wasm BUILD=$(BUILD)/wasm32 $(BUILD_wasm32)

$(BUILD)/mt.wasm: $(BUILD)/docs/playground/host.o $(STAGE_OBJECTS) $(BUILD)/libmtvm.a
	$(LINK) -mexec-model=reactor -Wl,--strip-all $^ -lm

-include $(BUILD)/docs/playground/host.d

tidy/docs/playground/host.c: OWN_CFLAGS = $(WASM_TARGET)
