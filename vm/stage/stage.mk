# The stage, and what mtvm needs to show it. docs/stage.md describes them.
# make readme-gif    makes the picture at the head of the README again
# make gallery-jpg   and the one in docs/stage.md, with ImageMagick

# For a host of the stage to link. The module's text is a C file that is made from stage.mt.
STAGE_SOURCES = $(wildcard vm/stage/*.c)
STAGE_MODULE = $(BUILD)/vm/stage/module.o
STAGE_OBJECTS = $(call objects,$(STAGE_SOURCES)) $(STAGE_MODULE)

PACKAGES += libsdl2-dev libgif-dev libstb-dev xvfb xauth xdotool x11-apps \
            $(if $(filter gallery-jpg,$(MAKECMDGOALS)),imagemagick)

# The renderer never looks at the floating-point flags, and gcc vectorises it only if told so.
$(call objects,$(STAGE_SOURCES)): OWN_CFLAGS = -fno-trapping-math

$(BUILD)/vm/stage/module.c: vm/stage/stage.mt | $(BUILD)/flags
	@mkdir -p $(@D)
	{ echo '#include "stage/stage.h"'; echo 'static const char text[] = {'; \
	  od -An -v -td1 $< | sed 's/[0-9][0-9]*/&,/g'; echo '};'; \
	  echo 'const mt_source stage_module = {"stage", text, sizeof text};'; } > $@

$(STAGE_MODULE): $(BUILD)/vm/stage/module.c $(BUILD)/flags
	$(COMPILE)

$(BUILD)/mtc$(EXE): $(STAGE_MODULE)
$(BUILD)/mtvm$(EXE) $(BUILD)/tests/mtvm-shared $(BUILD)/tests/runner: $(STAGE_OBJECTS)

# giflib is linked statically, so that no script waits for it to load. It is left out where the
# compiler has none, as for Windows.
GIF_LIBRARY = $(wildcard $(shell $(CC) -print-file-name=libgif.a))

.PHONY: readme-gif gallery-jpg
readme-gif: $(BUILD)/mtvm
	$< --gif docs/danmaku.gif --width 480 --from 690 --frames 880 lang-examples/danmaku.mt

gallery-jpg: $(BUILD)/mtvm
	@mkdir -p $(BUILD)/gallery
	for script in lang-examples/gallery/*.mt; do \
	  $< --frames 250 --png $(BUILD)/gallery/$$(basename $$script .mt).png $$script || exit; done
	montage $(BUILD)/gallery/*.png -tile 3x -geometry 320x240+1+1 -strip -quality 90 docs/gallery.jpg

# The tests plug a virtual gamepad into a window of their own.
$(BUILD)/tests/runner: $(call objects,vm/cli/stage/window.c $(TOOL_SOURCES))

-include $(STAGE_OBJECTS:.o=.d)
