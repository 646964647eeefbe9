#include "bytecode/builtins.h"
#include "bytecode/opcodes.h"

const OpcodeInfo mt_opcodes[OPCODE_COUNT] = {
#define X(name, flow, a, b, c, d) \
  {#name, FLOW_##flow, {OPERAND_##a, OPERAND_##b, OPERAND_##c, OPERAND_##d}},
    OPCODES(X)
#undef X
};

const BuiltinInfo mt_builtins[BUILTIN_COUNT] = {
#define X(name, fewest, most, parameters) {#name, fewest, most, parameters},
    BUILTINS(X)
#undef X
};

Builtin mt_find_builtin(Text name) {
  int builtin = 0;
  while (builtin < BUILTIN_COUNT && !text_equals(name, text_of(mt_builtins[builtin].name))) {
    builtin++;
  }
  return (Builtin)builtin;
}
