#include "cli/pace.h"

#include "cli/common/system.h"

#include <math.h>

// A short delay is made up by the next few frames. After a longer one, such as Ctrl-Z, the game
// goes on from where it was and does not rush.
static const double longest_delay = 0.25;

Pace pace_start(double frame_rate) { return (Pace){frame_rate, system_clock()}; }

double pace_due(const Pace *pace, uint64_t frame) {
  return pace->start + (double)frame / pace->frame_rate;
}

uint64_t pace_frames_since(const Pace *pace, uint64_t frame, uint64_t most) {
  double count = ceil((system_clock() - pace_due(pace, frame)) * pace->frame_rate);
  return count <= 0 ? 0 : count < (double)most ? (uint64_t)count : most;
}

void pace_wait(Pace *pace, uint64_t frame) {
  double due = pace_due(pace, frame);
  system_sleep_until(due);
  double delay = system_clock() - due;
  if (delay > longest_delay) pace->start += delay;
}
