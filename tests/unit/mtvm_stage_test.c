// The stage as a user of mtvm meets it: pictures, recordings and the window.
#include "cli/stage/window.h"
#include "tests/unit/support.h"

#include <dlfcn.h>
#include <gif_lib.h>
#include <stdlib.h>

#define DANMAKU " \"$CHECKOUT/lang-examples/danmaku.mt\""

static const char slider[] = "import stage\nstage.background(0x102030)\n"
                             "let s = stage.rect(-280, 0, 80, 80, 0xff8000)\n"
                             "loop { yield; s.x += 40 }";

static const char *scratch_path(const char *name) {
  char *folder = shell("pwd").out;
  return text_printf("%s/%s", take_line(&folder), name);
}

// ---- Pictures ----

Test(mtvm_stage, a_png_is_the_same_from_source_bytecode_and_a_snapshot) {
  put_file("a.mt", slider);
  expect_output(
      "mtvm --frames 9 --png a.png a.mt && mtc a.mt && mtvm --frames 9 --png b.png a.mtb &&"
      "mtvm --fast --frames 4 --save s a.mt && mtvm --frames 5 --png c.png s &&"
      "mtvm --frames 8 --png d.png a.mt && cmp a.png b.png && cmp a.png c.png &&"
      "! cmp -s a.png d.png && od -An -tu1 -j16 -N8 a.png | xargs",
      "0 0 2 128 0 0 1 224\n");
}

Test(mtvm_stage, a_picture_shows_a_program_that_has_ended_or_waits_for_ever) {
  expect_output(
      "for end in '' 'sleep INF' 'stage.remove(s)'; do"
      "  echo \"import stage; let s = stage.star(); $end\" | mtvm --width 64 --png a.png -;"
      "  cksum < a.png; done | uniq | wc -l",
      "2\n");
}

Test(mtvm_stage, a_gif_keeps_time_and_colour) {
  put_file("a.mt", slider);
  expect_output(
      "for name in a b; do mtvm --from 2 --frames 8 --width 64 --gif $name.gif a.mt; done;"
      "cmp a.gif b.gif",
      "");
  GifFileType *gif = DGifOpenFileName(scratch_path("a.gif"), nullptr);
  cr_assert(gif && DGifSlurp(gif) == GIF_OK);
  cr_assert(gif->ImageCount == 3 && gif->SWidth == 64 && gif->SHeight == 48);
  int row[64] = {}, hundredths = 0;
  for (int i = 0; i < 3; i++) {
    const SavedImage *image = &gif->SavedImages[i];
    GraphicsControlBlock control;
    cr_assert_eq(DGifSavedExtensionToGCB(gif, i, &control), GIF_OK);
    hundredths += control.DelayTime;
    for (int x = 0; x < 64; x++) {
      int index = image->RasterBits[24 * 64 + x];
      GifColorType color = image->ImageDesc.ColorMap->Colors[index];
      if (index != control.TransparentColor)
        row[x] = color.Red << 16 | color.Green << 8 | color.Blue;
      cr_assert_eq(row[x], x / 8 == i + 1 ? 0xff8000 : 0x102030, "picture %d, x %d", i, x);
    }
  }
  cr_expect_eq(hundredths, 10);
  DGifCloseFile(gif, nullptr);
}

Test(mtvm_stage, an_endless_pattern_stops_after_ten_seconds) {
  put_file("a.mt", slider);
  expect_refusal("mtvm --fps 20 --width 16 --png a.png a.mt && test -s a.png", 0,
                 "stopped after 200 frames");
}

