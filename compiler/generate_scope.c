// Scopes and the ways out of them. `defer { D }; rest` is laid out as:
//
//             MOVE selector, FALL
//             rest                     To leave early: set the selector, and jump to `entry`.
//   entry:    ENTER_DEFER selector     From `rest` to here, the handler is `handler`.
//             JUMP block
//   handler:  MOVE selector, UNWIND
//             ENTER_DEFER selector
//   block:    D
//             LEAVE_DEFER selector
//
// The scope's earlier blocks follow in the same form, and then a branch on the selector. No jump
// here goes backward, so a task that has spent the budget still reaches its blocks.
#include "compiler/generator.h"

ScopeMark mt_generate_scope_start(Generator *g) {
  ScopeMark scope = {g->top, g->open_locals.count, g->scope_defer_count, g->result};
  g->scope_defer_count = g->defers.count;
  return scope;
}

static void emit_selector(Generator *g, uint32_t at, uint32_t selector, ExitKind kind) {
  mt_emit_move(g, at, selector, mt_emit_number(g, kind));
}

void mt_generate_defer(Generator *g, Node *node) {
  if (!g->is_reachable) return;
  if (g->function->carries_result && g->result == NO_REGISTER) {
    g->result = generator_reserve(g, 1);
    mt_emit_move(g, node->at, g->result, mt_emit_plain_constant(g, NODE_NIL));
  }
  bool is_first = g->defers.count == g->scope_defer_count;
  PendingDefer pending = {.block = node->left, .outer_handler = g->handler};
  pending.selector =
      is_first ? generator_reserve(g, 1) : g->defers.items[g->defers.count - 1].selector;
  emit_selector(g, node->at, pending.selector, EXIT_FALL);
  pending.entry = mt_emit_new_label(g);
  pending.handler = g->handler = mt_emit_new_label(g);
  pending.top = g->top;
  pending.local_count = g->open_locals.count;
  COMPILER_PUSH(g->compiler, &g->defers, pending);
}

// ---- Leaving

Label mt_generator_plain_exit(const Generator *g, ExitKind kind) {
  if (kind == EXIT_RETURN || g->defers.count > g->loop->defer_count) return 0;
  return kind == EXIT_BREAK ? g->loop->end : g->loop->next_turn;
}

void mt_generate_exit(Generator *g, uint32_t at, ExitKind kind) {
  if (!g->is_reachable) return;
  Label label = mt_generator_plain_exit(g, kind);
  if (label) {
    EMIT(g, at, OP_JUMP, label);
  } else if (g->defers.count > 0) {
    PendingDefer *pending = &g->defers.items[g->defers.count - 1];
    pending->exits |= 1U << kind;
    emit_selector(g, at, pending->selector, kind);
    EMIT(g, at, OP_JUMP, pending->entry);
  } else if (g->result == NO_REGISTER) {
    EMIT(g, at, OP_RETURN, mt_emit_plain_constant(g, NODE_NIL));
  } else {
    EMIT(g, at, OP_RETURN, register_source(g->result));
  }
}

// With nothing to do after it, each outcome of a condition has its own RETURN.
static void generate_plain_return(Generator *g, uint32_t at, Node *value) {
  uint32_t top = g->top;
  if (value->kind == NODE_CHOICE) {
    for (Node *arm = value->left; arm; arm = arm->next) {
      Label next = mt_emit_new_label(g);
      if (arm->left) mt_generate_branch(g, arm->left, false, next);
      generate_plain_return(g, at, arm->right);
      mt_emit_label(g, next);
    }
  } else if (value->flags & NODE_BOOLEAN) {
    Label is_false = mt_emit_new_label(g);
    mt_generate_branch(g, value, false, is_false);
    EMIT(g, at, OP_RETURN, mt_emit_plain_constant(g, NODE_TRUE));
    mt_emit_label(g, is_false);
    EMIT(g, at, OP_RETURN, mt_emit_plain_constant(g, NODE_FALSE));
  } else {
    Source source = mt_generate_source(g, value);
    EMIT(g, at, OP_RETURN, source);
  }
  g->top = top;
}

