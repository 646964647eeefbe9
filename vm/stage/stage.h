// The stage: sprites, text, keys and a hit test for scripts that `import stage`, and a renderer.
//
//   Stage *stage = stage_new();
//   stage_define(stage, vm);                 before the program is loaded; then, for each frame,
//   stage_begin_frame(stage, keys);
//   mt_step(vm);
//   stage_draw(stage, canvas);               whenever a picture is wanted.
//
// It is an ordinary host, on mtvm.h alone, and knows nothing of files or windows. The same script
// and keys give the same results and the same pixels on every machine.
#ifndef MT_STAGE_STAGE_H
#define MT_STAGE_STAGE_H

#include "mtvm.h"

enum { STAGE_WIDTH = 640, STAGE_HEIGHT = 480 };

// A set of keys is a sum of these. stage.mt has the same numbers.
enum {
  STAGE_LEFT = 1,
  STAGE_RIGHT = 2,
  STAGE_UP = 4,
  STAGE_DOWN = 8,
  STAGE_FIRE = 16,
  STAGE_ALT = 32,
  STAGE_SLOW = 64,
  STAGE_MENU = 128
};

// The text of stage.mt, for a compiler's `import` callback. It links without the rest.
extern const mt_source stage_module;

typedef struct Stage Stage;

// Gives null if there is no memory. A stage serves one VM, and is freed after it.
Stage *stage_new();
void stage_free(Stage *stage);

mt_result stage_define(Stage *stage, mt_vm *vm);

// Whether the program imports the stage, which is known once its first frame has run.
bool stage_is_open(const Stage *stage);

size_t stage_sprite_count(const Stage *stage);

// Comes once before each frame, with the keys that are down; not again before the step that
// finishes a frame after MT_STOPPED. Gives false if there is no memory.
bool stage_begin_frame(Stage *stage, uint8_t keys);

// ---- Drawing ----

typedef struct {
  int width, height;
  uint8_t *pixels; // Red, green, blue and 255, from the top left, with no gap between rows.
  float *light;    // The renderer's own.
} StageCanvas;

enum { STAGE_CANVAS_STEP = 16, STAGE_CANVAS_LIMIT = 3840 };

// The stage is scaled to fill it. The width is rounded down to a multiple of STAGE_CANVAS_STEP,
// and kept between that and STAGE_CANVAS_LIMIT. Gives null if there is no memory.
StageCanvas *stage_canvas_new(int width);
void stage_canvas_free(StageCanvas *canvas);

// Changes nothing that a script can see, so frames may go undrawn. After the frame in which the
// program ends, it draws the sprites that ended with it.
void stage_draw(Stage *stage, StageCanvas *canvas);

// ---- Saving ----

// The stage's state, for `mt_save_options.extra`; the caller frees it. Null if there is no memory.
void *stage_save(const Stage *stage, size_t *size);

// `mt_restore`, for the VM and its stage together: a snapshot with no extra bytes has a stage that
// is not open. Gives null, or else why not, and then nothing has changed.
const char *stage_restore(Stage *stage, mt_vm *vm, const void *snapshot, size_t size);

#endif
