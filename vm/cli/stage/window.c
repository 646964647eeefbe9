#include "cli/stage/window.h"

#include "cli/common/tool.h"

#include <stdlib.h>

#if !defined(MT_NO_SDL) && __has_include(<SDL2/SDL.h>) && __has_include(<dlfcn.h>)

#define SDL_MAIN_HANDLED
#define SDL_DISABLE_IMMINTRIN_H
#include <SDL2/SDL.h>
#include <dlfcn.h>

#ifdef __APPLE__
#define SDL_LIBRARY "libSDL2-2.0.0.dylib"
#else
#define SDL_LIBRARY "libSDL2-2.0.so.0"
#endif

// clang-format off
#define EACH_SDL_FUNCTION(X)                                                                       \
  X(Init) X(InitSubSystem) X(Quit) X(GetError) X(SetHint) X(GetCurrentVideoDriver)                 \
  X(GetDisplayUsableBounds) X(CreateWindow) X(DestroyWindow) X(GetWindowTitle) X(SetWindowTitle)   \
  X(GetWindowFlags) X(SetWindowFullscreen) X(CreateRenderer) X(DestroyRenderer)                    \
  X(GetRendererOutputSize) X(RenderSetLogicalSize) X(RenderClear) X(RenderCopy) X(RenderPresent)   \
  X(CreateTexture) X(DestroyTexture) X(UpdateTexture) X(PollEvent) X(GetKeyboardState)             \
  X(GameControllerOpen) X(GameControllerClose) X(GameControllerFromInstanceID)                     \
  X(GameControllerGetButton) X(GameControllerGetAxis)
// clang-format on

typedef struct {
#define DECLARE(name) typeof(SDL_##name) *name;
  EACH_SDL_FUNCTION(DECLARE)
#undef DECLARE
} Sdl;

enum { MOST_PADS = 4, FINEST_CANVAS = 1600, CANVAS_NOTCH = 160, PICTURES_TO_JUDGE = 20 };

struct Window {
  Sdl sdl;
  SDL_Window *frame;
  SDL_Renderer *renderer;
  SDL_Texture *texture;
  SDL_GameController *pads[MOST_PADS];
  uint8_t tapped;

  StageCanvas *canvas;
  int widest_canvas;
  int pictures; // Since `widest_canvas` was last judged.
  double seconds_to_draw;
};

// ---- Opening ----

