// The stage's window, keyboard and gamepads. SDL2 is loaded only when a window opens, so mtvm
// starts no slower for it, and runs where it is not installed.
#ifndef MT_CLI_STAGE_WINDOW_H
#define MT_CLI_STAGE_WINDOW_H

#include "stage/stage.h"

typedef struct Window Window;

// A width of 0 picks one to suit the screen. Gives null, and why, if it cannot.
Window *window_open(int width, const char **problem);
void window_close(Window *window);

void window_set_title(Window *window, const char *title);

// The canvas to draw the next picture on. It is coarser than the window while drawing is slow.
StageCanvas *window_canvas(Window *window);
void window_present(Window *window, double seconds_to_draw);

typedef enum { COMMAND_NONE, COMMAND_QUIT, COMMAND_PAUSE, COMMAND_STEP, COMMAND_RESTART } Command;

// Takes in what the player has done, up to the first command.
Command window_poll(Window *window);

// The keys that are down, and those that were tapped since the last call.
uint8_t window_take_keys(Window *window);

#endif
