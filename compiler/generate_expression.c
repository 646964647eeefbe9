// Operands, operators and conditions.
#include "compiler/generator.h"
#include "compiler/lexer.h"

// ---- Variables

uint32_t mt_generator_home(const Symbol *symbol) {
  bool is_in_closure = symbol->origin && symbol->owner->role != ROLE_SPAWN_BLOCK;
  return is_in_closure ? NO_REGISTER : symbol->slot;
}

uint32_t mt_generate_home(Generator *g, uint32_t at, const Symbol *symbol) {
  uint32_t home = mt_generator_home(symbol);
  if (home != NO_REGISTER) return home;
  EMIT(g, at, OP_GET_CAPTURE, g->top, g->function->most, symbol->slot);
  return generator_reserve(g, 1);
}

// The register that a node's value is in already, or NO_REGISTER.
static uint32_t register_of_node(const Node *node) {
  if (node->kind != NODE_SYMBOL || !node->symbol->owner) return NO_REGISTER;
  return symbol_is_in_cell(node->symbol) ? NO_REGISTER : mt_generator_home(node->symbol);
}

// Whether an instruction can use the node where it is.
static bool node_is_operand(const Node *node) {
  return node_is_constant(node) ||
         (node->kind == NODE_SYMBOL &&
          (!node->symbol->owner || register_of_node(node) != NO_REGISTER));
}

static void generate_captured_variable(Generator *g, const Node *node, uint32_t destination) {
  const Symbol *symbol = node->symbol;
  if (symbol_is_in_cell(symbol)) {
    uint32_t cell = mt_generate_home(g, node->at, symbol);
    EMIT(g, node->at, OP_GET_CELL, destination, cell);
  } else {
    EMIT(g, node->at, OP_GET_CAPTURE, destination, g->function->most, symbol->slot);
  }
}

// ---- Operands

uint32_t mt_generate_push(Generator *g, Node *node) {
  mt_generate_into(g, node, g->top);
  return generator_reserve(g, 1);
}

Source mt_generate_source(Generator *g, Node *node) {
  if (!node_is_operand(node)) return register_source(mt_generate_push(g, node));
  if (node_is_constant(node)) return mt_emit_constant(g, node);
  if (node->symbol->owner) return register_source(node->symbol->slot);
  return source_of(SOURCE_GLOBAL, mt_generator_global(g, node->symbol));
}

uint32_t mt_generate_load(Generator *g, uint32_t at, Source source) {
  if (source_kind(source) == SOURCE_REGISTER) return source_index(source);
  EMIT(g, at, OP_MOVE, g->top, source);
  return generator_reserve(g, 1);
}

uint32_t mt_generate_register(Generator *g, Node *node) {
  return mt_generate_load(g, node->at, mt_generate_source(g, node));
}

// A variable in a register is safe as it is: only a statement of this function can assign it.
Source mt_generate_hold(Generator *g, uint32_t at, Source source, const Node *later) {
  if (source_kind(source) != SOURCE_GLOBAL || !node_disturbs(later)) return source;
  if (g->compiler->out_of_memory) return source;
  if (g->image.globals.items[source_index(source)].kind != GLOBAL_VAR) return source;
  return register_source(mt_generate_load(g, at, source));
}

void mt_generate_fit(Generator *g, uint32_t at, Source *sources, int count) {
  int kept = -1;
  for (int i = 0; i < count; i++) {
    SourceKind kind = source_kind(sources[i]);
    bool has_constant = kept >= 0 && source_kind(sources[kept]) == SOURCE_CONSTANT;
    if (kind == SOURCE_CONSTANT || (kind == SOURCE_GLOBAL && !has_constant)) kept = i;
  }
  for (int i = 0; i < count; i++) {
    if (i != kept) sources[i] = register_source(mt_generate_load(g, at, sources[i]));
  }
}

void mt_generate_pair(Generator *g, uint32_t at, Source pair[2], Node *second) {
  pair[0] = mt_generate_hold(g, at, pair[0], second);
  pair[1] = mt_generate_source(g, second);
  mt_generate_fit(g, at, pair, 2);
}

uint32_t mt_generate_window(Generator *g, Node *list, uint32_t count) {
  if (count == 0) return 0;
  uint32_t first = register_of_node(list);
  uint32_t in_place = 0;
  for (Node *node = list; first != NO_REGISTER && in_place < count; node = node->next) {
    if (register_of_node(node) != first + in_place) break;
    in_place++;
  }
  if (in_place == count) return first;

  first = g->top;
  for (Node *node = list; count-- > 0; node = node->next) mt_generate_push(g, node);
  return first;
}

// ---- Conditions

static void generate_comparison(Generator *g, Node *node, bool when, Label label) {
  Source pair[2] = {mt_generate_source(g, node->left)};
  mt_generate_pair(g, node->at, pair, node->right);
  Opcode op = when ? OP_IF_AT_MOST : OP_UNLESS_AT_MOST;
  if (node->op == TOKEN_LESS || node->op == TOKEN_GREATER) {
    op = when ? OP_IF_LESS : OP_UNLESS_LESS;
  } else if (node->op == TOKEN_EQUAL || node->op == TOKEN_UNEQUAL) {
    op = when == (node->op == TOKEN_EQUAL) ? OP_IF_EQUAL : OP_UNLESS_EQUAL;
  }
  bool is_swapped = node->op == TOKEN_GREATER || node->op == TOKEN_AT_LEAST;
  EMIT(g, node->at, op, pair[is_swapped], pair[!is_swapped], label);
}

