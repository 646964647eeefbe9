// The stage as a host drives it: its module, its hit test, its pixels and its saved state.
#include "stage/stage.h"
#include "tests/unit/support.h"

#include <stdlib.h>

typedef struct {
  mt_vm *vm;
  Stage *stage;
} Game;

// All that scripts have printed, and their errors.
static const char *said = "";

static void on_print(void *, const char *text, size_t) { said = text_printf("%s%s", said, text); }

static void on_error(void *, const mt_error *error) {
  said = text_printf("%serror: %s\n", said, error->message);
}

static const char *import_stage(void *, mt_source *source, bool) {
  *source = stage_module;
  return nullptr;
}

// With no text, it has no program.
static Game new_game(const char *text) {
  mt_config config = mt_default_config();
  config.print = on_print;
  config.error = on_error;
  Game game = {mt_new(&config), stage_new()};
  cr_assert_eq(stage_define(game.stage, game.vm), MT_OK);
  mt_compile_options options = {.import = import_stage};
  cr_assert(!text || mt_load_source(game.vm, &(mt_source){"a.mt", text, strlen(text)}, &options) ==
                         MT_OK,
            "%s", mt_last_error(game.vm));
  return game;
}

static void free_game(Game game) {
  mt_free(game.vm);
  stage_free(game.stage);
}

static void run_frames(Game game, int frames, uint8_t keys) {
  for (int i = 0; i < frames; i++) {
    cr_assert(stage_begin_frame(game.stage, keys));
    cr_assert_eq(mt_step(game.vm), MT_OK);
  }
}

static Game game_after(int frames, const char *body) {
  said = "";
  Game game = new_game(text_printf("import stage\n%s", body));
  run_frames(game, frames, 0);
  return game;
}

static const char *said_by(int frames, const char *body) {
  free_game(game_after(frames, body));
  return said;
}

static uint32_t hash_of_picture(Game game, int width) {
  StageCanvas *canvas = stage_canvas_new(width);
  stage_draw(game.stage, canvas);
  uint32_t hash = 2166136261U;
  for (int i = 0; i < canvas->width * canvas->height * 4; i++) {
    hash = (hash ^ canvas->pixels[i]) * 16777619U;
  }
  stage_canvas_free(canvas);
  return hash;
}

// ---- The module ----

Test(stage, a_sprite_goes_with_its_task) {
  expect_text(said_by(3,
                      "var s\n"
                      "let t = spawn { s = stage.circle(7); defer { print(s.x) }; sleep INF }\n"
                      "spawn { stage.text(0, 0, 1); stage.ring(); yield }\n"
                      "yield; print(stage.count()); cancel(t); yield; print(stage.count(), s.x)"),
              "3\n7\nerror: the host has released this Sprite\n");
}

Test(stage, removing_a_sprite_cancels_only_what_is_bound_to_it) {
  expect_text(
      said_by(2, "var a; var b\n"
                 "let t = spawn { a = bind(stage.circle()); defer { stage.remove(a) }; sleep 9 }\n"
                 "let u = spawn { b = stage.circle(); sleep 9 }\n"
                 "yield; stage.remove(a); stage.remove(b)\n"
                 "print(status(t), status(u), stage.count())"),
      "cancelled running 0\n");
}

Test(stage, sprites_keep_their_fields_while_gaps_close) {
  expect_text(said_by(60, "var wrong = 0\n"
                          "for i in 0..3000 { spawn {\n"
                          "  let s = stage.circle(i)\n"
                          "  for y in 0..random_int(1, 50) {\n"
                          "    if s.x != i || s.y != y { wrong += 1 }\n"
                          "    s.y += 1; yield } } }\n"
                          "join; print(wrong, stage.count())"),
              "0 0\n");
}

Test(stage, keys_are_held_and_pressed) {
  Game game = game_after(0, "loop { print(stage.held(stage.LEFT | stage.MENU), "
                            "stage.pressed(stage.MENU), stage.pressed(stage.ANY)); yield }");
  run_frames(game, 2, STAGE_MENU);
  run_frames(game, 1, STAGE_FIRE);
  free_game(game);
  expect_text(said, "true true true\ntrue false false\nfalse false true\n");
}

