// Turns a resolved tree into an Image, one function at a time.
//
// Registers are a stack: parameters, then variables, then temporaries, up to `top`. All from `top`
// up are free, and any expression may use them. An expression writes its destination only when it
// has read all that it needs, so the destination may be a variable that it reads, or `top` itself.
//
// Each `at` below is the place in the file that gives an instruction its line.
#ifndef MT_COMPILER_GENERATOR_H
#define MT_COMPILER_GENERATOR_H

#include "bytecode/image.h"
#include "compiler/tree.h"

// A position in the code, which may not be known yet. 0 is none.
typedef uint32_t Label;

typedef struct {
  uint32_t position;
  bool is_used;
} LabelInfo;

// The ways to leave a scope, as a selector holds them while the scope's `defer` blocks run.
typedef enum { EXIT_FALL = 1, EXIT_BREAK, EXIT_CONTINUE, EXIT_RETURN, EXIT_UNWIND } ExitKind;

typedef struct {
  Label next_turn, end;
  uint32_t defer_count; // pending outside the loop
} LoopLabels;

// A `defer` statement that has been passed, and whose block has yet to be generated.
typedef struct {
  Node *block;
  Label entry;
  Label handler, outer_handler;
  uint32_t selector; // shared by its whole scope
  uint32_t exits;    // a bit for each ExitKind that jumps to `entry`
  uint32_t top, local_count;
} PendingDefer;

enum { NO_REGISTER = UINT16_MAX };

typedef struct {
  Compiler *compiler;
  Image image;
  LIST(FunctionTree *) functions; // beside the image's; those not yet generated are the work to do
  uint32_t plain_constants[CONSTANT_TRUE + 1]; // as `Name.constant`

  // The function being generated.
  FunctionTree *function;
  Code code;
  Buffer body;
  LIST(LabelInfo) labels;
  uint32_t last_label_position;
  bool is_reachable; // Nothing is emitted while it is not.
  bool is_too_large;
  uint32_t top, register_count;
  uint32_t line;
  LIST(uint32_t) open_locals; // those of `code.locals` that are still in scope

  const LoopLabels *loop;
  LIST(PendingDefer) defers;
  uint32_t scope_defer_count; // pending outside the innermost scope
  Label handler;
  uint32_t result; // the register that carries a returned value through `defer` blocks
} Generator;

// Appends the program's bytecode, unless that passes a limit.
void mt_generate_program(Compiler *c, Buffer *out);

// ---- generate_program.c

// Adds a function to the image, to be generated later. Gives its index.
uint32_t mt_generator_add_function(Generator *g, FunctionTree *function);

// The global that holds a top-level or built-in symbol.
uint32_t mt_generator_global(Generator *g, Symbol *symbol);

// Lists the file under the main script's name for it, which may be empty.
void mt_generator_add_import(Generator *g, Name *name, File *file);

void mt_generate_global_variable(Generator *g, Node *declaration);

// ---- emit.c

// EMIT(g, at, opcode, operands...)
#define EMIT(g, at, ...) EMIT_PADDED(g, at, __VA_ARGS__, 0, 0, 0, 0, 0)
#define EMIT_PADDED(g, at, op, a, b, c, d, ...) mt_emit_op(g, at, op, a, b, c, d)

void mt_emit_op(Generator *g, uint32_t at, Opcode op, uint32_t a, uint32_t b, uint32_t c,
                uint32_t d);

// Emits nothing if the value is there already.
void mt_emit_move(Generator *g, uint32_t at, uint32_t destination, Source source);

void mt_emit_start(Generator *g, FunctionTree *function);

// Gives the encoded body, which lasts as long as the compiler.
Text mt_emit_finish(Generator *g);

Label mt_emit_new_label(Generator *g);
void mt_emit_label(Generator *g, Label label);

// A label that only later code jumps to.
void mt_emit_loop_label(Generator *g, Label label, bool is_reachable);

