#include "cli/stage/show.h"

#include "cli/common/tool.h"
#include "cli/observe.h"
#include "cli/pace.h"
#include "cli/reload.h"
#include "cli/stage/pictures.h"
#include "cli/stage/window.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

// Most patterns never end, so pictures stop here unless they are told where.
static const double default_picture_seconds = 10;

typedef struct {
  Host *host;
  double frame_rate;
  uint64_t frames, last_frame; // How many have run, and how many may.
  bool has_failed;
  double step_seconds, draw_seconds; // For --stats.
  uint64_t steps, draws;
  size_t peak_sprites;
} Show;

static bool may_go_on(const Show *show) {
  const Host *host = show->host;
  bool replay_is_over = host->options.replay && host->options.frames == MT_FOREVER &&
                        recording_is_over(&host->replay);
  return !show->has_failed && show->frames < show->last_frame && !replay_is_over &&
         !system_was_interrupted() && output_flush();
}

static void step(Show *show, uint8_t keys) {
  Host *host = show->host;
  // The frames before the stage opens have no keys, so they are in no recording.
  if (!stage_is_open(host->stage)) {
    keys = 0;
  } else {
    if (host->options.replay) keys = recording_next(&host->replay);
    if (host->options.record) recording_add(&host->record, keys);
  }
  double start = system_clock();
  if (!stage_begin_frame(host->stage, keys)) need(nullptr);
  mt_result result = observe_step(host);
  if (result != MT_OK && result != MT_STOPPED) {
    show->has_failed = !report_refusal(&host->script, mt_last_error(host->vm));
  }
  show->step_seconds += system_clock() - start;
  show->steps++;
  show->frames++;
  size_t sprites = stage_sprite_count(host->stage);
  if (sprites > show->peak_sprites) show->peak_sprites = sprites;
}

static void draw(Show *show, StageCanvas *canvas) {
  double start = system_clock();
  stage_draw(show->host->stage, canvas);
  show->draw_seconds += system_clock() - start;
  show->draws++;
}

static void look_for_changes(Host *host) {
  if (host->options.watch) watch_until(&host->watch, 0);
  reload_if_changed(host);
}

// ---- With no window ----

// A terminal has one line, written over each second. A log gets a line every ten.
static void tell_progress(const Show *show, double *last_told) {
  bool is_terminal = system_is_terminal(stderr);
  if (system_clock() - *last_told < (is_terminal ? 1 : 10)) return;
  *last_told = system_clock();
  fprintf(stderr, "mtvm: frame %" PRIu64, show->frames);
  if (show->last_frame != MT_FOREVER) fprintf(stderr, " of %" PRIu64, show->last_frame);
  fputs(is_terminal ? "\033[K\r" : "\n", stderr);
  fflush(stderr);
}

// Gives false once nothing more can happen.
static bool is_lively(const Host *host) {
  return mt_task_count(host->vm) > 0 && mt_idle_frames(host->vm) != MT_FOREVER;
}

static void run_unseen(Show *show) {
  Host *host = show->host;
  while (may_go_on(show) && mt_task_count(host->vm) > 0) {
    if (is_lively(host)) {
      step(show, 0);
    } else if (host->options.watch) {
      watch_until(&host->watch, INFINITY);
    } else {
      report_deadlock(&host->script, host->vm);
      show->has_failed = true;
    }
    look_for_changes(host);
  }
}

static void run_for_pictures(Show *show) {
  Host *host = show->host;
  const Options *options = &host->options;
  bool has_default_end = options->frames == MT_FOREVER && !options->replay;
  if (has_default_end) {
    show->last_frame = options->from + (uint64_t)(default_picture_seconds * show->frame_rate);
    if (show->last_frame < options->from) show->last_frame = MT_FOREVER;
  }
  StageCanvas *canvas = need(stage_canvas_new(options->width ? options->width : STAGE_WIDTH));
  Gif *gif = options->gif ? gif_new(canvas, show->frame_rate) : nullptr;

  double start = system_clock(), last_told = start;
  for (;; step(show, 0)) {
    if (gif && show->frames > options->from && gif_wants_frame(gif)) {
      draw(show, canvas);
      if (!gif_add(gif)) show->has_failed = !complain("%s would be over 256 MiB", options->gif);
    }
    if (!may_go_on(show) || !is_lively(host)) break;
    tell_progress(show, &last_told);
  }
  if (last_told > start && system_is_terminal(stderr)) fputs("\033[K", stderr);
  if (has_default_end && show->frames == show->last_frame) {
    remark("stopped after %" PRIu64 " frames; --frames N sets how many", show->frames);
  }

  bool is_whole = !show->has_failed && (!system_was_interrupted() ||
                                        complain("stopped early, so no picture is written"));
  if (is_whole && gif && show->frames <= options->from) {
    is_whole = complain("the program stopped before frame %" PRIu64 ", where %s was to start",
                        options->from, options->gif);
  }
  if (is_whole && options->png) draw(show, canvas);
  show->has_failed = !is_whole || (options->png && !png_write(canvas, options->png)) ||
                     (gif && !gif_write(gif, options->gif));
  gif_free(gif);
  stage_canvas_free(canvas);
}

