// What mtvm says about a running program: failures, deadlocks and statistics.
#ifndef MT_CLI_REPORT_H
#define MT_CLI_REPORT_H

#include "cli/common/script.h"

// "game.mt:12", for the caller to free. Stripped bytecode has only the names of functions.
char *new_position(const Script *script, const mt_place *place);

// Empty when all but `script` is zero.
typedef struct {
  const Script *script;
  Table places; // One record for each line that has failed, however often it does.
  bool any;     // It stays set when they are forgotten.
} Failures;

// Prints the first failure at each place, and counts the rest.
void report_failure(Failures *failures, const mt_error *error);

// Prints those counts, and forgets the failures.
void report_repeats(Failures *failures);

// Says what every task is waiting for, and where.
void report_deadlock(const Script *script, mt_vm *vm);

// Complains that the library has refused the script, for this reason. Gives false.
bool report_refusal(const Script *script, const char *problem);

void report_stats(const mt_vm *vm, double seconds);

#endif
