// From stored instructions to the slots that run.
#ifndef MT_RUNTIME_TRANSLATE_H
#define MT_RUNTIME_TRANSLATE_H

#include "runtime/program.h"

// The code is verified, and its MEMBER operands have been made member ids.
void mt_translate(const mt_vm *vm, Function *function, const Code *code);

// Gives each slot that starts a fusable run the routine for the whole run. The other slots keep
// theirs, so a jump may land anywhere, and a fused routine may fall back on the plain ones.
// Calls that read the clock become moves, both in the slots and in `code`.
void mt_fuse(mt_vm *vm, Function *function, Code *code);

// Whether the slot is to be a PROBE, which no fused routine may pass over.
bool mt_needs_probe(const mt_vm *vm, const Slot *slot);

#endif