Test(stage, colours_and_movement) {
  expect_text(
      said_by(1, "print(stage.rgb(1, 0.5, -3) == 0xff8000, stage.hsv(4 / 3, 1) == 0x00ff00,\n"
                 "  stage.hsv(-1 / 6, 1) == 0xff00ff, stage.mix(0x204060, 0, 0.5) == 0x102030)\n"
                 "let s = stage.circle(324, 0, 10); print(stage.inside(s))\n"
                 "stage.move(s, 2); print(stage.inside(s), stage.inside(s, 5))\n"
                 "s.angle = 3; stage.turn(s, -3, 0.25); print(s.angle)"),
      "true true true true\ntrue\nfalse true\n3.25\n");
}

Test(stage, says_when_it_is_full_and_recovers) {
  expect_text(said_by(3, "join spawn { loop { stage.circle() } }\n"
                         "yield; stage.circle(); print(stage.count()); stage.sprite(8)"),
              "error: the stage is full: it holds at most 200000 sprites in one frame\n1\n"
              "error: there is no shape 8\n");
}

// ---- Hits ----

Test(stage, shapes_touch_by_their_outlines) {
  expect_text(
      said_by(1, "let dot = stage.circle(0, 0, 2)\n"
                 "fn at(s, x, y) { dot.x = x; dot.y = y; return stage.touches(s, dot) }\n"
                 "let c = stage.circle(0, 0, 20); print(at(c, 7.7, 7.7), at(c, 7.9, 7.9))\n"
                 "let r = stage.rect(0, 0, 20, 20); print(at(r, 10.7, 10.7), at(r, 10.8, 10.8))\n"
                 "r.angle = PI / 4; print(at(r, 15, 0), at(r, 9, 9), at(r, 0, 0))\n"
                 "c.stretch = 10; c.anchor = -1; c.angle = PI / 2\n"
                 "print(at(c, 10, 150), at(c, 0, 202), at(c, 0, -2))\n"
                 "print(stage.touches(c, stage.rect(0, 100, 300, 2)))"),
      "true false\ntrue false\ntrue false true\ntrue false false\ntrue\n");
}

Test(stage, the_grid_finds_what_trying_every_pair_finds) {
  expect_text(
      said_by(
          2,
          "let all = []\n"
          "repeat 700 {\n"
          "  let far = random() < 0.8 ? 60 : 700\n"
          "  let s = stage.sprite(random_int(0, 8), random(-far, far), random(-far, far),\n"
          "                       random() < 0.03 ? random(300) : random(12))\n"
          "  s.angle = random(TAU); s.stretch = random(0.3, 3); s.anchor = random(-1, 1)\n"
          "  s.group = random() < 0.9 ? 15 : 0; push(all, s) }\n"
          "yield\n"
          "var wrong = 0; var total = 0\n"
          "for s in all {\n"
          "  let found = stage.hits(s, 15); var pairs = 0\n"
          "  for o in all { if o != s && o.group == 15 && stage.touches(s, o) {\n"
          "    pairs += 1; if !contains(found, o) { wrong += 1 } } }\n"
          "  if pairs != len(found) || (stage.hit(s, 15) == nil) != (pairs == 0) { wrong += 1 }\n"
          "  total += pairs }\n"
          "print(wrong, total > 2000)"),
      "0 true\n");
}

Test(stage, hits_see_where_the_frame_began) {
  expect_text(said_by(4, "let a = stage.circle(); let b = stage.circle(); b.group = 1\n"
                         "fn look() { print(stage.hit(a, 1) == b) }\n"
                         "look(); yield; b.x = 99; look(); yield; look(); b.x = 0\n"
                         "yield; b.group = 2; look(); b.group = 1; stage.remove(b); look()\n"
                         "stage.hit(a, 16)"),
              "false\ntrue\nfalse\nfalse\nfalse\nerror: a group is from 1 to 15, not 16\n");
}

Test(stage, a_frame_of_hit_tests_always_ends) {
  expect_text(said_by(2, "repeat 5000 { stage.circle(0, 0, 0.01).group = 1 }\n"
                         "let s = stage.circle(1, 1, 0.01); yield; loop { stage.hit(s, 1) }"),
              "error: the hit tests of one frame may compare at most 50000000 pairs of sprites\n");
}

// ---- Pixels ----

static uint32_t color_at(const StageCanvas *canvas, int x, int y) {
  const uint8_t *pixel = canvas->pixels + 4 * ((y + 240) * canvas->width + x + 320);
  cr_assert_eq(pixel[3], 255);
  return (uint32_t)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
}