// ---- In a window ----

static void restart(Show *show) {
  Host *host = show->host;
  recording_rewind(&host->replay);
  recording_clear(&host->record);
  show->frames = 0;
  show->has_failed = !restart_program(host);
}

static void name_window(const Show *show, Window *window, bool is_paused) {
  const Host *host = show->host;
  const char *path = host->script.main->path;
  char *title = mt_task_count(host->vm) == 0 ? new_text("%s - ended (R restarts)", path)
                : is_paused ? new_text("%s - paused after %" PRIu64 " frames (P resumes, N steps)",
                                       path, show->frames)
                            : new_text("%s", path);
  window_set_title(window, title);
  free(title);
}

// The game keeps time by the clock and not by the monitor: a frame that is late goes undrawn.
static void play(Show *show, Window *window) {
  static const double longest_nap = 0.02, shortest_gap = 1.0 / 250, longest_gap = 0.1;
  Host *host = show->host;
  Pace pace = pace_start(show->frame_rate);
  bool is_paused = false;
  double last_drawn = -INFINITY;

  for (uint64_t beat = 1; may_go_on(show);) {
    double now = system_clock(), gap = now - last_drawn;
    if (gap > longest_gap || (gap > shortest_gap && now < pace_due(&pace, beat))) {
      last_drawn = now;
      name_window(show, window, is_paused);
      draw(show, window_canvas(window));
      window_present(window, system_clock() - now);
    }
    bool is_due = pace_due(&pace, beat) - system_clock() < longest_nap;
    if (is_due) {
      pace_wait(&pace, beat++);
    } else {
      system_sleep_until(system_clock() + longest_nap / 2);
    }

    Command command = window_poll(window);
    if (command == COMMAND_QUIT) return;
    if (command == COMMAND_RESTART) restart(show);
    if (command == COMMAND_PAUSE || command == COMMAND_STEP) {
      is_paused = command == COMMAND_STEP || !is_paused;
    }
    if (show->has_failed) return;
    look_for_changes(host);

    // The window stays open on a program that has ended, unless the run was to end by itself.
    if (mt_task_count(host->vm) == 0) {
      if (host->options.frames != MT_FOREVER) return;
    } else if (command == COMMAND_STEP || command == COMMAND_RESTART || (is_due && !is_paused)) {
      step(show, window_take_keys(window));
    }
  }
}

static void run_in_window(Show *show) {
  const char *problem = nullptr;
  Window *window = window_open(show->host->options.width, &problem);
  if (window) {
    play(show, window);
    window_close(window);
  } else {
    show->has_failed = !complain("cannot open a window: %s", problem);
    remark("--png FILE or --gif FILE makes a picture instead, and --fast runs with none");
  }
}

// ---- Either way ----

static void report_stage_stats(const Show *show) {
  say(STYLE_PLAIN, "stage: at most %zu sprites; %.2f ms a step, %.2f ms a picture\n",
      show->peak_sprites, 1000 * show->step_seconds / fmax((double)show->steps, 1),
      1000 * show->draw_seconds / fmax((double)show->draws, 1));
}

bool show_run(Host *host, uint64_t frames) {
  const Options *options = &host->options;
  Show show = {.host = host,
               .frame_rate = mt_get_stats(host->vm).frame_rate,
               .frames = frames,
               .last_frame = options->frames,
               .peak_sprites = stage_sprite_count(host->stage)};
  if (options->png || options->gif) {
    run_for_pictures(&show);
  } else if (options->fast) {
    run_unseen(&show);
  } else {
    run_in_window(&show);
  }
  if (options->stats) report_stage_stats(&show);
  bool has_nothing_to_keep = show.has_failed && show.steps == 0;
  bool is_recorded =
      !options->record || has_nothing_to_keep ||
      recording_write(&host->record, options->record, options->config.seed, show.frame_rate);
  return is_recorded && !show.has_failed;
}

bool show_was_possible(const Host *host) {
  const char *option = host->options.for_stage;
  return !option || stage_is_open(host->stage) ||
         complain("%s needs a stage, and %s has not run `import stage`", option,
                  host->script.main->path);
}
