// Keeps frames in step with the wall clock.
#ifndef MT_CLI_PACE_H
#define MT_CLI_PACE_H

#include <stdint.h>

typedef struct {
  double frame_rate;
  double start; // When frame 0 was due. Every frame is timed from it, so no error builds up.
} Pace;

// Frame 0 is due now.
Pace pace_start(double frame_rate);

// When the frame is due, on `system_clock`.
double pace_due(const Pace *pace, uint64_t frame);

// How many frames, from this one on, have come due; but no more than `most`.
uint64_t pace_frames_since(const Pace *pace, uint64_t frame, uint64_t most);

// Sleeps until the frame is due, or until an interrupt.
void pace_wait(Pace *pace, uint64_t frame);

#endif