static StageCanvas *picture_of(const char *body) {
  Game game = game_after(1, text_printf("stage.background(0)\n%s", body));
  StageCanvas *canvas = stage_canvas_new(STAGE_WIDTH);
  stage_draw(game.stage, canvas);
  free_game(game);
  expect_text(said, "");
  return canvas;
}

Test(stage, draws_by_layer_and_then_by_age) {
  StageCanvas *canvas = picture_of("stage.rect(0, 0, 10, 10, 0xff0000).layer = 1\n"
                                   "stage.rect(0, 0, 40, 40, 0x00ff00)\n"
                                   "stage.rect(0, 0, 20, 20, 0x0000fe)\n"
                                   "stage.rect(100, 0, 20, 20, 0x204060).alpha = 0.5\n"
                                   "stage.remove(stage.rect(0, 0, 640, 480))");
  cr_expect_eq(color_at(canvas, 4, -5), 0xff0000);
  cr_expect_eq(color_at(canvas, 5, 0), 0x0000fe);
  cr_expect_eq(color_at(canvas, -20, 19), 0x00ff00);
  cr_expect_eq(color_at(canvas, -21, 0), 0);
  cr_expect_eq(color_at(canvas, 100, 0), 0x102030);
  stage_canvas_free(canvas);
}

Test(stage, edges_are_smooth_so_the_ink_equals_the_area) {
  const struct {
    const char *shape;
    double area;
  } cases[] = {{"CIRCLE", 1256.6 + 3200}, {"RECT", 4800}, {"TRIANGLE", 2400}, {"DIAMOND", 2400}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    StageCanvas *canvas = picture_of(text_printf(
        "let s = stage.sprite(stage.%s, 0.3, 0.6, 40); s.glow = 0; s.stretch = 3; s.angle = 0.7",
        cases[i].shape));
    double ink = 0;
    int greys = 0;
    for (int at = 0; at < STAGE_WIDTH * STAGE_HEIGHT * 4; at += 4) {
      ink += canvas->pixels[at] / 255.0;
      greys += canvas->pixels[at] % 255 != 0;
    }
    cr_expect_float_eq(ink, cases[i].area, 5, "%s has %g", cases[i].shape, ink);
    cr_expect_gt(greys, 200);
    stage_canvas_free(canvas);
  }
}

Test(stage, light_spreads_unless_it_is_covered) {
  StageCanvas *canvas = picture_of("for x in [-100, 100] { stage.circle(x, 0, 20, 0xff0000) }\n"
                                   "stage.rect(100, 0, 22, 22, 0)");
  cr_expect(color_at(canvas, -100, 14) > 0x200000 &&
            (color_at(canvas, -100, 14) & 0xffff) < 0x2000);
  cr_expect_eq(color_at(canvas, 100, 14), 0);
  stage_canvas_free(canvas);
}

// Any change to the look of the stage changes this, and a change of compiler or machine must not.
Test(stage, gives_the_same_pixels_everywhere) {
  Game game = game_after(
      1,
      "for i in 0..96 {\n"
      "  let s = stage.sprite(i % 8, random(-320, 320), random(-240, 240), i, stage.hsv(i / 9))\n"
      "  s.angle = i; s.alpha = random(2)\n"
      "  stage.text(s.x, s.y, chr(32 + i), 20).angle = -i }");
  cr_expect_eq(hash_of_picture(game, 640), 0xd45c83e8, "%x", hash_of_picture(game, 640));
  free_game(game);
}

