// A compiled program as a `.mtb` file holds it: where the compiler and the runtime meet.
// Every `name` and `file` below is an index into `strings`.
#ifndef MT_BYTECODE_IMAGE_H
#define MT_BYTECODE_IMAGE_H

#include "bytecode/builtins.h"
#include "bytecode/opcodes.h"
#include "bytecode/wire.h"

enum {
  BYTECODE_VERSION = 1,
  MAX_REGISTERS = 1024,       // in one function
  MAX_INSTRUCTIONS = 1 << 24, // in one function
  MAX_FIELDS = MAX_ARGUMENTS,
  MAX_STRUCTS = 16000,
  MAX_MEMBERS = 65000, // different names of fields and methods
};

typedef enum {
  CONSTANT_NIL,
  CONSTANT_FALSE,
  CONSTANT_TRUE,
  CONSTANT_NUMBER,
  CONSTANT_STRING,
} ConstantKind;

typedef struct {
  ConstantKind kind;
  uint32_t string;
  double number;
} Constant;

// Functions, methods, struct constructors and built-ins used as values are all GLOBAL_FUNCTION.
typedef enum : uint8_t { GLOBAL_VAR, GLOBAL_LET, GLOBAL_FUNCTION } GlobalKind;

// A top-level name. The names of globals and of structs are unique, and the same from one compile
// to the next: "speed" in the main script, "enemies/boss.mt:speed" in an import, "Bullet.move" for
// a method, ":abs" for a built-in.
typedef struct {
  uint32_t name;
  GlobalKind kind;
  // A function's global holds function `initial` from the start. A variable is unset until the top
  // level stores in it the constant `initial`, or else the result of calling function `initial`.
  uint32_t initial;
  bool is_constant;
  // An earlier program in the same VM defined it, so it has no `initial`: see `mt_evaluate`.
  bool is_borrowed;
} GlobalInfo;

// How a file says which of those it is.
enum { INITIAL_FUNCTION, INITIAL_CONSTANT, INITIAL_BORROWED };

typedef struct {
  uint32_t name;
  uint32_t global; // unused for a field
} MemberInfo;

typedef struct {
  uint32_t name; // scripts see only what follows its last ':'
  bool is_extern;
  uint32_t first_member; // in `members`: the fields, then the methods
  uint32_t field_count, method_count;
} StructInfo;

// An `extern fn`. Its name is the host's: "play", or "stage.sprite" in the host module `stage`.
// An extern struct is named in the same way, but with a colon: "stage:Sprite".
typedef struct {
  uint32_t name;
  uint32_t parameter_count;
} ExternInfo;

// An imported file or host module. Only a compiler that adds to the program has a use for these.
typedef struct {
  uint32_t name; // what the main script calls it, or "" if only other files import it
  uint32_t file;
  bool is_module;
} ImportInfo;

typedef enum {
  FUNCTION_CLOSURE = 1,      // The register after its parameters holds the closure, and only that.
  FUNCTION_VARIADIC = 2,     // Register 0 holds all its arguments, as an array.
  FUNCTION_METHOD = 4,       // Its first parameter is `self`, which messages do not count.
  FUNCTION_HIDDEN = 8,       // The compiler's own. Errors are reported at its caller.
  FUNCTION_INITIALISER = 16, // Part of the top level: in reports, it stands for its caller.
} FunctionFlag;

// Arguments arrive in registers 0 and up; those left out are unset.
typedef struct {
  uint32_t name; // "anonymous", "spawn block" and "top level" for those
  uint32_t file;
  uint32_t line;
  uint32_t flags;
  uint32_t fewest, most; // arguments
  uint32_t capture_count;
  uint32_t register_count;
  Text body; // an encoded `Code`
} FunctionInfo;

// How many registers hold something when the function starts.
static inline uint32_t function_inputs(const FunctionInfo *function) {
  if (function->flags & FUNCTION_VARIADIC) return 1;
  return function->most + (function->flags & FUNCTION_CLOSURE ? 1 : 0);
}

// Empty when all zero. It owns its lists, but not the bytes of any Text.
typedef struct {
  LIST(Text) strings; // valid UTF-8
  LIST(Constant) constants;
  LIST(GlobalInfo) globals;
  LIST(MemberInfo) members;
  LIST(StructInfo) structs;
  LIST(ExternInfo) externs;
  LIST(ImportInfo) imports;
  LIST(FunctionInfo) functions;
  uint32_t main; // the function that the first task runs
  bool stripped; // every line is 0, every file "", and no local is named
} Image;

typedef struct {
  Opcode op;
  uint32_t operands[MAX_OPERANDS];
  uint32_t line;
  uint32_t handler; // a later position, or 0 for none: see ENTER_DEFER
} Instruction;

// For debuggers: the register holds this variable from instruction `start` up to `end`.
typedef struct {
  uint32_t name;
  uint32_t reg;
  uint32_t start, end;
} LocalInfo;

// One function's body, decoded. Bodies stay encoded but for the one being worked on, which keeps
// a large program small. Empty when all zero.
typedef struct {
  LIST(Instruction) instructions;
  LIST(LocalInfo) locals;
} Code;

extern const FileKind mt_bytecode_kind;

void mt_image_free(Memory *memory, Image *image);
void mt_code_free(Memory *memory, Code *code);

// Appends a function's body. Its BUILTIN operands must already be the strings that name them.
void mt_code_write(const Code *code, bool stripped, Buffer *out);

// Appends a whole file.
void mt_image_write(const Image *image, Buffer *out);

// Reads a file and checks all but the bodies of its functions. The image points into `bytes`, and
// is to be freed whatever the verdict.
Verdict mt_image_read(Memory *memory, Text bytes, Image *image);

// How many instructions a body says that it has; never more than it has bytes.
static inline uint32_t code_length(const FunctionInfo *function) {
  Reader in = reader_of(function->body);
  return read_length(&in);
}

// Decodes a body, in place of what `code` held, with each BUILTIN operand made a `Builtin`.
// It is not safe to run until verified: see verify.h.
Verdict mt_code_read(Memory *memory, const Image *image, const FunctionInfo *function, Code *code);

#endif
