// Random programs of task operations, and a naive statement of what the language says they print.
#ifndef MT_TESTS_SCHEDULER_MODEL_H
#define MT_TESTS_SCHEDULER_MODEL_H

#include <stdio.h>

enum {
  PLAN_ROUTINES = 9,
  PLAN_LENGTH = 12, // the most actions in one routine
  PLAN_STARTERS = 3,
  PLAN_FRAMES = 40,
  PLAN_CHANNELS = 2,   // signals, and as many queues
  PARTS_PER_FRAME = 4, // time is counted in these
};

// An action names a task by a variable that spawns assign, or in one of two other ways.
enum { TASK_VARIABLES = 4, THE_CURRENT_TASK = TASK_VARIABLES, THE_ROOT = TASK_VARIABLES + 1 };

typedef enum {
  DO_LOOK, // prints a task's status and value
  DO_SPAWN,
  DO_SPAWN_IN,
  DO_CALL,
  DO_DEFER,
  DO_YIELD,
  DO_PUBLISH,
  DO_SLEEP_FRAMES,
  DO_SLEEP,
  DO_JOIN_CHILDREN,
  DO_JOIN,
  DO_JOIN_BOTH,
  DO_RACE,
  DO_WAIT_SIGNAL,
  DO_WAIT_QUEUE,
  DO_EMIT_SIGNAL,
  DO_EMIT_QUEUE,
  DO_PAUSE,
  DO_RESUME,
  DO_CANCEL,
  DO_FAIL,
  VERB_COUNT
} Verb;

typedef struct {
  Verb verb;
  int id; // from 1; also the value that it publishes or emits
  int task, other;
  int variable; // that a spawn assigns
  int routine;  // always a later one, so every program ends
  int channel;
  int amount;  // frames, or parts of one
  bool traced; // It prints its id, what it gives, and the frame.
} Action;

// A routine gives its number plus one.
typedef struct {
  Action actions[PLAN_LENGTH];
  int length;
} PlannedRoutine;

// The top level spawns the first few routines in `root()`, and ends.
typedef struct {
  PlannedRoutine routines[PLAN_ROUTINES];
  int steps[PLAN_FRAMES]; // the parts before each frame
} Plan;

// Writes what the program prints, and "failed" for each failure. Gives how many tasks are left.
int model_run(const Plan *plan, FILE *trace);

#endif
