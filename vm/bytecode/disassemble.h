// Bytecode as text for people to read. The opcode table says how to show each instruction.
#ifndef MT_BYTECODE_DISASSEMBLE_H
#define MT_BYTECODE_DISASSEMBLE_H

#include "bytecode/image.h"

// Supplies the source whose lines are shown among the instructions. It is asked once for each
// file; the text must last until the listing is made, and is empty if there is none.
typedef struct {
  Text (*find)(void *user, Text file); // may be null
  void *user;
} SourceFinder;

// Appends the listing of a whole `.mtb` file: UTF-8, with no control character but the newline.
Verdict mt_disassemble(Text bytecode, SourceFinder sources, Buffer *out);

#endif
