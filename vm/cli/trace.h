// Writes what the VM does, as it does it, in Chrome's trace-event JSON.
#ifndef MT_CLI_TRACE_H
#define MT_CLI_TRACE_H

#include "cli/common/script.h"

typedef struct TraceFile TraceFile;

// Complains and gives null if it cannot.
TraceFile *trace_open(const char *path, const Script *script);

// These go around each step.
void trace_frame(TraceFile *trace, mt_vm *vm);
void trace_frame_over(TraceFile *trace, mt_vm *vm);

// Frees the trace. Gives false if any write has failed, which was reported when it did.
bool trace_close(TraceFile *trace);

#endif