Test(mtvm_stage, refuses_what_cannot_work) {
  put_file("a.mt", slider);
  put_file("plain.mt", "yield");
  expect_refusal("mtvm --png a.png plain.mt", 1, "--png needs a stage");
  expect_refusal("mtvm --png a.mt a.mt", 1, "would overwrite the input");
  expect_refusal("mtvm --gif none/a.gif a.mt", 1, "cannot write none/a.gif");
  expect_refusal("mtvm --gif a.gif --from 5 --frames 5 a.mt", 1, "stopped before frame 5");
  expect_refusal("mtvm --width 100 a.mt", 2, "multiple of 16");
  expect_refusal("mtvm --from 3 a.mt", 2, "--from is for --gif");
  expect_refusal("mtvm --watch --record k a.mt", 2, "cannot go with --watch");
  expect_refusal("mtvm --seed 1 --replay k a.mt", 2, "a recording keeps its own");
  expect_refusal("mtvm --replay a.mt a.mt", 1, "a.mt is not a recording");
  expect_refusal("printf 'mt-keys seed 0 fps 60\\r\\n\\n3 up\\n4 jump' > k; mtvm --replay k a.mt",
                 1, "k:4: expected");
  expect_refusal("echo 'mt-keys seed 0 fps 60' > k; mtvm --replay k --png ./k a.mt", 1,
                 "would overwrite the input k");
  expect_output("ls", "a.mt\nk\nplain.mt\n");
}

ParameterizedTestParameters(mtvm_stage, gallery) {
  return files_matching((const char *[]){"lang-examples/gallery/*.mt", nullptr});
}

ParameterizedTest(TestFile *file, mtvm_stage, gallery) {
  setenv("SCRIPT", absolute_path(file->path), 1);
  expect_output("echo import stage | mtvm --width 64 --png empty.png - &&"
                "mtvm --frames 200 --width 64 --png a.png \"$SCRIPT\" && ! cmp -s a.png empty.png",
                "");
}

// ---- Recordings ----

Test(mtvm_stage, a_recording_keeps_the_seed_and_the_frame_rate) {
  put_file("a.mt", "import stage\nloop { print(time(), random()); yield }");
  const char *first = shell("mtvm --fast --seed 7 --fps 59.94 --frames 3 --record k a.mt").out;
  cr_expect_eq(count_matches(first, "\n"), 3);
  expect_output("mtvm --fast --replay k --record again a.mt && cmp k again", first);
}

Test(mtvm_stage, a_game_can_be_paused_lost_and_played_again) {
  put_file("k", "mt-keys seed 0 fps 60\n1 fire\n200 fire left\n1 menu\n9000\n1 fire\n"
                "20 right\n3000\n1 fire\n3000\n");
  Outcome outcome = shell("mtvm --fast --frames 9200 --replay k" DANMAKU);
  expect_outcome(outcome, 0, "Press Z to play.\n");
  expect_output("mtvm --fast --replay k" DANMAKU " | sed 's/: [1-9][0-9]*/: some/'",
                "Press Z to play.\nGAME OVER: some points\nGAME OVER: some points\n");
}

// ---- The window ----

// The libraries behind a window keep memory until the process ends.
#define WITH_SDL "ASAN_OPTIONS=detect_leaks=0 "

Test(mtvm_stage, says_what_to_do_with_no_display) {
  put_file("a.mt", slider);
  expect_refusal(WITH_SDL "env -u DISPLAY -u WAYLAND_DISPLAY -u SDL_VIDEODRIVER mtvm a.mt", 1,
                 "--png FILE or --gif FILE");
}

// Runs the commands on a display of their own. `start` opens a window and logs what the script
// prints, and `await` waits for a command to succeed.
static Outcome on_a_display(const char *commands) {
  put_file("session.sh",
           text_printf(
               "await() { for _ in $(seq 600); do \"$@\" > /dev/null && return; sleep 0.05; done\n"
               "          echo \"gave up on: $*\"; kill $game; exit 1; }\n"
               "logged() { await grep -q \"$1\" log; }\n"
               "titled() { await xdotool search --onlyvisible --name \"$1\"; }\n"
               "start() { mtvm \"$@\" > log 2>&1 & game=$!; titled '\\.mt'\n"
               "          xdotool windowfocus --sync $(xdotool search --name '\\.mt'); }\n"
               "quit() { xdotool key q; wait $game; }\n%s",
               commands));
  return shell(WITH_SDL
               "SDL_VIDEODRIVER=x11 SDL_RENDER_DRIVER=software SDL_FRAMEBUFFER_ACCELERATION=0 "
               "xvfb-run -a -s '-screen 0 640x480x24 -noreset' sh session.sh");
}

