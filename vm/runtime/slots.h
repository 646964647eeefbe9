// Executed code. The loader makes one slot for each stored instruction, so positions map one to
// one, and nothing here is ever stored.
#ifndef MT_RUNTIME_SLOTS_H
#define MT_RUNTIME_SLOTS_H

#include "bytecode/opcodes.h"
#include "runtime/fusion_rules.h"
#include "runtime/object.h"

// Each stored opcode has a routine for when all its operands are registers, and one more for each
// operand that may be in memory (a constant or a global): RUN_ADD, RUN_ADD_B, RUN_ADD_C.
#define SECOND_OF(first, second, ...) second
#define EXPANDED_SECOND_OF(...) SECOND_OF(__VA_ARGS__)
#define PROBE_SOURCE ~, ROUTINE
#define NO_ROUTINE(name)
#define IF_SOURCE(kind) EXPANDED_SECOND_OF(PROBE_##kind, NO_ROUTINE, ~)
#define ROUTINES_OF(name, flow, a, b, c, d) \
  ROUTINE(name)                             \
  IF_SOURCE(a)(name##_A) IF_SOURCE(b)(name##_B) IF_SOURCE(c)(name##_C) IF_SOURCE(d)(name##_D)

// These expand the macro ROUTINE for routines of the interpreter. The plain ones come first.
#define SINGLE_ROUTINES \
  OPCODES(ROUTINES_OF)  \
  ROUTINE(RETURN_TO_HOST) ROUTINE(PROBE) INTRINSICS(INTRINSIC_ROUTINE) CONSTANT_TESTS
#define ALL_ROUTINES SINGLE_ROUTINES PAIRS(PAIR_ROUTINE) CHAINS(CHAIN_ROUTINE) UPDATES(COPY_ROUTINE)

typedef enum {
#define ROUTINE(name) RUN_##name,
  ALL_ROUTINES
#undef ROUTINE
      ROUTINE_COUNT
} Routine;

#if defined(BUILT_FOR_SPEED) && !defined(__wasm__)
#define THREADED_DISPATCH
typedef const void *RoutineAddress;
#else
typedef uint16_t RoutineAddress;
#endif

// The operands keep their places, a to d, but for those that become `jump` or a pointer.
typedef struct Slot {
  RoutineAddress routine; // the plain one, or one that also does the work of the next few slots
  uint16_t a, b, c;
  union {
    uint16_t jump_cost;   // 0 unless it goes backward
    uint16_t next_access; // of a field: how far on the same struct is next used, or 0
    uint16_t size_class;  // of a new struct
    bool is_result_read;  // of a spawn or a join
  };
  union {
    int32_t jump; // in bytes
    uint16_t d;
    uint32_t frame_offset; // of a call: from its own registers to the callee's, in bytes
    uint32_t cache;        // of a member: see `cache_of`
  };
  uint32_t position : 24; // in its function
  uint32_t plain : 8;     // the Routine for this instruction alone
  union {
    Value *value; // the operand that is in memory
    Function *function;
    struct Native *native;
    Object header; // of a new struct, but for its color
  };
} Slot;

static_assert(sizeof(Slot) <= 32, "a slot is four words");

// What a plain routine stands for.
typedef struct {
  Opcode opcode;
  int8_t memory_operand; // 0 for a, 1 for b...; or -1
} Meaning;

extern const Meaning mt_routine_meanings[];

static inline Opcode slot_opcode(const Slot *slot) {
  return mt_routine_meanings[slot->plain].opcode;
}

// What an instruction remembers of the struct that it last met: its shape, with a FieldKind in the
// top bits, and the field's offset. They share a word because loads are what is scarce.
static inline uint32_t cache_of(uint32_t shape, uint32_t offset) { return offset << 16 | shape; }
static inline uint16_t cached_shape(const Slot *slot) { return (uint16_t)slot->cache; }
static inline size_t cached_offset(const Slot *slot) { return slot->cache >> 16; }

static inline Value *callee_base(const Slot *call, Value *base) {
  return (Value *)(void *)((char *)base + call->frame_offset);
}

static inline Value *caller_base(const Slot *call, Value *base) {
  return (Value *)(void *)((char *)base - call->frame_offset);
}

static inline Slot *jump_target(Slot *slot) { return (Slot *)(void *)((char *)slot + slot->jump); }

#endif
