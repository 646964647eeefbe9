// PNG and GIF files. Those that write give false after complaining.
#ifndef MT_CLI_STAGE_PICTURES_H
#define MT_CLI_STAGE_PICTURES_H

#include "stage/stage.h"

// False in a build that was made without stb and giflib, where the rest must not be called.
extern const bool pictures_are_built_in;

bool png_write(const StageCanvas *canvas, const char *path);

typedef struct Gif Gif;

Gif *gif_new(const StageCanvas *canvas, double frame_rate);
void gif_free(Gif *gif);

// Is told of every frame of the game. A GIF cannot show more than about 30 a second.
bool gif_wants_frame(Gif *gif);

// Adds what is on the canvas. Gives false if the file has grown too large.
bool gif_add(Gif *gif);

bool gif_write(Gif *gif, const char *path);

#endif