Test(mtvm_stage, the_window_takes_keys_pauses_steps_reloads_and_restarts) {
  put_file("a.mt",
           "import stage\nlet NAME = 'old'\nprint('start', NAME)\nstage.background(0x123456)\n"
           "loop { if stage.pressed(stage.FIRE) { print(NAME, stage.held(stage.LEFT)) }; yield }");
  Outcome outcome =
      on_a_display("start --watch a.mt\n"
                   "xdotool keydown Left key z; logged 'old true'; xdotool keyup Left\n"
                   "xwd -root -silent | tail -c 4 | od -An -tx1 -N3\n"
                   "xdotool key p; titled paused\n"
                   "frames=$(xdotool getwindowfocus getwindowname | tr -dc 0-9)\n"
                   "xdotool key n n; titled \"paused after $((frames + 2)) \"\n"
                   "sed -i s/old/new/ a.mt; logged reloaded\n"
                   "xdotool key space p; logged 'new false'\n"
                   "xdotool key r; logged 'start new'; quit && cat log");
  expect_outcome(
      outcome, 0,
      " 56 34 12\nstart old\nold true\nmtvm: note: reloaded a.mt\nnew false\nstart new\n");
}

Test(mtvm_stage, a_game_played_in_the_window_replays_to_the_same_state_and_score) {
  put_file("score.mt", text_printf("fn report() { print(game.score > 0); return 0 }\n%s"
                                   "let reported = report()",
                                   read_whole_file("lang-examples/danmaku.mt")));
  Outcome outcome = on_a_display(
      "start --record k --save played.mts" DANMAKU "\n"
      "xdotool keydown z keydown Left sleep 0.5 keyup Left key x key p; titled paused\n"
      "xdotool key --delay 2 --repeat 300 n keyup z; quit &&\n"
      "mtvm --fast --replay k --save replayed.mts" DANMAKU " && cmp played.mts replayed.mts &&\n"
      "grep -q 'left fire' k && mtvm --fast --frames 0 --patch score.mt replayed.mts");
  expect_outcome(outcome, 0, "Press Z to play.\ntrue\n");
}

Test(mtvm_stage, a_gamepad_can_come_and_go) {
  enum { GAMEPAD = 1, BUTTON_A = 0, BUTTON_START = 6, AXIS_X = 0, AXIS_Y = 1 };
  setenv("SDL_VIDEODRIVER", "dummy", 1);
  setenv("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1", 1);
  const char *problem = nullptr;
  Window *window = window_open(64, &problem);
  cr_assert_not_null(window, "%s", problem);
  void *sdl = dlopen("libSDL2-2.0.so.0", RTLD_NOW);
  int (*attach)(int, int, int, int) = dlsym(sdl, "SDL_JoystickAttachVirtual");
  int (*detach)(int) = dlsym(sdl, "SDL_JoystickDetachVirtual");
  void *(*open)(int) = dlsym(sdl, "SDL_JoystickOpen");
  int (*set_button)(void *, int, uint8_t) = dlsym(sdl, "SDL_JoystickSetVirtualButton");
  int (*set_axis)(void *, int, int16_t) = dlsym(sdl, "SDL_JoystickSetVirtualAxis");

  int device = attach(GAMEPAD, 6, 15, 0);
  void *pad = open(device);
  window_poll(window);
  set_button(pad, BUTTON_A, 1);
  set_button(pad, BUTTON_START, 1);
  set_axis(pad, AXIS_X, -30000);
  set_axis(pad, AXIS_Y, 5000);
  window_poll(window);
  cr_expect_eq(window_take_keys(window), STAGE_FIRE | STAGE_MENU | STAGE_LEFT);
  detach(device);
  window_poll(window);
  cr_expect_eq(window_take_keys(window), 0);
  window_close(window);
}
