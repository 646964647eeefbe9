# The stage, and what mtvm needs to show it. docs/stage.md describes them.
# make readme-gif    makes the picture at the head of the README again
# make gallery-jpg   and the one in docs/stage.md, with ImageMagick

# For a host of the stage to link.
STAGE_SOURCES = $(wildcard vm/stage/*.c)
STAGE_OBJECTS = $(call objects,$(STAGE_SOURCES))

PACKAGES += libsdl2-dev libgif-dev libstb-dev xvfb xauth xdotool x11-apps \
            $(if $(filter gallery-jpg,$(MAKECMDGOALS)),imagemagick)

# The renderer never looks at the floating-point flags, and gcc vectorises it only if told so.
$(call objects,$(STAGE_SOURCES)): OWN_CFLAGS = -fno-trapping-math

$(BUILD)/mtc$(EXE): $(BUILD)/vm/stage/module.o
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
