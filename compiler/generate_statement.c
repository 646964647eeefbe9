// Declarations of variables, assignments, branches and loops.
#include "compiler/generator.h"

// ---- Variables

static void generate_local_variable(Generator *g, Node *node) {
  uint32_t reg = g->top;
  Source value =
      node->left ? mt_generate_source(g, node->left) : mt_emit_plain_constant(g, NODE_NIL);
  if (symbol_is_in_cell(node->symbol)) {
    EMIT(g, node->at, OP_CELL, reg, value);
  } else {
    mt_emit_move(g, node->at, reg, value);
  }
  g->top = reg;
  mt_emit_local(g, node->symbol, generator_reserve(g, 1));
}

static void generate_local_function(Generator *g, Symbol *symbol) {
  mt_generate_closure(g, symbol->function, g->top);
  mt_emit_local(g, symbol, generator_reserve(g, 1));
}

// ---- Assignment
//
// An update reads its target after its value. Its read, operation and write stand together, for
// the loader to fuse.

// Updates the value just read into the top register, and gives that register.
static uint32_t emit_update_of_top(Generator *g, const Node *node, Source value) {
  EMIT(g, node->at, (Opcode)node->op, g->top, register_source(g->top), value);
  return g->top;
}

static void generate_global_assignment(Generator *g, Node *node) {
  uint32_t global = mt_generator_global(g, node->left->symbol);
  uint32_t result = g->top;
  uint32_t value = mt_generate_register(g, node->right);
  if (node->op != OP_MOVE) {
    EMIT(g, node->at, (Opcode)node->op, result, source_of(SOURCE_GLOBAL, global),
         register_source(value));
    value = result;
  }
  EMIT(g, node->at, OP_SET_GLOBAL, global, value);
}

static void generate_cell_assignment(Generator *g, Node *node) {
  Source value = mt_generate_source(g, node->right);
  uint32_t cell = mt_generate_home(g, node->at, node->left->symbol);
  uint32_t result = 0;
  if (node->op == OP_MOVE) {
    result = mt_generate_load(g, node->at, value);
  } else {
    EMIT(g, node->at, OP_GET_CELL, g->top, cell);
    result = emit_update_of_top(g, node, value);
  }
  EMIT(g, node->at, OP_SET_CELL, cell, result);
}

static void generate_register_assignment(Generator *g, Node *node) {
  uint32_t reg = node->left->symbol->slot;
  if (node->op == OP_MOVE) {
    mt_generate_into(g, node->right, reg);
    return;
  }
  Source value = mt_generate_source(g, node->right);
  EMIT(g, node->at, (Opcode)node->op, reg, register_source(reg), value);
}

static void generate_field_assignment(Generator *g, Node *node) {
  const Node *target = node->left;
  uint32_t member = mt_emit_string(g, target->name);
  uint32_t object = mt_generate_register(g, target->left);
  Source value = mt_generate_source(g, node->right);
  if (node->op != OP_MOVE) {
    EMIT(g, target->at, OP_GET_FIELD, g->top, object, member);
    value = register_source(emit_update_of_top(g, node, value));
  }
  EMIT(g, target->at, OP_SET_FIELD, object, value, member);
}

static void generate_index_assignment(Generator *g, Node *node) {
  const Node *target = node->left;
  uint32_t at = target->at;
  Source operands[3] = {mt_generate_source(g, target->left)};
  operands[0] = mt_generate_hold(g, at, operands[0], target->right);
  operands[0] = mt_generate_hold(g, at, operands[0], node->right);
  operands[1] = mt_generate_hold(g, at, mt_generate_source(g, target->right), node->right);
  operands[2] = mt_generate_source(g, node->right);
  mt_generate_fit(g, at, operands, node->op == OP_MOVE ? 3 : 2);
  if (node->op != OP_MOVE) {
    EMIT(g, at, OP_GET_INDEX, g->top, operands[0], operands[1]);
    operands[2] = register_source(emit_update_of_top(g, node, operands[2]));
  }
  EMIT(g, at, OP_SET_INDEX, operands[0], operands[1], operands[2]);
}

