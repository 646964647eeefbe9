// tasks/bullets.mt as a hand-written state machine: the limit for any language with tasks.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { LEGS = 11, LEG_FRAMES = 100 };

typedef struct {
  double x, y, vx, vy;
  enum { RESTING, MOVING, DONE } state;
  int frames_left, legs_left;
} Bullet;

static double next_random(int n) {
  static long long state = 12345;
  state = state * 16807 % 2147483647;
  return (double)(state % n);
}

int main(int argc, char **argv) {
  long count = argc > 1 ? strtol(argv[1], nullptr, 10) : 10000;
  Bullet *bullets = calloc(count, sizeof *bullets);
  if (!bullets) return EXIT_FAILURE;
  for (Bullet *b = bullets; b < bullets + count; b++) {
    *b = (Bullet){.state = RESTING, .frames_left = LEG_FRAMES, .legs_left = LEGS};
    b->x = next_random(640);
    b->y = next_random(480);
    b->vx = (next_random(65) - 32) / 16;
    b->vy = (next_random(65) - 32) / 16;
  }

  int frame = 0;
  double checksum = 0;
  for (long live = count; live > 0;) {
    frame++;
    for (Bullet *b = bullets; b < bullets + count; b++) {
      if (b->state == DONE) continue;
      if (--b->frames_left == 0) {
        b->frames_left = LEG_FRAMES;
        if (b->state == RESTING) {
          b->state = MOVING;
        } else {
          b->vx = -b->vx;
          b->vy = -b->vy;
          checksum += floor(b->x) + 3 * floor(b->y) + frame;
          b->state = --b->legs_left > 0 ? RESTING : DONE;
          live -= b->state == DONE;
        }
      }
      if (b->state == MOVING) {
        b->x += b->vx;
        b->y += b->vy;
      }
    }
  }
  printf("%d %.0f\n", frame, checksum);
  free(bullets);
  return EXIT_SUCCESS;
}