void mt_generate_return(Generator *g, uint32_t at, Node *value) {
  if (!g->is_reachable) return;
  Node nil = {.kind = NODE_NIL, .at = at};
  if (!value) value = &nil;
  bool joins = g->function == g->compiler->main_file->top_level && !g->function->file->is_input;
  if (g->defers.count == 0 && !joins) {
    generate_plain_return(g, at, value);
    return;
  }

  uint32_t result = g->result == NO_REGISTER ? g->top : g->result;
  bool is_stored = g->defers.count > 0 || !node_is_constant(value);
  if (is_stored) mt_generate_into(g, value, result);
  if (joins) EMIT(g, at, OP_JOIN_CHILDREN);
  if (g->defers.count == 0) {
    EMIT(g, at, OP_RETURN, is_stored ? register_source(result) : mt_emit_constant(g, value));
    return;
  }
  EMIT(g, at, OP_RETURNING, result);
  mt_generate_exit(g, at, EXIT_RETURN);
}

// ---- The end of a scope

static void generate_deferred_block(Generator *g, const PendingDefer *pending) {
  uint32_t at = pending->block->at;
  Label block = mt_emit_new_label(g);
  mt_emit_end_locals(g, pending->local_count);
  g->top = pending->top;
  mt_emit_label(g, pending->entry);
  EMIT(g, at, OP_ENTER_DEFER, pending->selector);
  g->handler = pending->outer_handler;
  EMIT(g, at, OP_JUMP, block);

  mt_emit_loop_label(g, pending->handler, true);
  emit_selector(g, at, pending->selector, EXIT_UNWIND);
  EMIT(g, at, OP_ENTER_DEFER, pending->selector);
  mt_emit_label(g, block);
  mt_generate_block(g, pending->block);
  EMIT(g, pending->block->end, OP_LEAVE_DEFER, pending->selector);
}

// Carries on with whatever the blocks interrupted, now from the scope outside.
static void generate_exit_dispatch(Generator *g, uint32_t at, uint32_t selector, uint32_t exits) {
  Label after = mt_emit_new_label(g);
  for (ExitKind kind = EXIT_FALL; kind < EXIT_UNWIND; kind++) {
    if (!(exits & 1U << kind)) continue;
    Source number = mt_emit_number(g, kind);
    Label plain = kind == EXIT_FALL ? after : mt_generator_plain_exit(g, kind);
    if (plain) {
      EMIT(g, at, OP_IF_EQUAL, register_source(selector), number, plain);
      continue;
    }
    Label other = mt_emit_new_label(g);
    EMIT(g, at, OP_UNLESS_EQUAL, register_source(selector), number, other);
    mt_generate_exit(g, at, kind);
    mt_emit_label(g, other);
  }
  EMIT(g, at, OP_UNWIND);
  mt_emit_label(g, after);
}

static NEVER_INLINE void generate_deferred_blocks(Generator *g, uint32_t at) {
  uint32_t exits = g->is_reachable ? 1U << EXIT_FALL : 0;
  PendingDefer pending = {};
  while (g->defers.count > g->scope_defer_count) {
    pending = g->defers.items[--g->defers.count];
    exits |= pending.exits;
    generate_deferred_block(g, &pending);
  }
  generate_exit_dispatch(g, at, pending.selector, exits);
}

void mt_generate_scope_end(Generator *g, ScopeMark scope, uint32_t at) {
  if (g->defers.count > g->scope_defer_count) generate_deferred_blocks(g, at);
  mt_emit_end_locals(g, scope.local_count);
  g->top = scope.top;
  g->scope_defer_count = scope.outer_defer_count;
  g->result = scope.outer_result;
}
