// The tree of live tasks, on standard error.
#ifndef MT_CLI_TASKS_H
#define MT_CLI_TASKS_H

#include "cli/common/script.h"

// Says how many tasks are alive, and draws their tree. Not from within a callback.
void report_tasks(const Script *script, mt_vm *vm);

// The tree alone, for under another heading.
void report_task_tree(const Script *script, mt_vm *vm);

#endif
