// The demo game plays itself for a long time, with reloads and restores, in steady memory.
// MT_SOAK_FRAMES=1000000 runs the full length.
#include "stage/stage.h"
#include "tests/unit/support.h"

#include <stdlib.h>
#include <string.h>

enum { FRAMES_BETWEEN_RELOADS = 997, FRAMES_BETWEEN_RESTORES = 1499 };

static const char *import_stage(void *, mt_source *source, bool is_module) {
  if (!is_module) return "the demo is one file";
  *source = (mt_source){source->name, stage_module.text, stage_module.size};
  return nullptr;
}

static void fail_test(void *, const mt_error *error) {
  cr_assert_fail("line %d: %s", error->calls[0].line, error->message);
}

static void save_and_restore(mt_vm *vm, Stage *stage) {
  mt_save_options options = {};
  void *extra = stage_save(stage, &options.extra_size);
  options.extra = extra;
  mt_bytes saved;
  cr_assert_eq(mt_save(vm, &options, &saved), MT_OK);
  cr_assert_null(stage_restore(stage, vm, saved.data, saved.size));
  mt_bytes_free(&saved);
  free(extra);
}

Test(soak, the_demo_holds_steady_memory) {
  const char *wanted = getenv("MT_SOAK_FRAMES");
  long frames = wanted ? strtol(wanted, nullptr, 10) : 40000;
  mt_config config = mt_default_config();
  config.error = fail_test;
  mt_vm *vm = mt_new(&config);
  Stage *stage = stage_new();
  const char *text = read_whole_file("lang-examples/danmaku.mt");
  mt_bytes program;
  cr_assert_eq(mt_compile(&(mt_source){"danmaku.mt", text, strlen(text)},
                          &(mt_compile_options){.import = import_stage}, &program),
               MT_OK);
  cr_assert(stage_define(stage, vm) == MT_OK && mt_load(vm, program.data, program.size) == MT_OK);

  size_t early_peak = 0;
  for (long frame = 1; frame <= frames; frame++) {
    cr_assert(stage_begin_frame(stage, 0) && mt_step(vm) == MT_OK && mt_task_count(vm) > 0);
    if (frame % FRAMES_BETWEEN_RELOADS == 0)
      cr_assert_eq(mt_reload(vm, program.data, program.size), MT_OK);
    if (frame % FRAMES_BETWEEN_RESTORES == 0) save_and_restore(vm, stage);
    if (frame == frames / 4) early_peak = mt_get_stats(vm).peak_memory;
  }
  size_t peak = mt_get_stats(vm).peak_memory;
  cr_log_info("peak memory: %zu bytes in the first quarter, %zu in all", early_peak, peak);
  cr_expect_leq(peak, early_peak + early_peak / 2);
  mt_bytes_free(&program);
  mt_free(vm);
  stage_free(stage);
}
