#include "cli/stage/pictures.h"

#include "cli/common/files.h"
#include "cli/common/tool.h"
#include "cli/stage/palette.h"

#include <math.h>
#include <stdlib.h>

#if __has_include(<gif_lib.h>) && __has_include(<stb/stb_image_write.h>)

#include <gif_lib.h>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_WRITE_NO_STDIO
#ifdef __clang_analyzer__
#undef STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#include <stb/stb_image_write.h>

const bool pictures_are_built_in = true;

// A file is made in memory, so that it is written whole or not at all.
typedef struct {
  char *bytes;
  size_t size, capacity;
} Draft;

static void append(void *user, void *bytes, int size) {
  Draft *draft = user;
  if (draft->size + (size_t)size > draft->capacity) {
    draft->capacity = 2 * (draft->size + (size_t)size);
    draft->bytes = need(realloc(draft->bytes, draft->capacity));
  }
  memcpy(draft->bytes + draft->size, bytes, (size_t)size);
  draft->size += (size_t)size;
}

// The encoders write to memory, so only the lack of it can make them fail.
static void encoded(int succeeded) {
  if (!succeeded) need(nullptr);
}

bool png_write(const StageCanvas *canvas, const char *path) {
  Draft draft = {};
  encoded(
      stbi_write_png_to_func(append, &draft, canvas->width, canvas->height, 4, canvas->pixels, 0));
  bool written = write_file(path, draft.bytes, draft.size);
  free(draft.bytes);
  return written;
}

// ---- GIF ----

// In hundredths of a second, as a GIF counts. Some viewers slow down anything quicker.
enum { SHORTEST_DELAY = 3, UNCHANGED = PALETTE_COLORS };

// How far off a black pixel may be, as a sum over its channels. Brighter ones may be further.
enum { TOLERANCE = 3 };

struct Gif {
  const StageCanvas *canvas;
  GifFileType *encoder;
  Draft draft;
  double frame_rate;
  uint64_t frames, next_wanted; // Of the game, since the first that was added.
  int delay;                    // Until the one that is next wanted.
  Palette palette;
  uint8_t *shown; // What a viewer has on the screen, laid out as the canvas is; alpha 0 at first.
  GifPixelType *row;
};

static int append_to_gif(GifFileType *encoder, const GifByteType *bytes, int size) {
  append(encoder->UserData, (void *)bytes, size);
  return size;
}

Gif *gif_new(const StageCanvas *canvas, double frame_rate) {
  Gif *gif = need(calloc(1, sizeof *gif));
  gif->canvas = canvas;
  gif->frame_rate = frame_rate;
  gif->shown = need(calloc((size_t)canvas->width * (size_t)canvas->height, 4));
  gif->row = need(malloc((size_t)canvas->width));
  gif->encoder = need(EGifOpen(&gif->draft, append_to_gif, nullptr));
  EGifSetGifVersion(gif->encoder, true);
  static const GifByteType loop_for_ever[] = {1, 0, 0};
  encoded(EGifPutScreenDesc(gif->encoder, canvas->width, canvas->height, 8, 0, nullptr) &&
          EGifPutExtensionLeader(gif->encoder, APPLICATION_EXT_FUNC_CODE) &&
          EGifPutExtensionBlock(gif->encoder, 11, "NETSCAPE2.0") &&
          EGifPutExtensionBlock(gif->encoder, sizeof loop_for_ever, loop_for_ever) &&
          EGifPutExtensionTrailer(gif->encoder));
  return gif;
}

void gif_free(Gif *gif) {
  if (!gif) return;
  if (gif->encoder) EGifCloseFile(gif->encoder, nullptr);
  free(gif->draft.bytes);
  free(gif->shown);
  free(gif->row);
  free(gif);
}

static double hundredths(const Gif *gif, uint64_t frames) {
  return round((double)frames * 100 / gif->frame_rate);
}

bool gif_wants_frame(Gif *gif) {
  if (gif->frames++ < gif->next_wanted) return false;
  double now = hundredths(gif, gif->next_wanted);
  while (hundredths(gif, gif->next_wanted) < now + SHORTEST_DELAY) gif->next_wanted++;
  gif->delay = (int)(hundredths(gif, gif->next_wanted) - now);
  return true;
}

static int difference(const uint8_t *a, const uint8_t *b) {
  return abs(a[0] - b[0]) + abs(a[1] - b[1]) + abs(a[2] - b[2]);
}

// Runs of one index are what compresses, so a pixel repeats the last index, or else stays as it
// is, unless the palette can do clearly better.
static int pixel_for(const Palette *palette, const uint8_t *wanted, uint8_t *shown, int last) {
  int index = palette_index(palette, wanted);
  int allowed = difference(palette->colors[index], wanted) + TOLERANCE +
                (wanted[0] + wanted[1] + wanted[2]) / 24;
  if (last != UNCHANGED && difference(palette->colors[last], wanted) <= allowed) {
    index = last;
  } else if (shown[3] && difference(shown, wanted) <= allowed) {
    return UNCHANGED;
  }
  memcpy(shown, palette->colors[index], 3);
  shown[3] = 255;
  return index;
}

bool gif_add(Gif *gif) {
  const StageCanvas *canvas = gif->canvas;
  palette_choose(&gif->palette, canvas->pixels, (size_t)canvas->width * (size_t)canvas->height);
  GifColorType colors[PALETTE_COLORS + 1] = {};
  for (int i = 0; i < PALETTE_COLORS; i++) {
    const uint8_t *color = gif->palette.colors[i];
    colors[i] = (GifColorType){color[0], color[1], color[2]};
  }
  ColorMapObject map = {.ColorCount = PALETTE_COLORS + 1, .BitsPerPixel = 8, .Colors = colors};
  GraphicsControlBlock control = {DISPOSE_DO_NOT, false, gif->delay, UNCHANGED};
  GifByteType extension[4];
  EGifGCBToExtension(&control, extension);
  encoded(EGifPutExtension(gif->encoder, GRAPHICS_EXT_FUNC_CODE, sizeof extension, extension) &&
          EGifPutImageDesc(gif->encoder, 0, 0, canvas->width, canvas->height, false, &map));

  size_t at = 0;
  for (int y = 0; y < canvas->height; y++) {
    for (int x = 0, index = UNCHANGED; x < canvas->width; x++, at += 4) {
      index = pixel_for(&gif->palette, canvas->pixels + at, gif->shown + at, index);
      gif->row[x] = (GifPixelType)index;
    }
    encoded(EGifPutLine(gif->encoder, gif->row, canvas->width));
  }
  return gif->draft.size <= LARGEST_FILE;
}

bool gif_write(Gif *gif, const char *path) {
  encoded(EGifCloseFile(gif->encoder, nullptr));
  gif->encoder = nullptr;
  return write_file(path, gif->draft.bytes, gif->draft.size);
}

#else

const bool pictures_are_built_in = false;

// NOLINTBEGIN(misc-unused-parameters)
#pragma GCC diagnostic ignored "-Wunused-parameter"
bool png_write(const StageCanvas *canvas, const char *path) { abort(); }
Gif *gif_new(const StageCanvas *canvas, double frame_rate) { abort(); }
void gif_free(Gif *gif) { abort(); }
bool gif_wants_frame(Gif *gif) { abort(); }
bool gif_add(Gif *gif) { abort(); }
bool gif_write(Gif *gif, const char *path) { abort(); }
// NOLINTEND(misc-unused-parameters)

#endif
