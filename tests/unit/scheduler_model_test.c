// Holds the scheduler against scheduler_model.c. MT_SEEDS=N in the environment tries more programs.
#include "scheduler_model.h"
#include "seeded.h"

#include <criterion/criterion.h>
#include <mtvm.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_SEEDS = 500, FRAME_RATE = 60 };

static int below(uint64_t *seed, int limit) { return (int)(seeded_bits(seed) % (uint64_t)limit); }

// ---- Programs

// Each program favours some verbs and lacks others, so that rare meetings are common somewhere.
static void choose_weights(uint64_t *seed, int weights[VERB_COUNT]) {
  for (int verb = 0; verb < VERB_COUNT; verb++) {
    weights[verb] = below(seed, 3) ? 1 << below(seed, 4) : 0;
  }
  weights[DO_LOOK] += 2;
  weights[DO_SPAWN] += 4;
  weights[DO_RESUME] += weights[DO_PAUSE];
  weights[DO_FAIL] /= 4;
}

static Verb choose_verb(uint64_t *seed, const int weights[VERB_COUNT], bool may_call,
                        bool may_wait) {
  for (;;) {
    Verb verb = (Verb)below(seed, VERB_COUNT);
    if (!may_call && verb >= DO_SPAWN && verb <= DO_DEFER) continue;
    if (!may_wait && verb >= DO_YIELD && verb <= DO_WAIT_QUEUE) continue;
    if (below(seed, 16) < weights[verb]) return verb;
  }
}

static int choose_task(uint64_t *seed) {
  int roll = below(seed, 32);
  return roll == 0 ? THE_ROOT : roll < 3 ? THE_CURRENT_TASK : roll % TASK_VARIABLES;
}

static Plan make_plan(uint64_t seed, bool steps_vary) {
  Plan plan;
  int weights[VERB_COUNT];
  choose_weights(&seed, weights);
  for (int r = 0; r < PLAN_ROUTINES; r++) {
    int later = PLAN_ROUTINES - 1 - r;
    bool may_wait = r < PLAN_STARTERS || below(&seed, 3); // The others suit a `defer` block.
    plan.routines[r].length = r < PLAN_STARTERS ? PLAN_LENGTH : 1 + below(&seed, PLAN_LENGTH / 2);
    for (int i = 0; i < plan.routines[r].length; i++) {
      Action *action = &plan.routines[r].actions[i];
      action->verb = choose_verb(&seed, weights, later > 0, may_wait);
      action->id = 100 * (r + 1) + i;
      action->task = choose_task(&seed);
      action->other = choose_task(&seed);
      action->variable = below(&seed, TASK_VARIABLES);
      action->routine = later > 0 ? r + 1 + below(&seed, later) : 0;
      action->channel = below(&seed, PLAN_CHANNELS);
      action->amount = below(&seed, action->verb == DO_SLEEP ? 3 * PARTS_PER_FRAME : 4);
      action->traced = action->verb == DO_LOOK || (action->verb != DO_CALL && below(&seed, 4));
    }
  }
  for (int i = 0; i < PLAN_FRAMES; i++) {
    plan.steps[i] = steps_vary ? below(&seed, 3 * PARTS_PER_FRAME) : PARTS_PER_FRAME;
  }
  return plan;
}

static void write_action(FILE *out, const Action *a) {
  static const char *const names[] = {"t[0]", "t[1]", "t[2]", "t[3]", "current()", "root()"};
  const char *task = names[a->task], *other = names[a->other];
  bool gives = a->verb == DO_LOOK || (a->verb >= DO_JOIN && a->verb <= DO_WAIT_QUEUE);
  fputs("  ", out);
  if (a->traced && gives) fprintf(out, "print(%d, ", a->id);
  switch (a->verb) {
  case DO_LOOK: fprintf(out, "value(%s), status(%s)", task, task); break;
  case DO_SPAWN: fprintf(out, "t[%d] = spawn f%d()", a->variable, a->routine); break;
  case DO_SPAWN_IN: fprintf(out, "t[%d] = spawn f%d() in %s", a->variable, a->routine, task); break;
  case DO_CALL: fprintf(out, "f%d()", a->routine); break;
  case DO_DEFER: fprintf(out, "defer { f%d() }", a->routine); break;
  case DO_YIELD: fputs("yield", out); break;
  case DO_PUBLISH: fprintf(out, "yield str(%d)", a->id); break;
  case DO_SLEEP_FRAMES: fprintf(out, "sleep %d frames", a->amount); break;
  case DO_SLEEP: fprintf(out, "sleep %d / %d", a->amount, FRAME_RATE * PARTS_PER_FRAME); break;
  case DO_JOIN_CHILDREN: fputs("join", out); break;
  case DO_JOIN: fprintf(out, "join %s", task); break;
  case DO_JOIN_BOTH: fprintf(out, "join [%s, %s]", task, other); break;
  case DO_RACE: fprintf(out, "race(%s, %s)", task, other); break;
  case DO_WAIT_SIGNAL: fprintf(out, "wait s[%d]", a->channel); break;
  case DO_WAIT_QUEUE: fprintf(out, "wait q[%d]", a->channel); break;
  case DO_EMIT_SIGNAL: fprintf(out, "emit(s[%d], str(%d))", a->channel, a->id); break;
  case DO_EMIT_QUEUE: fprintf(out, "emit(q[%d], str(%d))", a->channel, a->id); break;
  case DO_PAUSE: fprintf(out, "pause(%s)", task); break;
  case DO_RESUME: fprintf(out, "resume(%s)", task); break;
  case DO_CANCEL: fprintf(out, "cancel(%s)", task); break;
  default: fputs("error('planned')", out);
  }
  if (a->traced) fprintf(out, gives ? ", frame())" : "; print(%d, nil, frame())", a->id);
  fputs("\n", out);
}

