// An incremental mark and sweep, snapshot-at-the-beginning: a cycle keeps what was reachable when
// it started, and all that is made during it. A task is scanned before it next runs, so registers
// need no barrier and no task is scanned twice.
#ifndef MT_RUNTIME_COLLECTOR_H
#define MT_RUNTIME_COLLECTOR_H

#include "runtime/task.h"

// These three need the running task's `pc` and `base` to be saved.
// Does the work that the allocations since the last step have earned.
void mt_collector_step(mt_vm *vm);

// Steps until no work is owed.
void mt_collector_catch_up(mt_vm *vm);

// Frees all that can be freed.
void mt_collector_collect(mt_vm *vm);

void mt_collector_scan_task(Heap *heap, Task *task);

// Frees the whole heap.
void mt_collector_free(Heap *heap);

#endif
