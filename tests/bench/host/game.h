// What the MT host and the Lua host share: the command line, the game's data and its checksum.
#ifndef MT_BENCH_GAME_H
#define MT_BENCH_GAME_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BULLET_COUNT = 10000 };

typedef struct {
  double x, y, vx, vy;
} Bullet;

typedef struct {
  float x, y, vx, vy;
} FloatBullet;

typedef struct {
  Bullet doubles[BULLET_COUNT];
  FloatBullet floats[BULLET_COUNT];
} Game;

typedef enum {
  NATIVE_CALLS,
  SCRIPT_CALLS,
  DOUBLE_FIELDS,
  FLOAT_FIELDS,
  SCRIPT_FIELDS,
  WORKLOAD_COUNT
} Workload;

typedef struct {
  const char *script;
  Workload workload;
  int size; // calls, or frames
} Job;

[[noreturn]] static inline void fail(const char *message) {
  fprintf(stderr, "%s\n", message);
  _Exit(EXIT_FAILURE);
}

static inline Job read_job(int argc, char **argv) {
  static const char *const names[WORKLOAD_COUNT] = {"native", "call", "doubles", "floats",
                                                    "script"};
  for (Workload workload = 0; argc == 4 && workload < WORKLOAD_COUNT; workload++) {
    if (strcmp(argv[2], names[workload]) == 0)
      return (Job){argv[1], workload, (int)strtol(argv[3], nullptr, 10)};
  }
  fail("Arguments: SCRIPT native|call|doubles|floats|script SIZE");
}

// Speeds are sixteenths, so floats and doubles hold the same positions.
static inline void start_game(Game *game) {
  for (int i = 0; i < BULLET_COUNT; i++) {
    Bullet b = {i % 640, i % 480, (i % 65 - 32) / 16.0, (i % 33 - 12) / 16.0};
    game->doubles[i] = b;
    game->floats[i] = (FloatBullet){(float)b.x, (float)b.y, (float)b.vx, (float)b.vy};
  }
}

static inline double sum_positions(const Game *game, Workload workload) {
  double sum = 0;
  for (int i = 0; i < BULLET_COUNT; i++) {
    sum += workload == FLOAT_FIELDS ? game->floats[i].x + 3.0 * game->floats[i].y
                                    : game->doubles[i].x + 3.0 * game->doubles[i].y;
  }
  return sum;
}

// The engine's function that scripts call.
static inline double blend(double a, double b) { return a * 0.5 + b; }

#endif