// Values travel as new strings, which gives the collector something to lose.
static char *source_of_plan(const Plan *plan) {
  char *source;
  size_t size;
  FILE *out = open_memstream(&source, &size);
  fputs("let s = [signal(), signal()]\nlet q = [queue(), queue()]\n"
        "let t = [spawn f0() in root(), spawn f1() in root(), spawn f2() in root()]\n"
        "push(t, t[0])\n",
        out);
  for (int r = 0; r < PLAN_ROUTINES; r++) {
    fprintf(out, "fn f%d() {\n", r);
    for (int i = 0; i < plan->routines[r].length; i++)
      write_action(out, &plan->routines[r].actions[i]);
    fprintf(out, "  return %d\n}\n", r + 1);
  }
  fclose(out);
  return source;
}

// ---- Running them

typedef struct {
  bool steps_vary, skips, stressed;
} Manner;

static void trace_print(void *trace, const char *text, size_t size) {
  fwrite(text, 1, size, trace);
}

static void trace_failure(void *trace, const mt_error *) { fputs("failed\n", trace); }

static bool is_nominal(const Plan *plan, int frame) {
  return frame < PLAN_FRAMES && plan->steps[frame] == PARTS_PER_FRAME;
}

static int vm_run(const Plan *plan, const char *source, Manner manner, FILE *trace) {
  mt_config config = mt_default_config();
  config.frame_rate = FRAME_RATE;
  config.print = trace_print;
  config.error = trace_failure;
  config.user = trace;
  config.stress_collector = manner.stressed;
  mt_vm *vm = mt_new(&config);
  mt_bytes code;
  mt_result result = mt_compile(&(mt_source){"plan.mt", source, strlen(source)}, nullptr, &code);
  if (result != MT_OK) cr_assert_fail("this does not compile:\n%s", source);
  result = mt_load(vm, code.data, code.size);
  mt_bytes_free(&code);

  for (int frame = 0; frame < PLAN_FRAMES && result == MT_OK;) {
    int idle = 0;
    while (manner.skips && is_nominal(plan, frame + idle) && (uint64_t)idle < mt_idle_frames(vm))
      idle++;
    double seconds = plan->steps[frame] / (double)(FRAME_RATE * PARTS_PER_FRAME);
    result = idle > 0            ? mt_skip(vm, (uint64_t)idle)
             : manner.steps_vary ? mt_step_by(vm, seconds)
                                 : mt_step(vm);
    frame += idle > 0 ? idle : 1;
  }
  if (result != MT_OK) cr_assert_fail("%s", mt_last_error(vm));
  int alive = (int)mt_task_count(vm);
  mt_free(vm);
  return alive;
}

static void check_programs(uint64_t family, Manner manner) {
  const char *wanted = getenv("MT_SEEDS");
  uint64_t count = wanted ? strtoull(wanted, nullptr, 10) : USUAL_SEEDS;
  size_t traced = 0;
  for (uint64_t i = 0; i < count; i++) {
    Plan plan = make_plan(family << 32 | i, manner.steps_vary);
    char *source = source_of_plan(&plan), *expected, *actual;
    size_t size;
    FILE *trace = open_memstream(&expected, &size);
    fprintf(trace, "%d left\n", model_run(&plan, trace));
    fclose(trace);
    trace = open_memstream(&actual, &size);
    fprintf(trace, "%d left\n", vm_run(&plan, source, manner, trace));
    fclose(trace);
    if (strcmp(expected, actual) != 0) {
      cr_assert_fail("program %d:\n%s\nshould print:\n%s\nbut printed:\n%s", (int)i, source,
                     expected, actual);
    }
    traced += size;
    free(source);
    free(expected);
    free(actual);
  }
  cr_assert_gt(traced, count * 100, "the programs do too little to test anything");
}

Test(scheduler_model, fixed_steps) { check_programs(1, (Manner){}); }
Test(scheduler_model, fixed_steps_with_skips) { check_programs(2, (Manner){.skips = true}); }
Test(scheduler_model, varying_steps) { check_programs(3, (Manner){.steps_vary = true}); }

Test(scheduler_model, varying_steps_with_skips) {
  check_programs(4, (Manner){.steps_vary = true, .skips = true});
}

Test(scheduler_model, stressed_collector) { check_programs(5, (Manner){.stressed = true}); }
