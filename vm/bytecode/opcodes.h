// The stored instruction set. This table is its specification, and drives the reader, the writer,
// the verifier, the disassembler and the loader. It changes only by adding rows at the end.
#ifndef MT_BYTECODE_OPCODES_H
#define MT_BYTECODE_OPCODES_H

#include "base/common.h"

// What an operand names.
typedef enum : uint8_t {
  OPERAND_NONE,
  OPERAND_IN,   // a register that is read
  OPERAND_IN3,  // three in a row
  OPERAND_OUT,  // a register that is written, after all reading is done
  OPERAND_OUT2, // two in a row
  OPERAND_OUT4,
  OPERAND_STATE, // a register that is read and written
  OPERAND_STATE2,
  OPERAND_STATE4,
  OPERAND_SOURCE,  // see `Source`; at most one in an instruction is not a register
  OPERAND_FIRST,   // the first of COUNT registers that are read
  OPERAND_COUNT,   // of the FIRST, CALLEE or FRAME just before it
  OPERAND_CALLEE,  // holds a function, then its result; COUNT arguments follow; all above are lost
  OPERAND_FRAME,   // the same, but it is not read: the instruction names the function
  OPERAND_NUMBER,  // a plain number below 65,536
  OPERAND_TARGET,  // the position of an instruction in the same function
  OPERAND_MEMBER,  // a string of the program: the name of a field or method
  OPERAND_BUILTIN, // a `Builtin`; in a file, the string that names it
  OPERAND_GLOBAL,  // these four index the program's tables
  OPERAND_FUNCTION,
  OPERAND_STRUCT,
  OPERAND_EXTERN,
} OperandKind;

// Where control goes next.
typedef enum : uint8_t {
  FLOW_NEXT,
  FLOW_BRANCH, // to the TARGET or the next instruction
  FLOW_JUMP,   // to the TARGET
  FLOW_SPAWN,  // past the next two instructions, which are the child's
  FLOW_END,    // nowhere in this function
} Flow;

