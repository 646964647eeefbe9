#include "runtime/budget.h"

enum { LEAST_ALLOWANCE = 1000 };

static constexpr int64_t UNLIMITED_BUDGET = INT64_MAX / 2;

bool mt_budget_refuel(Budget *budget) {
  int64_t left = budget->fuel + budget->reserve;
  budget->fuel = SMALLER(left, FUEL_AT_A_TIME);
  budget->reserve = left - budget->fuel;
  return left >= 0;
}

void mt_budget_init(Budget *budget, uint64_t per_frame) {
  bool is_limited = per_frame > 0 && per_frame < UNLIMITED_BUDGET;
  *budget = (Budget){.per_frame = is_limited ? (int64_t)per_frame : UNLIMITED_BUDGET};
  budget_start_frame(budget);
}

void mt_budget_grant_turn(Budget *budget) {
  budget_grant(budget, SMALLER(budget->per_frame, LEAST_ALLOWANCE));
}

void mt_budget_renew(Budget *budget) {
  budget->failures = SMALLER(budget->failures + 1, FAILURES_TO_OVERDRAW);
  if (is_overdrawn(budget) || budget->allowance / 2 < LEAST_ALLOWANCE) {
    mt_budget_grant_turn(budget);
  } else {
    budget_grant(budget, budget->allowance / 2);
  }
}
