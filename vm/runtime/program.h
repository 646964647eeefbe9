// Loaded code, and the VM's tables of names. The tables only grow, so a name keeps its slot for as
// long as the VM lives, whichever version of the program is using it.
#ifndef MT_RUNTIME_PROGRAM_H
#define MT_RUNTIME_PROGRAM_H

#include "bytecode/liveness.h"
#include "runtime/heap.h"
#include "runtime/slots.h"

typedef struct Program Program;

struct Function {
  Program *program; // NULL for the VM's own launcher
  const FunctionInfo *info;
  Liveness liveness;
  uint32_t *lines;
  uint32_t *handlers; // NULL if it has no `defer` block
  uint32_t length;
  uint16_t register_count;
  uint16_t fewest, most; // arguments that need no gathering; none do if it is variadic
  uint16_t stack_hint;   // how much stack the tasks that started here have needed
  bool is_closure;
  Slot slots[];
};

static inline Function *function_at(const Slot *slot) {
  return OWNER_OF((Slot *)slot - slot->position, Function, slots);
}

// One bytecode file. It is collected once no closure, global or call refers to its functions.
struct Program {
  Object header;
  Arena arena; // holds everything below but the image's lists
  Text bytes;
  Image image;
  Array *values; // the image's strings, then its constants; slots point at these
  Function **functions;
  struct Global **globals; // what the image's tables came to in this VM
  uint16_t *shapes;
};

static inline String *program_string(const Program *program, uint32_t index) {
  return as_string(program->values->items[index]);
}

static inline Value *program_constant(const Program *program, uint32_t index) {
  return &program->values->items[program->image.strings.count + index];
}

typedef struct Global {
  Value value; // first, so that a slot's pointer to it is one to the global
  String *name;
} Global;

typedef struct {
  uint16_t id; // 0 in an empty place
  uint16_t field;
  Global *method; // NULL for a field
} Member;

typedef struct {
  String *full_name, *name;
  bool is_extern;
  uint16_t field_count;
  uint16_t *fields; // their member ids, in order
  uint32_t mask;
  Member *members; // hashed by id, which needs no mixing; never more than half full
} StructType;

static inline const Member *find_member(const StructType *type, uint32_t id) {
  for (uint32_t at = id;; at++) {
    const Member *member = &type->members[at & type->mask];
    if (LIKELY(member->id == id)) return member;
    if (member->id == 0) return NULL;
  }
}

// Each map gives a name's index in its list. Shapes and member ids count from 1.
typedef struct {
  Arena arena;
  LIST(Global *) globals;
  LIST(StructType) structs;
  LIST(String *) members;
  Map *global_indexes, *shapes, *member_ids;
} Names;

// What a script calls a global or a struct: the part of its name after the last colon.
Text mt_short_name(const String *name);

// Reads, verifies, links and translates a file. No global changes until `mt_program_install`.
// Gives NULL and leaves the reason with the VM if it cannot.
Program *mt_program_load(mt_vm *vm, Text bytes, mt_result *result);

// Puts the program's functions in their globals.
bool mt_program_install(mt_vm *vm, Program *program);

void mt_program_release(Heap *heap, Program *program);

#endif
