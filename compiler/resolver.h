// Binds every name to its declaration, finds what each function captures, and checks all that the
// grammar cannot. It folds constants on the way.
#ifndef MT_COMPILER_RESOLVER_H
#define MT_COMPILER_RESOLVER_H

#include "compiler/tree.h"

// What the statement being resolved stands in.
typedef struct {
  FunctionTree *function;
  bool in_loop;  // that `break` may leave
  bool in_defer; // of this function
  bool defer_pending;
} Surroundings;

typedef struct {
  Compiler *compiler;
  File *file;
  LIST(Symbol *) visible; // outermost first
  uint32_t scope_start;   // where the innermost scope's symbols begin
  Surroundings around;
} Resolver;

#define RESOLVER_ERROR(r, span, ...) \
  mt_diagnose((r)->compiler, DIAGNOSTIC_ERROR, (r)->file, span, __VA_ARGS__)

// Resolves every file.
void mt_resolve_program(Compiler *c);

// ---- resolver.c

void mt_resolve_function(Resolver *r, FunctionTree *function);
void mt_resolver_check_pause(Resolver *r, const Node *node);

// ---- resolve_expression.c

void mt_resolve_expression(Resolver *r, Node *node);
void mt_resolve_assignment(Resolver *r, Node *node);

// ---- fold.c

// Makes the node a constant, if its resolved operands are, and running it could not fail.
void mt_fold(Compiler *c, Node *node);

// ---- prelude.c

// Parses `sort(a, less)`, the built-in that is written in MT. Gives null if memory is refused.
FunctionTree *mt_prelude_sort(Compiler *c);

#endif
