#include "cli/pace.h"

#include "cli/common/system.h"

// A short delay is made up by the next few frames. After a longer one, such as Ctrl-Z, the game
// goes on from where it was and does not rush.
static const double longest_delay = 0.25;

Pace pace_start(double frame_rate) { return (Pace){frame_rate, system_clock()}; }

void pace_wait(Pace *pace, uint64_t frame) {
  double due = pace->start + (double)frame / pace->frame_rate;
  system_sleep_until(due);
  double delay = system_clock() - due;
  if (delay > longest_delay) pace->start += delay;
}