Test(stage, any_number_is_safe_to_draw_and_to_hit) {
  Game game = game_after(
      0, "let odd = [0 / 0, INF, -INF, 1e308, -1e308, 1e-320, 1e-9, 0, -1, 1, 30, 9e8, 99999]\n"
         "fn pick(usual) { return random() < 0.3 ? odd[random_int(0, len(odd))] : usual }\n"
         "fn whole() { return [-2147483648, 2147483647, 1, 1, 5][random_int(0, 5)] }\n"
         "loop { join spawn { let all = []\n"
         "  repeat 60 {\n"
         "    let s = random() < 0.2 ? stage.text(0, 0, ['', 'é\\n\\0', array(99, "
         "1)][random_int(0, 3)])\n"
         "                           : stage.sprite(random_int(0, 8))\n"
         "    s.x = pick(300); s.y = pick(-235); s.angle = pick(1); s.size = pick(30)\n"
         "    s.stretch = pick(2); s.anchor = pick(0); s.alpha = pick(1); s.glow = pick(1)\n"
         "    s.color = random() < 0.5 ? pick(0) : stage.hsv(pick(0), pick(1), pick(1))\n"
         "    s.layer = whole(); s.group = whole(); if random() < 0.2 { s.shape = whole() }\n"
         "    push(all, s) }\n"
         "  stage.background(stage.mix(pick(0), pick(0), pick(0))); yield\n"
         "  for s in all { stage.hits(s, 1); stage.inside(s, pick(0)); stage.touches(s, all[0]) } "
         "} }");
  for (int frame = 0; frame < 30; frame++) {
    run_frames(game, 1, 0);
    hash_of_picture(game, frame % 2 ? -1 : 112);
  }
  free_game(game);
  expect_text(said, "");
}

Test(stage, what_is_buried_under_endless_paint_is_left_out) {
  Game game = game_after(1, "stage.rect(0, 0, 99, 99)\n"
                            "repeat 100000 { stage.circle(9e4, 0, 9e4) }");
  Game empty = game_after(1, "");
  cr_expect_eq(hash_of_picture(game, 64), hash_of_picture(empty, 64));
  free_game(game);
  free_game(empty);
}

// ---- Saving ----

static mt_bytes snapshot_with(Game game, const void *extra, size_t size) {
  mt_bytes snapshot;
  cr_assert_eq(mt_save(game.vm, &(mt_save_options){.extra = extra, .extra_size = size}, &snapshot),
               MT_OK);
  return snapshot;
}

static mt_bytes snapshot_of(Game game) {
  size_t size;
  void *extra = stage_save(game.stage, &size);
  mt_bytes snapshot = snapshot_with(game, extra, size);
  free(extra);
  return snapshot;
}

Test(stage, a_game_that_is_moved_again_and_again_ends_the_same) {
  const char *text = read_whole_file("lang-examples/danmaku.mt");
  Game steady = new_game(text), moved = new_game(text);
  for (int turn = 0; turn < 40; turn++) {
    uint8_t keys = turn < 28 ? 0 : STAGE_FIRE | (turn & STAGE_RIGHT);
    run_frames(steady, 31, keys);
    run_frames(moved, 31, keys);
    mt_bytes snapshot = snapshot_of(moved);
    free_game(moved);
    moved = new_game(nullptr);
    cr_assert_null(stage_restore(moved.stage, moved.vm, snapshot.data, snapshot.size));
    mt_bytes_free(&snapshot);
    cr_assert_eq(hash_of_picture(moved, 96), hash_of_picture(steady, 96), "turn %d", turn);
  }
  mt_bytes a = snapshot_of(steady), b = snapshot_of(moved);
  cr_expect(a.size == b.size && memcmp(a.data, b.data, a.size) == 0);
  cr_expect_null(strstr(said, "error"), "%s", said);
  mt_bytes_free(&a);
  mt_bytes_free(&b);
  free_game(steady);
  free_game(moved);
}

Test(stage, damaged_state_is_refused_or_harmless) {
  Game game = game_after(1, "let s = stage.circle(); stage.text(0, 0, 'hi').group = 1\n"
                            "loop { s.x += len(stage.hits(s, 1)); stage.star(); yield }");
  size_t size;
  uint8_t *extra = stage_save(game.stage, &size);
  uint32_t picture = hash_of_picture(game, 32);
  for (size_t at = 0; at < size; at++) {
    mt_bytes cut = snapshot_with(game, extra, at);
    cr_assert_not_null(stage_restore(game.stage, game.vm, cut.data, cut.size), "cut at %zu", at);
    cr_assert_eq(hash_of_picture(game, 32), picture);
    mt_bytes_free(&cut);

    extra[at] ^= 0xff;
    mt_bytes flipped = snapshot_with(game, extra, size);
    extra[at] ^= 0xff;
    Game other = new_game(nullptr);
    if (!stage_restore(other.stage, other.vm, flipped.data, flipped.size)) {
      run_frames(other, 2, 0);
      hash_of_picture(other, 32);
    }
    free_game(other);
    mt_bytes_free(&flipped);
  }
  free(extra);
  free_game(game);
}
