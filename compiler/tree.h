// The syntax tree, and the symbols and functions that hang from it. The parser builds it, the
// resolver binds and simplifies it in place, and the generator reads it.
#ifndef MT_COMPILER_TREE_H
#define MT_COMPILER_TREE_H

#include "bytecode/builtins.h"
#include "compiler/compiler.h"

// Each comment gives `left`, then the other operand. A list is linked through `next`.
typedef enum : uint8_t {
  NODE_NIL,
  NODE_FALSE,
  NODE_TRUE,
  NODE_NUMBER, // -, number
  NODE_STRING, // -, name

  NODE_NAME,       // -, name
  NODE_SYMBOL,     // -, symbol: a name, once resolved
  NODE_FORMAT,     // the parts
  NODE_ARRAY,      // the items
  NODE_MAP,        // keys and items by turns
  NODE_FUNCTION,   // -, function
  NODE_UNARY,      // the operand; `op` is the Opcode, JOIN and WAIT included
  NODE_CHOICE,     // the arms of `a ? b : c ? d : e`
  NODE_SPAWN,      // a call or a NODE_FUNCTION, and the parent or null
  NODE_NAMED_CALL, // a NODE_SYMBOL whose function is known, and the arguments

  // These chain to the left without limit, so they are walked by `chain_descend`.
  NODE_OR,         // the operands
  NODE_AND,        // the operands
  NODE_COMPARE,    // the operands; `op` is the TokenKind
  NODE_ARITHMETIC, // the operands; `op` is the Opcode
  NODE_INDEX,      // the container and the index
  NODE_MEMBER,     // the object, name
  NODE_METHOD,     // the same, as the callee of a call
  NODE_CALL,       // the callee and the arguments

  NODE_ARM,   // the condition (null for the last resort), and the value or block
  NODE_RANGE, // the start, the end and perhaps the step

  // Any expression may be a statement too.
  NODE_BLOCK,    // the statements, end
  NODE_VARIABLE, // the value or null, symbol; also a parameter or a field, with its default
  NODE_DEFINE,   // -, symbol: a function, a method or an extern function
  NODE_STRUCT,   // the methods, symbol
  NODE_IMPORT,   // a NODE_STRING or, for a host module, a NODE_NAME; symbol
  NODE_ASSIGN,   // the target and the value; `op` is OP_MOVE, or the Opcode that updates
  NODE_IF,       // the arms
  NODE_WHILE,    // the condition and the body
  NODE_REPEAT,   // the count and the body
  NODE_FOR,      // a NODE_RANGE or the container; and the body, then a NODE_VARIABLE or two
  NODE_BREAK,
  NODE_CONTINUE,
  NODE_RETURN, // the value or null
  NODE_DEFER,  // the block
  NODE_PAUSE,  // the operand or null; `op` is the Opcode
} NodeKind;

typedef enum {
  NODE_DISTURBS = 1, // Evaluating it may change a variable or a container: it calls or pauses.
  NODE_BOOLEAN = 2,  // Its value is `true` or `false`.
} NodeFlag;

struct Node {
  NodeKind kind;
  uint8_t op;
  uint8_t flags;
  uint8_t size; // With `at`, the token that its errors point to.
  uint32_t at;
  Node *next;
  Node *left;
  union {
    Node *right;
    Name *name;
    Symbol *symbol;
    FunctionTree *function;
    double number;
    uint32_t end; // where the closing brace is
  };
};

static inline Span node_span(const Node *node) { return (Span){node->at, node->size}; }
static inline bool node_is_constant(const Node *node) { return node->kind <= NODE_STRING; }
static inline bool constant_is_true(const Node *node) { return node->kind >= NODE_TRUE; }
static inline bool node_disturbs(const Node *node) { return node->flags & NODE_DISTURBS; }

static inline bool node_is_declaration(const Node *node) {
  return node->kind >= NODE_VARIABLE && node->kind <= NODE_IMPORT;
}

static inline uint32_t node_list_length(const Node *list) {
  uint32_t length = 0;
  for (; list; list = list->next) length++;
  return length;
}

// Goes left while the kind is from `first` to `last`, and gives the operand at the bottom.
// A left operand is in no list, so its `next` is free to lead back up, as far as `top`.
static inline Node *chain_descend(Node *top, NodeKind first, NodeKind last) {
  Node *node = top;
  for (; node->kind >= first && node->kind <= last; node = node->left) node->left->next = node;
  return node;
}

typedef enum : uint8_t {
  SYMBOL_VAR, // also a parameter
  SYMBOL_LET,
  SYMBOL_LOOP_VARIABLE,
  SYMBOL_FUNCTION,
  SYMBOL_STRUCT,
  SYMBOL_EXTERN_FUNCTION,
  SYMBOL_EXTERN_STRUCT,
  SYMBOL_BUILTIN,
  SYMBOL_CONSTANT,
  SYMBOL_MODULE,
} SymbolKind;

// A declared name. A function that uses a variable of one around it has a symbol of its own for
// that, a capture.
struct Symbol {
  Name *name;
  Span span;
  SymbolKind kind;
  bool is_used, is_assigned, is_captured;
  bool is_pending;     // a top-level variable whose declaration the top level has yet to reach
  bool has_global;     // of a built-in
  uint32_t position;   // among the visible symbols, while it is one
  uint32_t slot;       // its register, capture or global
  uint32_t row;        // its struct, extern or Builtin
  FunctionTree *owner; // null for a top-level or built-in name
  Symbol *origin;      // of a capture: the variable itself
  union {
    Symbol *hidden;       // what its name means outside its scope
    Symbol *next_capture; // of a capture
  };
  // Of a variable: its capture in the innermost open function that has one.
  // Of a capture: the same variable, as the function around its owner knows it.
  Symbol *link;
  union {
    FunctionTree *function; // of a struct, an extern or a built-in: the one that wraps it
    File *file;             // of a module; null if it could not be loaded
    double number;          // of a constant
  };
};

static inline bool symbol_is_in_cell(const Symbol *symbol) {
  const Symbol *variable = symbol->origin ? symbol->origin : symbol;
  return variable->is_captured && variable->is_assigned;
}

typedef enum {
  ROLE_FUNCTION,
  ROLE_METHOD,
  ROLE_SPAWN_BLOCK, // Its captures are its parameters.
  ROLE_TOP_LEVEL,
  ROLE_INITIALISER, // Its body is an expression.
  ROLE_WRAPPER,     // It has no body, and hands its parameters to `symbol`.
} FunctionRole;

struct FunctionTree {
  FunctionRole role;
  Span span;
  File *file;     // null for a built-in
  Name *name;     // null if it has none of its own
  Symbol *symbol; // the one that it wraps, or by which a local function names itself
  Node *parameters;
  Node *body;
  uint32_t fewest, most;

  FunctionTree *enclosing;
  Symbol *captures, *last_capture;
  uint32_t capture_count;
  bool carries_result; // It returns a value while a `defer` block is pending.
};

// Whether a call with this many arguments is one instruction, with no need of the wrapper.
static inline bool symbol_takes_directly(const Symbol *symbol, uint32_t count) {
  if (symbol->kind == SYMBOL_BUILTIN) return count <= mt_builtins[symbol->row].most;
  return symbol->function->role == ROLE_WRAPPER && count == symbol->function->most;
}

#endif
