// Constant folding, with the same arithmetic as the interpreter. Whatever gives NaN is left to
// the interpreter, which knows whether that is a result or a failure.
#include "base/arithmetic.h"
#include "bytecode/opcodes.h"
#include "compiler/lexer.h"
#include "compiler/resolver.h"

// Each step of a chain of `+` copies the string so far, so only short ones are folded.
enum { LONGEST_FOLDED_STRING = 256 };

static void fold_to_number(Node *node, double number) {
  if (isnan(number)) return;
  node->kind = NODE_NUMBER;
  node->number = number;
}

static void fold_to_boolean(Node *node, bool truth) {
  node->kind = truth ? NODE_TRUE : NODE_FALSE;
  node->flags = NODE_BOOLEAN;
}

static double folded_arithmetic(Opcode op, double a, double b) {
  switch (op) {
  case OP_ADD: return number_add(a, b);
  case OP_SUBTRACT: return number_subtract(a, b);
  case OP_MULTIPLY: return number_multiply(a, b);
  case OP_DIVIDE: return number_divide(a, b);
  case OP_REMAINDER: return mt_number_remainder(a, b);
  case OP_BIT_AND: return number_bit_and(a, b);
  case OP_BIT_OR: return number_bit_or(a, b);
  case OP_BIT_XOR: return number_bit_xor(a, b);
  case OP_SHIFT_LEFT: return number_shift_left(a, b);
  default: return number_shift_right(a, b);
  }
}

static void fold_unary(Node *node, const Node *operand) {
  if (node->op == OP_NOT) {
    fold_to_boolean(node, !constant_is_true(operand));
  } else if (operand->kind == NODE_NUMBER) {
    fold_to_number(node,
                   node->op == OP_NEGATE ? -operand->number : number_bit_not(operand->number));
  }
}

static void fold_arithmetic(Compiler *c, Node *node, const Node *a, const Node *b) {
  if (a->kind == NODE_NUMBER && b->kind == NODE_NUMBER) {
    fold_to_number(node, folded_arithmetic((Opcode)node->op, a->number, b->number));
  } else if (a->kind == NODE_STRING && b->kind == NODE_STRING && node->op == OP_ADD &&
             a->name->size + b->name->size <= LONGEST_FOLDED_STRING) {
    node->kind = NODE_STRING;
    node->name = mt_name_join(c, a->name, "", b->name);
  }
}

static bool folded_constants_equal(const Node *a, const Node *b) {
  if (a->kind != b->kind) return false;
  if (a->kind == NODE_NUMBER) return a->number == b->number;
  return a->kind != NODE_STRING || a->name == b->name;
}

static void fold_comparison(Node *node, const Node *a, const Node *b) {
  if (node->op == TOKEN_EQUAL || node->op == TOKEN_UNEQUAL) {
    fold_to_boolean(node, folded_constants_equal(a, b) == (node->op == TOKEN_EQUAL));
    return;
  }
  if (a->kind != NODE_NUMBER || b->kind != NODE_NUMBER) return;
  switch (node->op) {
  case TOKEN_LESS: fold_to_boolean(node, a->number < b->number); break;
  case TOKEN_AT_MOST: fold_to_boolean(node, a->number <= b->number); break;
  case TOKEN_GREATER: fold_to_boolean(node, a->number > b->number); break;
  default: fold_to_boolean(node, a->number >= b->number); break;
  }
}

static void fold_logic(Node *node, const Node *a, const Node *b) {
  Node *next = node->next;
  *node = *(constant_is_true(a) == (node->kind == NODE_OR) ? a : b);
  node->next = next;
}

void mt_fold(Compiler *c, Node *node) {
  const Node *left = node->left;
  if (!node_is_constant(left)) return;
  if (node->kind != NODE_UNARY && !node_is_constant(node->right)) return;
  switch (node->kind) {
  case NODE_UNARY: fold_unary(node, left); break;
  case NODE_ARITHMETIC: fold_arithmetic(c, node, left, node->right); break;
  case NODE_COMPARE: fold_comparison(node, left, node->right); break;
  case NODE_OR:
  case NODE_AND: fold_logic(node, left, node->right); break;
  default: break;
  }
}
