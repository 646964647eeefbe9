// The keys of each frame, for --record and --replay. docs/stage.md gives the file's format.
#ifndef MT_CLI_STAGE_RECORDING_H
#define MT_CLI_STAGE_RECORDING_H

#include "mtvm.h"

typedef struct {
  uint64_t frames;
  uint8_t keys;
} KeyRun;

// Empty when all zero.
typedef struct {
  KeyRun *runs;
  size_t count, capacity;
  size_t run_at; // How far the replay has come.
  uint64_t frame_at;
} Recording;

void recording_add(Recording *recording, uint8_t keys);
void recording_clear(Recording *recording);

// No keys are down after the end.
uint8_t recording_next(Recording *recording);
bool recording_is_over(const Recording *recording);
void recording_rewind(Recording *recording);

// These complain if they give false. Reading sets the config's seed and frame rate.
bool recording_read(Recording *recording, const char *path, mt_config *config);
bool recording_write(const Recording *recording, const char *path, uint64_t seed,
                     double frame_rate);

#endif