// Each operand but the last settles the matter if its truth is `decisive`.
static void generate_logic_branch(Generator *g, Node *top, bool when, Label label) {
  bool decisive = top->kind == NODE_OR;
  Label settled = when == decisive ? label : mt_emit_new_label(g);
  Node *node = chain_descend(top, top->kind, top->kind);
  mt_generate_branch(g, node, decisive, settled);
  while ((node = node->next) != top) mt_generate_branch(g, node->right, decisive, settled);
  mt_generate_branch(g, top->right, when, label);
  if (when != decisive) mt_emit_label(g, settled);
}

void mt_generate_branch(Generator *g, Node *node, bool when, Label label) {
  for (; node->kind == NODE_UNARY && node->op == OP_NOT; node = node->left) when = !when;
  uint32_t top = g->top;
  if (node_is_constant(node)) {
    if (constant_is_true(node) == when) EMIT(g, node->at, OP_JUMP, label);
  } else if (node->kind == NODE_COMPARE) {
    generate_comparison(g, node, when, label);
  } else if (node->kind == NODE_OR || node->kind == NODE_AND) {
    generate_logic_branch(g, node, when, label);
  } else {
    uint32_t value = mt_generate_register(g, node);
    EMIT(g, node->at, when ? OP_IF : OP_UNLESS, value, label);
  }
  g->top = top;
}

static void generate_boolean(Generator *g, Node *node, uint32_t destination) {
  Label is_false = mt_emit_new_label(g);
  Label end = mt_emit_new_label(g);
  mt_generate_branch(g, node, false, is_false);
  mt_emit_move(g, node->at, destination, mt_emit_plain_constant(g, NODE_TRUE));
  EMIT(g, node->at, OP_JUMP, end);
  mt_emit_label(g, is_false);
  mt_emit_move(g, node->at, destination, mt_emit_plain_constant(g, NODE_FALSE));
  mt_emit_label(g, end);
}

// An operand that fails the test is not the value, so it must not reach a variable.
static void generate_logic_value(Generator *g, Node *top, uint32_t destination) {
  Label end = mt_emit_new_label(g);
  Node *node = chain_descend(top, top->kind, top->kind);
  mt_generate_into(g, node, g->top);
  while (node != top) {
    node = node->next;
    EMIT(g, node->at, top->kind == NODE_OR ? OP_IF : OP_UNLESS, g->top, end);
    mt_generate_into(g, node->right, g->top);
  }
  mt_emit_label(g, end);
  mt_emit_move(g, top->at, destination, register_source(g->top));
}

static void generate_choice(Generator *g, Node *node, uint32_t destination) {
  Label end = mt_emit_new_label(g);
  Node *arm = node->left;
  for (; arm->left; arm = arm->next) {
    Label next = mt_emit_new_label(g);
    mt_generate_branch(g, arm->left, false, next);
    mt_generate_into(g, arm->right, destination);
    EMIT(g, arm->at, OP_JUMP, end);
    mt_emit_label(g, next);
  }
  mt_generate_into(g, arm->right, destination);
  mt_emit_label(g, end);
}

// ---- Values

// One step up a chain, whose value so far is `left`, and whose temporaries start at `base`.
static void generate_link(Generator *g, Node *node, Source left, uint32_t base,
                          uint32_t destination) {
  if (node->kind == NODE_CALL) {
    mt_generate_call(g, node, left, base, destination);
  } else if (node->kind == NODE_MEMBER || node->kind == NODE_METHOD) {
    uint32_t object = mt_generate_load(g, node->at, left);
    EMIT(g, node->at, node->kind == NODE_MEMBER ? OP_GET_FIELD : OP_METHOD, destination, object,
         mt_emit_string(g, node->name));
  } else {
    Source pair[2] = {left};
    mt_generate_pair(g, node->at, pair, node->right);
    Opcode op = node->kind == NODE_INDEX ? OP_GET_INDEX : (Opcode)node->op;
    EMIT(g, node->at, op, destination, pair[0], pair[1]);
  }
}

static void generate_chain(Generator *g, Node *top, uint32_t destination) {
  uint32_t base = g->top;
  Node *node = chain_descend(top, NODE_ARITHMETIC, NODE_CALL);
  Source value = mt_generate_source(g, node);
  while (node != top) {
    node = node->next;
    generate_link(g, node, value, base, node == top ? destination : base);
    g->top = base + 1;
    value = register_source(base);
  }
}

static void generate_unary(Generator *g, Node *node, uint32_t destination) {
  uint32_t operand = mt_generate_register(g, node->left);
  EMIT(g, node->at, (Opcode)node->op, destination, operand);
}

void mt_generate_into(Generator *g, Node *node, uint32_t destination) {
  uint32_t top = g->top;
  if (node_is_operand(node)) {
    mt_emit_move(g, node->at, destination, mt_generate_source(g, node));
    return;
  }
  switch (node->kind) {
  case NODE_SYMBOL: generate_captured_variable(g, node, destination); break;
  case NODE_FORMAT: mt_generate_format(g, node, destination); break;
  case NODE_ARRAY: mt_generate_array(g, node, destination); break;
  case NODE_MAP: mt_generate_map(g, node, destination); break;
  case NODE_FUNCTION: mt_generate_closure(g, node->function, destination); break;
  case NODE_UNARY: generate_unary(g, node, destination); break;
  case NODE_CHOICE: generate_choice(g, node, destination); break;
  case NODE_SPAWN: mt_generate_spawn(g, node, destination); break;
  case NODE_NAMED_CALL: mt_generate_named_call(g, node, destination); break;
  case NODE_OR:
  case NODE_AND:
  case NODE_COMPARE:
    (node->flags & NODE_BOOLEAN ? generate_boolean : generate_logic_value)(g, node, destination);
    break;
  default: generate_chain(g, node, destination); break;
  }
  g->top = top;
}