uint32_t mt_emit_string(Generator *g, Name *name);
Source mt_emit_constant(Generator *g, const Node *constant);
Source mt_emit_number(Generator *g, double number);
Source mt_emit_plain_constant(Generator *g, NodeKind kind);

// Makes the register the variable's, until `mt_emit_end_locals` goes back to before it.
void mt_emit_local(Generator *g, Symbol *symbol, uint32_t reg);
void mt_emit_end_locals(Generator *g, uint32_t count);

// Takes registers from the top, and gives the first.
static inline uint32_t generator_reserve(Generator *g, uint32_t count) {
  g->top += count;
  g->register_count = LARGER(g->register_count, g->top);
  return g->top - count;
}

static inline Source register_source(uint32_t reg) { return source_of(SOURCE_REGISTER, reg); }

// ---- generate_expression.c

void mt_generate_into(Generator *g, Node *node, uint32_t destination);

// These leave reserved any register that they took for the value.
uint32_t mt_generate_push(Generator *g, Node *node);
uint32_t mt_generate_register(Generator *g, Node *node);
Source mt_generate_source(Generator *g, Node *node);
uint32_t mt_generate_load(Generator *g, uint32_t at, Source source);

// Keeps an operand's value as it is now, whatever evaluating `later` does.
Source mt_generate_hold(Generator *g, uint32_t at, Source source, const Node *later);

// Loads all but one of the operands that are not in registers.
void mt_generate_fit(Generator *g, uint32_t at, Source *sources, int count);

// Evaluates the second operand of an instruction, whose first is `pair[0]`.
void mt_generate_pair(Generator *g, uint32_t at, Source pair[2], Node *second);

// The register that holds a local symbol's value, or its cell if it has one; or NO_REGISTER.
uint32_t mt_generator_home(const Symbol *symbol);

// The same, but a capture is loaded.
uint32_t mt_generate_home(Generator *g, uint32_t at, const Symbol *symbol);

// Puts `count` nodes of a list in a row of registers, and gives the first.
uint32_t mt_generate_window(Generator *g, Node *list, uint32_t count);

// Jumps to the label if the node's truth is `when`.
void mt_generate_branch(Generator *g, Node *node, bool when, Label label);

// ---- generate_literal.c

void mt_generate_array(Generator *g, Node *node, uint32_t destination);
void mt_generate_map(Generator *g, Node *node, uint32_t destination);
void mt_generate_format(Generator *g, Node *node, uint32_t destination);

// ---- generate_call.c

// The callee has been evaluated; if it took registers, they start at `base`.
void mt_generate_call(Generator *g, Node *call, Source callee, uint32_t base, uint32_t destination);
void mt_generate_named_call(Generator *g, Node *call, uint32_t destination);
void mt_generate_spawn(Generator *g, Node *spawn, uint32_t destination);
void mt_generate_closure(Generator *g, FunctionTree *function, uint32_t destination);

// The one instruction that makes a struct, or calls an extern or a built-in.
void mt_generate_direct_call(Generator *g, uint32_t at, const Symbol *symbol, uint32_t first,
                             uint32_t count, uint32_t destination);

// ---- generate_statement.c

void mt_generate_statements(Generator *g, Node *list);
void mt_generate_block(Generator *g, Node *block);

// ---- generate_scope.c

typedef struct {
  uint32_t top, local_count, outer_defer_count, outer_result;
} ScopeMark;

ScopeMark mt_generate_scope_start(Generator *g);

// Ends its variables, and generates its `defer` blocks.
void mt_generate_scope_end(Generator *g, ScopeMark scope, uint32_t at);

void mt_generate_defer(Generator *g, Node *node);

// Leaves by `break` or `continue`, or by a `return` whose value has been dealt with.
void mt_generate_exit(Generator *g, uint32_t at, ExitKind kind);

// Where `break` or `continue` goes, or 0 if it has `defer` blocks to run first.
Label mt_generator_plain_exit(const Generator *g, ExitKind kind);

// The value may be null.
void mt_generate_return(Generator *g, uint32_t at, Node *value);

#endif