// The operands are called a, b, c and d below.
// clang-format off
#define OPCODES(X) \
  X(MOVE,           NEXT,   OUT, SOURCE, NONE, NONE)     /* a = b */ \
  X(SET_GLOBAL,     NEXT,   GLOBAL, IN, NONE, NONE)      /* a = b; not for a function's global */ \
  \
  X(ADD,            NEXT,   OUT, SOURCE, SOURCE, NONE)   /* a = b + c */ \
  X(SUBTRACT,       NEXT,   OUT, SOURCE, SOURCE, NONE) \
  X(MULTIPLY,       NEXT,   OUT, SOURCE, SOURCE, NONE) \
  X(DIVIDE,         NEXT,   OUT, SOURCE, SOURCE, NONE) \
  X(REMAINDER,      NEXT,   OUT, SOURCE, SOURCE, NONE) \
  X(BIT_AND,        NEXT,   OUT, SOURCE, SOURCE, NONE) \
  X(BIT_OR,         NEXT,   OUT, SOURCE, SOURCE, NONE) \
  X(BIT_XOR,        NEXT,   OUT, SOURCE, SOURCE, NONE) \
  X(SHIFT_LEFT,     NEXT,   OUT, SOURCE, SOURCE, NONE) \
  X(SHIFT_RIGHT,    NEXT,   OUT, SOURCE, SOURCE, NONE) \
  X(NEGATE,         NEXT,   OUT, IN, NONE, NONE)         /* a = -b */ \
  X(BIT_NOT,        NEXT,   OUT, IN, NONE, NONE) \
  X(NOT,            NEXT,   OUT, IN, NONE, NONE) \
  \
  /* Any jump may go backward, and then costs one unit of the budget. */ \
  X(JUMP,           JUMP,   TARGET, NONE, NONE, NONE) \
  X(IF,             BRANCH, IN, TARGET, NONE, NONE)      /* jump if a is true */ \
  X(UNLESS,         BRANCH, IN, TARGET, NONE, NONE) \
  X(IF_EQUAL,       BRANCH, SOURCE, SOURCE, TARGET, NONE) /* jump if a == b */ \
  X(UNLESS_EQUAL,   BRANCH, SOURCE, SOURCE, TARGET, NONE) \
  X(IF_LESS,        BRANCH, SOURCE, SOURCE, TARGET, NONE) /* jump if a < b */ \
  X(UNLESS_LESS,    BRANCH, SOURCE, SOURCE, TARGET, NONE) \
  X(IF_AT_MOST,     BRANCH, SOURCE, SOURCE, TARGET, NONE) /* jump if a <= b */ \
  X(UNLESS_AT_MOST, BRANCH, SOURCE, SOURCE, TARGET, NONE) \
  X(IF_GIVEN,       BRANCH, IN, TARGET, NONE, NONE)      /* jump if parameter a was passed */ \
  \
  /* A loop is START, body, NEXT. START fills the state and jumps to NEXT, which sets the loop's \
     variables and jumps to the body if there is another turn, or else sets them to nil. The \
     state's counters are whole numbers below 2^52, held as the bits of a double. */ \
  X(REPEAT_START,   JUMP,   OUT, IN, TARGET, NONE)       /* repeat b. State: turns left */ \
  X(REPEAT_NEXT,    BRANCH, STATE, TARGET, NONE, NONE) \
  X(COUNT_START,    JUMP,   OUT2, IN, TARGET, NONE)      /* in 0..b. State: turn, turns */ \
  X(COUNT_NEXT,     BRANCH, OUT, STATE2, TARGET, NONE) \
  X(RANGE_START,    JUMP,   OUT4, IN3, TARGET, NONE)     /* b: start, end, step */ \
  X(RANGE_NEXT,     BRANCH, OUT, STATE4, TARGET, NONE)   /* State: turn, turns, start, step */ \
  X(EACH_START,     JUMP,   OUT2, IN, TARGET, NONE)      /* in b. State: cursor, container */ \
  X(EACH_NEXT,      BRANCH, OUT, STATE2, TARGET, NONE)   /* for a in */ \
  X(PAIR_NEXT,      BRANCH, OUT, OUT, STATE2, TARGET)    /* for a, b in; after EACH_START */ \
  \
  X(ARRAY,          NEXT,   OUT, FIRST, COUNT, NONE)     /* a = [b...] */ \
  X(APPEND,         NEXT,   IN, FIRST, COUNT, NONE)      /* push b... on the array a */ \
  X(MAP,            NEXT,   OUT, NUMBER, NONE, NONE)     /* a = [:], with room for b entries */ \
  X(FORMAT,         NEXT,   OUT, FIRST, COUNT, NONE)     /* a = "${b}..." */ \
  X(NEW,            NEXT,   OUT, STRUCT, FIRST, COUNT)   /* a = b(c...), every field given */ \
  X(GET_INDEX,      NEXT,   OUT, SOURCE, SOURCE, NONE)   /* a = b[c] */ \
  X(SET_INDEX,      NEXT,   SOURCE, SOURCE, SOURCE, NONE) /* a[b] = c */ \
  X(GET_FIELD,      NEXT,   OUT, IN, MEMBER, NONE)       /* a = b.c */ \
  X(SET_FIELD,      NEXT,   IN, SOURCE, MEMBER, NONE)    /* a.c = b */ \
  \
  /* A closure holds copies. A variable that is captured and assigned lives in a cell. */ \
  X(CLOSURE,        NEXT,   OUT, FUNCTION, FIRST, COUNT) /* a = b, capturing c... */ \
  X(GET_CAPTURE,    NEXT,   OUT, IN, NUMBER, NONE)       /* b is the closure's own register */ \
  X(CELL,           NEXT,   OUT, SOURCE, NONE, NONE)     /* a = a new cell that holds b */ \
  X(GET_CELL,       NEXT,   OUT, IN, NONE, NONE)         /* a = what the cell b holds */ \
  X(SET_CELL,       NEXT,   IN, IN, NONE, NONE)          /* the cell a now holds b */ \
  \
  X(CALL,           NEXT,   CALLEE, COUNT, NONE, NONE)   /* a = a(a + 1...) */ \
  X(CALL_GLOBAL,    NEXT,   FRAME, COUNT, GLOBAL, NONE)  /* a = c(a + 1...); c is a function's */ \
  X(CALL_FUNCTION,  NEXT,   FRAME, COUNT, FUNCTION, NONE) /* the same; c is not a closure */ \
  X(METHOD,         NEXT,   OUT2, IN, MEMBER, NONE)      /* a = b.c; a + 1 = b, or unset if */ \
  X(CALL_METHOD,    NEXT,   CALLEE, COUNT, NONE, NONE)   /* c is a field, and then left out */ \
  X(BUILTIN,        NEXT,   OUT, BUILTIN, FIRST, COUNT)  /* a = b(c...) */ \
  X(BUILTIN2,       NEXT,   OUT, BUILTIN, SOURCE, SOURCE) /* a = b(c, d) */ \
  X(APPLY,          NEXT,   OUT, BUILTIN, IN, NONE)      /* a = b(the items of the array c) */ \
  X(CALL_EXTERN,    NEXT,   OUT, EXTERN, FIRST, COUNT)   /* a = b(c...), every argument given */ \
  X(RETURN,         END,    SOURCE, NONE, NONE, NONE) \
  \
  /* A spawn is followed by the child's code, which has no handler: one of the four calls, on \
     register 0, and then FINISH 0. The registers b... become the ones that the call reads. */ \
  X(SPAWN,          SPAWN,  OUT, FIRST, COUNT, NONE)     /* a = the new task */ \
  X(SPAWN_IN,       SPAWN,  OUT, FIRST, COUNT, IN)       /* the same, as a child of d */ \
  X(FINISH,         END,    IN, NONE, NONE, NONE)        /* the task ends, with the result a */ \
  X(YIELD,          NEXT,   NONE, NONE, NONE, NONE) \
  X(PUBLISH,        NEXT,   IN, NONE, NONE, NONE)        /* `yield a` */ \
  X(SLEEP,          NEXT,   SOURCE, NONE, NONE, NONE) \
  X(SLEEP_FRAMES,   NEXT,   SOURCE, NONE, NONE, NONE) \
  X(JOIN_CHILDREN,  NEXT,   NONE, NONE, NONE, NONE) \
  X(JOIN,           NEXT,   OUT, IN, NONE, NONE)         /* a = join b */ \
  X(WAIT,           NEXT,   OUT, IN, NONE, NONE)         /* a = wait b */ \
  \
  /* A `defer` block is plain code between ENTER_DEFER and LEAVE_DEFER, where the task cannot \
     pause. Their register holds a positive number, which comes out as it went in. A task that \
     has failed or been cancelled goes on at the handler of the instruction that it was about to \
     run, or else at that of the innermost call that has one. */ \
  X(ENTER_DEFER,    NEXT,   STATE, NONE, NONE, NONE) \
  X(LEAVE_DEFER,    NEXT,   STATE, NONE, NONE, NONE) \
  X(RETURNING,      NEXT,   IN, NONE, NONE, NONE)        /* in a task's own function: FINISH a, */ \
                                                         /* but go on to the pending blocks */ \
  X(UNWIND,         END,    NONE, NONE, NONE, NONE)      /* on to the next handler */
// clang-format on

typedef enum : uint8_t {
#define X(name, flow, a, b, c, d) OP_##name,
  OPCODES(X)
#undef X
      OPCODE_COUNT
} Opcode;

enum { MAX_OPERANDS = 4 };

typedef struct {
  const char *name;
  Flow flow;
  OperandKind operands[MAX_OPERANDS];
} OpcodeInfo;

extern const OpcodeInfo mt_opcodes[OPCODE_COUNT];

static inline bool is_call(Opcode op) {
  return mt_opcodes[op].operands[0] == OPERAND_CALLEE ||
         mt_opcodes[op].operands[0] == OPERAND_FRAME;
}

// From a spawn to the spawner's next instruction.
enum { SPAWN_LENGTH = 3 };

// An operand that is a register, a constant or a global: its index, then two bits of kind.
// Reading a global whose declaration has not run fails.
typedef uint32_t Source;
typedef enum { SOURCE_REGISTER, SOURCE_CONSTANT, SOURCE_GLOBAL } SourceKind;

static inline Source source_of(SourceKind kind, uint32_t index) { return index << 2 | kind; }
static inline SourceKind source_kind(Source source) { return (SourceKind)(source & 3); }
static inline uint32_t source_index(Source source) { return source >> 2; }

#endif