// The library stays loaded, since graphics drivers leave work for the program's exit.
static const char *load_sdl(Sdl *sdl) {
  void *library = dlopen(SDL_LIBRARY, RTLD_NOW);
  if (!library) return dlerror();
#define LOAD(name) \
  if (!(sdl->name = (typeof(sdl->name))dlsym(library, "SDL_" #name))) return dlerror();
  EACH_SDL_FUNCTION(LOAD)
#undef LOAD
  return nullptr;
}

// With no display, SDL falls back on a driver that shows nothing.
static bool has_display(const Sdl *sdl) {
  const char *driver = sdl->GetCurrentVideoDriver();
  return getenv("SDL_VIDEODRIVER") ||
         (strcmp(driver, "offscreen") != 0 && strcmp(driver, "dummy") != 0);
}

static const char *make_frame(Window *window, int width) {
  const Sdl *sdl = &window->sdl;
  sdl->SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  sdl->SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
  // Wayland's library prints an error of its own if it is tried without this.
  if (!getenv("XDG_RUNTIME_DIR")) sdl->SetHint("SDL_VIDEODRIVER", "x11,KMSDRM,cocoa");
  if (sdl->Init(SDL_INIT_VIDEO) != 0 || !has_display(sdl)) return "there is no display";
  sdl->InitSubSystem(SDL_INIT_GAMECONTROLLER); // The keyboard works without it.

  SDL_Rect screen;
  bool has_room = sdl->GetDisplayUsableBounds(0, &screen) == 0 && screen.h >= 760;
  if (!width) width = has_room ? STAGE_WIDTH * 3 / 2 : STAGE_WIDTH;
  window->frame = sdl->CreateWindow("mtvm", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width,
                                    width * STAGE_HEIGHT / STAGE_WIDTH,
                                    SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
  if (!window->frame) return sdl->GetError();
  window->renderer = sdl->CreateRenderer(window->frame, -1, SDL_RENDERER_PRESENTVSYNC);
  if (!window->renderer) return sdl->GetError();
  sdl->RenderSetLogicalSize(window->renderer, STAGE_WIDTH, STAGE_HEIGHT);
  return nullptr;
}

Window *window_open(int width, const char **problem) {
  Window *window = need(calloc(1, sizeof *window));
  window->widest_canvas = FINEST_CANVAS;
  *problem = load_sdl(&window->sdl);
  if (!*problem) *problem = make_frame(window, width);
  if (!*problem) return window;
  free(window);
  return nullptr;
}

void window_close(Window *window) {
  window->sdl.DestroyRenderer(window->renderer);
  window->sdl.DestroyWindow(window->frame);
  window->sdl.Quit();
  stage_canvas_free(window->canvas);
  free(window);
}

// ---- Pictures ----

void window_set_title(Window *window, const char *title) {
  if (strcmp(title, window->sdl.GetWindowTitle(window->frame)) == 0) return;
  window->sdl.SetWindowTitle(window->frame, title);
}

StageCanvas *window_canvas(Window *window) {
  const Sdl *sdl = &window->sdl;
  int width = 0, height = 0;
  sdl->GetRendererOutputSize(window->renderer, &width, &height);
  width = SDL_min(SDL_min(width, height * STAGE_WIDTH / STAGE_HEIGHT), window->widest_canvas);
  width = SDL_max(width - width % STAGE_CANVAS_STEP, STAGE_CANVAS_STEP);
  if (window->canvas && window->canvas->width == width) return window->canvas;

  stage_canvas_free(window->canvas);
  if (window->texture) sdl->DestroyTexture(window->texture);
  window->canvas = need(stage_canvas_new(width));
  window->texture =
      need(sdl->CreateTexture(window->renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STREAMING,
                              width, window->canvas->height));
  return window->canvas;
}

static void judge_speed(Window *window, double seconds_to_draw) {
  static const double slow = 0.011, quick = 0.006;
  window->seconds_to_draw += seconds_to_draw;
  if (++window->pictures < PICTURES_TO_JUDGE) return;
  double mean = window->seconds_to_draw / PICTURES_TO_JUDGE;
  int width = window->canvas->width;
  if (mean > slow) window->widest_canvas = SDL_max(width - CANVAS_NOTCH, STAGE_WIDTH);
  if (mean < quick) {
    window->widest_canvas = SDL_min(window->widest_canvas + CANVAS_NOTCH, FINEST_CANVAS);
  }
  window->pictures = 0;
  window->seconds_to_draw = 0;
}

void window_present(Window *window, double seconds_to_draw) {
  const Sdl *sdl = &window->sdl;
  sdl->UpdateTexture(window->texture, nullptr, window->canvas->pixels, 4 * window->canvas->width);
  sdl->RenderClear(window->renderer);
  sdl->RenderCopy(window->renderer, window->texture, nullptr, nullptr);
  sdl->RenderPresent(window->renderer);
  judge_speed(window, seconds_to_draw);
}

// ---- Keys ----

// Keys go by their place on the keyboard, whatever its layout.
static const struct {
  uint8_t key;
  SDL_Scancode codes[2];
  SDL_GameControllerButton button;
} bindings[] = {
    {STAGE_LEFT, {SDL_SCANCODE_LEFT, SDL_SCANCODE_A}, SDL_CONTROLLER_BUTTON_DPAD_LEFT},
    {STAGE_RIGHT, {SDL_SCANCODE_RIGHT, SDL_SCANCODE_D}, SDL_CONTROLLER_BUTTON_DPAD_RIGHT},
    {STAGE_UP, {SDL_SCANCODE_UP, SDL_SCANCODE_W}, SDL_CONTROLLER_BUTTON_DPAD_UP},
    {STAGE_DOWN, {SDL_SCANCODE_DOWN, SDL_SCANCODE_S}, SDL_CONTROLLER_BUTTON_DPAD_DOWN},
    {STAGE_FIRE, {SDL_SCANCODE_Z, SDL_SCANCODE_SPACE}, SDL_CONTROLLER_BUTTON_A},
    {STAGE_ALT, {SDL_SCANCODE_X, SDL_SCANCODE_C}, SDL_CONTROLLER_BUTTON_B},
    {STAGE_SLOW, {SDL_SCANCODE_LSHIFT, SDL_SCANCODE_RSHIFT}, SDL_CONTROLLER_BUTTON_RIGHTSHOULDER},
    {STAGE_MENU, {SDL_SCANCODE_ESCAPE, SDL_SCANCODE_RETURN}, SDL_CONTROLLER_BUTTON_START},
};

static uint8_t keys_of_stick(int position, uint8_t lower, uint8_t higher) {
  enum { DEAD_ZONE = 12000 };
  return position < -DEAD_ZONE ? lower : position > DEAD_ZONE ? higher : 0;
}

static uint8_t keys_of_pad(const Sdl *sdl, SDL_GameController *pad) {
  uint8_t keys = keys_of_stick(sdl->GameControllerGetAxis(pad, SDL_CONTROLLER_AXIS_LEFTX),
                               STAGE_LEFT, STAGE_RIGHT) |
                 keys_of_stick(sdl->GameControllerGetAxis(pad, SDL_CONTROLLER_AXIS_LEFTY), STAGE_UP,
                               STAGE_DOWN);
  for (size_t i = 0; i < SDL_arraysize(bindings); i++) {
    if (sdl->GameControllerGetButton(pad, bindings[i].button)) keys |= bindings[i].key;
  }
  return keys;
}

uint8_t window_take_keys(Window *window) {
  uint8_t keys = window->tapped;
  window->tapped = 0;
  const Uint8 *is_down = window->sdl.GetKeyboardState(nullptr);
  for (size_t i = 0; i < SDL_arraysize(bindings); i++) {
    if (is_down[bindings[i].codes[0]] || is_down[bindings[i].codes[1]]) keys |= bindings[i].key;
  }
  for (int i = 0; i < MOST_PADS; i++) {
    if (window->pads[i]) keys |= keys_of_pad(&window->sdl, window->pads[i]);
  }
  return keys;
}

static Command on_key(Window *window, const SDL_KeyboardEvent *event) {
  SDL_Scancode code = event->keysym.scancode;
  for (size_t i = 0; i < SDL_arraysize(bindings); i++) {
    if (code != bindings[i].codes[0] && code != bindings[i].codes[1]) continue;
    if (!event->repeat) window->tapped |= bindings[i].key;
    return COMMAND_NONE;
  }
  // Commands go by their letters. Only stepping repeats.
  if (event->keysym.sym == SDLK_n) return COMMAND_STEP;
  if (event->repeat) return COMMAND_NONE;
  switch (event->keysym.sym) {
  case SDLK_p: return COMMAND_PAUSE;
  case SDLK_r: return COMMAND_RESTART;
  case SDLK_F11: {
    Uint32 was = window->sdl.GetWindowFlags(window->frame) & SDL_WINDOW_FULLSCREEN_DESKTOP;
    window->sdl.SetWindowFullscreen(window->frame, was ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
    return COMMAND_NONE;
  }
  default: return event->keysym.sym == SDLK_q ? COMMAND_QUIT : COMMAND_NONE;
  }
}

// Puts one pad in the place of another. Either may be null.
static void replace_pad(Window *window, SDL_GameController *old, SDL_GameController *pad) {
  for (int i = 0; i < MOST_PADS; i++) {
    if (window->pads[i] != old) continue;
    if (old) window->sdl.GameControllerClose(old);
    window->pads[i] = pad;
    return;
  }
}

Command window_poll(Window *window) {
  const Sdl *sdl = &window->sdl;
  Command command = COMMAND_NONE;
  for (SDL_Event event; command == COMMAND_NONE && sdl->PollEvent(&event);) {
    switch (event.type) {
    case SDL_QUIT: command = COMMAND_QUIT; break;
    case SDL_KEYDOWN: command = on_key(window, &event.key); break;
    case SDL_CONTROLLERDEVICEADDED:
      replace_pad(window, nullptr, sdl->GameControllerOpen(event.cdevice.which));
      break;
    case SDL_CONTROLLERDEVICEREMOVED:
      replace_pad(window, sdl->GameControllerFromInstanceID(event.cdevice.which), nullptr);
      break;
    default: break;
    }
  }
  return command;
}

#else

Window *window_open(int, const char **problem) {
  *problem = "this mtvm was built without SDL2";
  return nullptr;
}

// No window ever opens, so none of these is called.
#pragma GCC diagnostic ignored "-Wunused-parameter"
void window_close(Window *window) { abort(); }
void window_set_title(Window *window, const char *title) { abort(); }
StageCanvas *window_canvas(Window *window) { abort(); }
void window_present(Window *window, double seconds_to_draw) { abort(); }
Command window_poll(Window *window) { abort(); }
uint8_t window_take_keys(Window *window) { abort(); }

#endif
