// Times the three parts of a frame on the stage. Arguments: BYTECODE BULLETS FRAMES
#include "stage/stage.h"
#include "tests/bench/script_file.h"

#include <time.h>

// Adds the processor time since the last call to a total.
static void charge(double *total) {
  static double last;
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  double seconds = (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
  *total += seconds - last;
  last = seconds;
}

int main(int argc, char **argv) {
  enum { WARM_UP_FRAMES = 300 };
  if (argc != 4) {
    fputs("Arguments: BYTECODE BULLETS FRAMES\n", stderr);
    return EXIT_FAILURE;
  }
  mt_vm *vm = new_vm(argv + 2, 1);
  Stage *stage = stage_new();
  StageCanvas *canvas = stage_canvas_new(STAGE_WIDTH);
  if (!stage || !canvas) abort();
  require(vm, stage_define(stage, vm));
  load_bytecode(vm, argv[1]);

  long frames = strtol(argv[3], nullptr, 10);
  double grid = 0, step = 0, draw = 0;
  for (long frame = -WARM_UP_FRAMES; frame < frames; frame++) {
    if (frame == 0) grid = step = draw = 0;
    if (!stage_begin_frame(stage, 0)) abort();
    charge(&grid);
    require(vm, mt_step(vm));
    charge(&step);
    if (frame >= -1) stage_draw(stage, canvas);
    charge(&draw);
  }
  printf("grid %g\nstep %g\ndraw %g\n", grid / (double)frames, step / (double)frames,
         draw / (double)frames);
  mt_free(vm);
  stage_free(stage);
  stage_canvas_free(canvas);
  return EXIT_SUCCESS;
}
