// Code that passes cannot corrupt memory: its operands are in range, it stays within its function,
// and it reads no register that it has not written. Types are checked as it runs.
#ifndef MT_BYTECODE_VERIFY_H
#define MT_BYTECODE_VERIFY_H

#include "bytecode/liveness.h"

// Checks each instruction by itself, which is enough to disassemble it.
Verdict mt_verify_operands(const Image *image, const FunctionInfo *function, const Code *code);

// Checks the rest, and fills in `liveness`, whose sets start empty.
Verdict mt_verify_flow(const FunctionInfo *function, const Code *code, Liveness liveness);

#endif