static void generate_assignment(Generator *g, Node *node) {
  const Node *target = node->left;
  uint32_t top = g->top;
  if (target->kind == NODE_MEMBER) {
    generate_field_assignment(g, node);
  } else if (target->kind == NODE_INDEX) {
    generate_index_assignment(g, node);
  } else if (!target->symbol->owner) {
    generate_global_assignment(g, node);
  } else if (symbol_is_in_cell(target->symbol)) {
    generate_cell_assignment(g, node);
  } else {
    generate_register_assignment(g, node);
  }
  g->top = top;
}

// ---- Branches

static ExitKind loop_exit_kind(const Node *node) {
  return node->kind == NODE_BREAK ? EXIT_BREAK : EXIT_CONTINUE;
}

// Where a block goes if all it does is jump, or else 0.
static Label jump_made_by_block(const Generator *g, const Node *block) {
  const Node *first = block->left;
  if (!first || (first->kind != NODE_BREAK && first->kind != NODE_CONTINUE)) return 0;
  return mt_generator_plain_exit(g, loop_exit_kind(first));
}

static void generate_if(Generator *g, Node *node) {
  Label end = mt_emit_new_label(g);
  for (Node *arm = node->left; arm; arm = arm->next) {
    Label jump = jump_made_by_block(g, arm->right);
    if (arm->left && jump) {
      mt_generate_branch(g, arm->left, true, jump);
      continue;
    }
    Label next = arm->next ? mt_emit_new_label(g) : end;
    if (arm->left) mt_generate_branch(g, arm->left, false, next);
    mt_generate_block(g, arm->right);
    if (!arm->next) break;
    EMIT(g, arm->right->end, OP_JUMP, end);
    mt_emit_label(g, next);
  }
  mt_emit_label(g, end);
}

// ---- Loops

// How a loop starts, and how it takes each turn.
typedef struct {
  Opcode start, next;
  uint32_t state_size;
} LoopForm;

static LoopForm counted_loop_form(const Node *loop) {
  const Node *subject = loop->left;
  if (loop->kind == NODE_REPEAT) return (LoopForm){OP_REPEAT_START, OP_REPEAT_NEXT, 1};
  if (subject->kind != NODE_RANGE) {
    bool has_two = loop->right->next->next;
    return (LoopForm){OP_EACH_START, has_two ? OP_PAIR_NEXT : OP_EACH_NEXT, 2};
  }
  const Node *start = subject->left;
  if (start->kind == NODE_NUMBER && start->number == 0 && !start->next->next) {
    return (LoopForm){OP_COUNT_START, OP_COUNT_NEXT, 2};
  }
  return (LoopForm){OP_RANGE_START, OP_RANGE_NEXT, 4};
}

// Gives the register that the loop's START reads.
static uint32_t generate_loop_subject(Generator *g, Node *subject, LoopForm form) {
  if (form.start == OP_COUNT_START) return mt_generate_register(g, subject->left->next);
  if (form.start != OP_RANGE_START) return mt_generate_register(g, subject);
  uint32_t first = g->top;
  for (Node *bound = subject->left; bound; bound = bound->next) mt_generate_push(g, bound);
  if (g->top < first + 3) mt_generate_load(g, subject->at, mt_emit_number(g, 1));
  return first;
}

static LoopLabels new_loop_labels(Generator *g) {
  Label next_turn = mt_emit_new_label(g);
  return (LoopLabels){next_turn, mt_emit_new_label(g), g->defers.count};
}

// Gives the label of its start, which the code after it jumps back to.
static Label generate_loop_body(Generator *g, Node *body, const LoopLabels *loop, bool is_entered) {
  const LoopLabels *outer = g->loop;
  Label start = mt_emit_new_label(g);
  mt_emit_loop_label(g, start, is_entered);
  g->loop = loop;
  mt_generate_block(g, body);
  g->loop = outer;
  mt_emit_label(g, loop->next_turn);
  return start;
}

