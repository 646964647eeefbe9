// Each frame's allowance of work, which is what makes every step return.
#ifndef MT_RUNTIME_BUDGET_H
#define MT_RUNTIME_BUDGET_H

#include "base/common.h"

// A resumption costs 1, and so do a loop turn and a call unless their code is long. The other costs
// are set by how long things take beside those.
enum {
  INSTRUCTIONS_PER_UNIT = 32,
  BYTES_PER_UNIT = 16,
  COST_OF_OBJECT = 4,
  COST_OF_SPAWN = 16,
  COST_OF_FAILURE = 128,
  COST_OF_SLOW_NUMBER = 256, // printing all 17 digits, or a remainder of huge by tiny
};

static inline uint16_t cost_of_code(uint32_t length) {
  return (uint16_t)SMALLER(1 + length / INSTRUCTIONS_PER_UNIT, UINT16_MAX);
}

enum { FUEL_AT_A_TIME = 1 << 16 };

typedef struct {
  // What is left is `fuel + reserve`. The interpreter counts down only the fuel, and looks for a
  // request to stop whenever that runs out.
  int64_t fuel, reserve;
  int64_t per_frame;
  int64_t allowance;  // what was last granted
  int failures;       // of tasks, for want of budget, in this frame
  size_t grants_left; // for the turns of woken tasks, once it is overdrawn
  bool has_collected; // in full, in this frame
  uint64_t granted;   // what has been spent, and what is left
} Budget;

// A `per_frame` of 0 is no limit.
void mt_budget_init(Budget *budget, uint64_t per_frame);

static inline uint64_t budget_total_spent(const Budget *budget) {
  return budget->granted - (uint64_t)(budget->fuel + budget->reserve);
}

// In place of whatever is left.
static inline void budget_grant(Budget *budget, int64_t allowance) {
  budget->granted = budget_total_spent(budget) + (uint64_t)allowance;
  budget->allowance = allowance;
  budget->fuel = SMALLER(allowance, FUEL_AT_A_TIME);
  budget->reserve = allowance - budget->fuel;
}

static inline void budget_start_frame(Budget *budget) {
  budget->failures = 0;
  budget->has_collected = false;
  budget_grant(budget, budget->per_frame);
}

// False if nothing is left.
bool mt_budget_refuel(Budget *budget);

// After a task has failed for want of it, grants half as much again so that the others can finish
// the frame.
void mt_budget_renew(Budget *budget);

// Then so many have failed that only a little is granted for each task's turn, and nothing may add
// to the frame's work: spawning fails, and so does the rest of an ending whose `defer` fails.
enum { FAILURES_TO_OVERDRAW = 12 };
static inline bool is_overdrawn(const Budget *budget) {
  return budget->failures >= FAILURES_TO_OVERDRAW;
}

void mt_budget_grant_turn(Budget *budget);

// For work that is bounded by the size of the heap. The interpreter notices when the instruction
// ends.
static inline void charge(Budget *budget, size_t units) { budget->fuel -= (int64_t)units; }
static inline void charge_bytes(Budget *budget, size_t size) {
  charge(budget, size / BYTES_PER_UNIT);
}

// For work that is not, and must stop when this gives false.
static inline bool spend(Budget *budget, size_t units) {
  charge(budget, units);
  return budget->fuel + budget->reserve >= 0;
}

#endif
