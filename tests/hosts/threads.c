// Runs a VM on each of several threads while the main thread keeps asking them to stop, and
// compares what they give with an undisturbed run. It is built with ThreadSanitizer.
#include <mtvm.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>

enum { THREAD_COUNT = 3 };

static const char script[] = "extern fn meet(); var sum = 0; let seen = [:]\n"
                             "for id in 0..3 { spawn { for turn in 0..3 {\n"
                             "  meet(); repeat 70000 { sum = (sum * 3 + id) % 1000003 }\n"
                             "  repeat 50 { seen[str(sin(random()))] = [sum] }; sleep 0.02 } } }\n"
                             "join; print(sum, len(seen), keys(seen)[400], frame())";

typedef struct {
  mt_vm *vm;
  bool is_disturbed;
  atomic_bool wants_stop, is_done;
  int stops;
  char output[200];
} Run;

static void record(void *user, const char *text, size_t size) {
  Run *run = user;
  snprintf(run->output, sizeof run->output, "%.*s", (int)size, text);
}

// Makes sure that stops arrive in the middle of frames, however the threads are scheduled.
static mt_value meet(mt_vm *, const mt_value *, void *user) {
  Run *run = user;
  run->wants_stop = run->is_disturbed;
  while (run->wants_stop) sched_yield();
  return mt_nil();
}

static void prepare(Run *run) {
  mt_config config = mt_default_config();
  config.print = record;
  config.user = run;
  run->vm = mt_new(&config);
}

static void *play(void *user) {
  Run *run = user;
  mt_define_function(run->vm, "meet", "", meet, run);
  mt_load_source(run->vm, &(mt_source){"sums.mt", script, strlen(script)}, nullptr);
  while (mt_task_count(run->vm) > 0) run->stops += mt_step(run->vm) == MT_STOPPED;
  run->is_done = true;
  return nullptr;
}

static void disturb(Run *runs) {
  for (int round = 0, done = 0; done < THREAD_COUNT; round++) {
    done = 0;
    for (int i = 0; i < THREAD_COUNT; i++) {
      bool is_wanted = runs[i].wants_stop;
      if (is_wanted || round % 1000 == 999) mt_stop(runs[i].vm);
      if (is_wanted) runs[i].wants_stop = false;
      done += runs[i].is_done;
    }
    sched_yield();
  }
}

int main() {
  static Run alone, runs[THREAD_COUNT];
  prepare(&alone);
  play(&alone);
  pthread_t threads[THREAD_COUNT];
  for (int i = 0; i < THREAD_COUNT; i++) {
    runs[i].is_disturbed = true;
    prepare(&runs[i]);
    if (pthread_create(&threads[i], nullptr, play, &runs[i]) != 0) return 1;
  }
  disturb(runs);
  for (int i = 0; i < THREAD_COUNT; i++) {
    pthread_join(threads[i], nullptr);
    bool is_same = *alone.output && strcmp(runs[i].output, alone.output) == 0 &&
                   mt_get_stats(runs[i].vm).work == mt_get_stats(alone.vm).work;
    printf("%s, %s\n", runs[i].stops >= 9 ? "stopped" : "not stopped",
           is_same ? "same" : "differs");
    mt_free(runs[i].vm);
  }
  mt_free(alone.vm);
}