static void generate_counted_loop(Generator *g, Node *node) {
  ScopeMark scope = mt_generate_scope_start(g);
  LoopForm form = counted_loop_form(node);
  LoopLabels loop = new_loop_labels(g);
  uint32_t subject = generate_loop_subject(g, node->left, form);
  g->top = scope.top;
  uint32_t state = generator_reserve(g, form.state_size);
  bool is_entered = g->is_reachable;
  EMIT(g, node->at, form.start, state, subject, loop.next_turn);

  // NEXT takes the variables, then the state, then the body.
  uint32_t operands[MAX_OPERANDS] = {};
  int count = 0;
  for (Node *variable = node->right->next; variable; variable = variable->next) {
    operands[count] = generator_reserve(g, 1);
    mt_emit_local(g, variable->symbol, operands[count++]);
  }
  operands[count++] = state;
  operands[count] = generate_loop_body(g, node->right, &loop, is_entered);
  mt_generate_scope_end(g, scope, node->at);
  mt_emit_op(g, node->at, form.next, operands[0], operands[1], operands[2], operands[3]);
  mt_emit_label(g, loop.end);
}

static void generate_while(Generator *g, Node *node) {
  Node *condition = node->left;
  if (node_is_constant(condition) && !constant_is_true(condition)) return;
  LoopLabels loop = new_loop_labels(g);
  bool is_entered = g->is_reachable;
  if (!node_is_constant(condition)) EMIT(g, node->at, OP_JUMP, loop.next_turn);
  Label body = generate_loop_body(g, node->right, &loop, is_entered);
  mt_generate_branch(g, condition, true, body);
  mt_emit_label(g, loop.end);
}

// ---- Statements

static void generate_pause(Generator *g, Node *node) {
  uint32_t top = g->top;
  uint32_t operand = 0;
  if (node->op == OP_PUBLISH) {
    operand = mt_generate_register(g, node->left);
  } else if (node->left) {
    operand = mt_generate_source(g, node->left);
  }
  EMIT(g, node->at, (Opcode)node->op, operand);
  g->top = top;
}

static void generate_statement(Generator *g, Node *node) {
  if (node_is_declaration(node) && !node->symbol->owner) {
    if (node->kind == NODE_VARIABLE) mt_generate_global_variable(g, node);
    return;
  }
  if (!g->is_reachable) return;
  switch (node->kind) {
  case NODE_BLOCK: mt_generate_block(g, node); break;
  case NODE_VARIABLE: generate_local_variable(g, node); break;
  case NODE_DEFINE: generate_local_function(g, node->symbol); break;
  case NODE_ASSIGN: generate_assignment(g, node); break;
  case NODE_IF: generate_if(g, node); break;
  case NODE_WHILE: generate_while(g, node); break;
  case NODE_REPEAT:
  case NODE_FOR: generate_counted_loop(g, node); break;
  case NODE_BREAK:
  case NODE_CONTINUE: mt_generate_exit(g, node->at, loop_exit_kind(node)); break;
  case NODE_RETURN: mt_generate_return(g, node->at, node->left); break;
  case NODE_DEFER: mt_generate_defer(g, node); break;
  case NODE_PAUSE: generate_pause(g, node); break;
  default: mt_generate_into(g, node, g->top); break;
  }
}

void mt_generate_statements(Generator *g, Node *list) {
  for (Node *node = list; node && !g->compiler->out_of_memory; node = node->next) {
    generate_statement(g, node);
  }
}

void mt_generate_block(Generator *g, Node *block) {
  ScopeMark scope = mt_generate_scope_start(g);
  mt_generate_statements(g, block->left);
  mt_generate_scope_end(g, scope, block->end);
}
