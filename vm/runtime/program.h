// Loaded code.
#ifndef MT_RUNTIME_PROGRAM_H
#define MT_RUNTIME_PROGRAM_H

#include "bytecode/liveness.h"
#include "runtime/names.h"
#include "runtime/slots.h"

typedef struct Program Program;

struct Function {
  Program *program; // null for the VM's own launcher
  const FunctionInfo *info;
  Liveness liveness;
  uint32_t *lines;
  uint32_t *handlers; // null if it has no `defer` block
  int64_t cost;       // of a call, to the budget
  uint32_t length;
  uint32_t frame_size; // its registers, in bytes
  uint16_t register_count;
  uint16_t fewest, most; // arguments that need no gathering; none do if it is variadic
  uint16_t stack_hint;   // how much stack the tasks that started here have needed
  bool is_closure;
  Slot slots[];
};

static inline Function *function_at(const Slot *slot) {
  return OWNER_OF((Slot *)slot - slot->position, Function, slots);
}

static inline Global *slot_global(const Slot *slot) { return OWNER_OF(slot->value, Global, value); }

// One bytecode file. It is collected once no closure, global or call refers to its functions.
struct Program {
  Object header;
  Arena arena;   // holds everything below but the image's lists
  size_t weight; // what it counts for in the heap's size
  Text bytes;
  Image image;
  Array *values; // the image's strings, then its constants; slots point at these
  Function **functions;
  Global **globals; // what the image's tables came to in this VM
  uint16_t *shapes;
  Native **natives;
};

static inline String *program_string(const Program *program, uint32_t index) {
  return as_string(program->values->items[index]);
}

static inline Value *program_constant(const Program *program, uint32_t index) {
  return &program->values->items[program->image.strings.count + index];
}

// Reads, verifies, links and translates a file. No global changes until `mt_program_install`.
// Gives null and leaves the reason with the VM if it cannot.
Program *mt_program_load(mt_vm *vm, Text bytes, mt_result *result);

// Gives nil, or an error value if it borrows a global and may not, or one that is not current.
Value mt_program_check_borrowed(mt_vm *vm, const Program *program, bool may_borrow);

// The values of its own function globals, in order; or null.
Array *mt_program_make_closures(mt_vm *vm, const Program *program);

// Puts the closures in their globals, and makes the program current.
void mt_program_install(mt_vm *vm, Program *program, const Array *closures);
void mt_program_make_current(mt_vm *vm, Program *program);

void mt_program_release(Heap *heap, Program *program);

#endif
