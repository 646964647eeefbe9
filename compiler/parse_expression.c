// The grammar of expressions.
#include "compiler/parser.h"

static void parse_closing_bracket(Parser *p, TokenKind closer, const char *wanted) {
  parser_expect(p, closer, wanted);
  p->open_brackets--;
}

static Node *parse_string_piece(Parser *p) {
  Name *text = p->token->name;
  Node *node = mt_parser_node(p, NODE_STRING);
  node->name = text;
  return node;
}

// interpolation = STRING_START expression (STRING_MIDDLE expression)* STRING_END
static Node *parse_interpolation(Parser *p) {
  Node *node = mt_parser_node_at(p, NODE_FORMAT, p->token->span);
  Node **end = &node->left;
  for (;;) {
    bool is_last = parser_sees(p, TOKEN_STRING_END);
    Node *piece = parse_string_piece(p);
    if (piece->name->size > 0) end = node_list_add(end, piece);
    if (is_last) return node;
    end = node_list_add(end, mt_parse_expression(p));
    if (!parser_sees(p, TOKEN_STRING_MIDDLE) && !parser_sees(p, TOKEN_STRING_END)) {
      mt_parser_fail_expecting(p, "'}'");
      return node;
    }
  }
}

// array = "[" (expression ("," expression)* ","?)? "]"
// map   = "[" (":" | expression ":" expression ("," expression ":" expression)* ","?) "]"
static Node *parse_collection(Parser *p) {
  p->open_brackets++;
  Node *node = mt_parser_node(p, NODE_ARRAY);
  if (parser_accept(p, TOKEN_COLON)) {
    node->kind = NODE_MAP;
    parse_closing_bracket(p, TOKEN_CLOSE_BRACKET, "']'");
    return node;
  }
  for (Node **end = &node->left; !parser_sees(p, TOKEN_CLOSE_BRACKET);) {
    Node *item = mt_parse_expression(p);
    if (end == &node->left && parser_sees(p, TOKEN_COLON)) node->kind = NODE_MAP;
    end = node_list_add(end, item);
    if (node->kind == NODE_MAP) {
      parser_expect(p, TOKEN_COLON, "':' after the key");
      end = node_list_add(end, mt_parse_expression(p));
    }
    if (!parser_accept(p, TOKEN_COMMA)) break;
  }
  parse_closing_bracket(p, TOKEN_CLOSE_BRACKET, "',' or ']'");
  return node;
}

// function literal = "fn" function
Node *mt_parse_function_literal(Parser *p, Span keyword) {
  Node *node = mt_parser_node_at(p, NODE_FUNCTION, keyword);
  node->function = mt_parser_function(p, ROLE_FUNCTION, keyword);
  mt_parse_function(p, node->function);
  return node;
}

// primary = "nil" | "true" | "false" | NUMBER | STRING | NAME | interpolation | array | map
//         | function literal | "(" expression ")"
static Node *parse_primary(Parser *p) {
  Node *node = nullptr;
  switch (p->token->kind) {
  case TOKEN_NIL: return mt_parser_node(p, NODE_NIL);
  case TOKEN_TRUE: return mt_parser_node(p, NODE_TRUE);
  case TOKEN_FALSE: return mt_parser_node(p, NODE_FALSE);
  case TOKEN_STRING: return parse_string_piece(p);
  case TOKEN_STRING_START: return parse_interpolation(p);
  case TOKEN_OPEN_BRACKET: return parse_collection(p);
  case TOKEN_NUMBER:
    node = mt_parser_node(p, NODE_NUMBER);
    node->number = p->previous.number;
    return node;
  case TOKEN_NAME:
    node = mt_parser_node(p, NODE_NAME);
    node->name = p->previous.name;
    return node;
  case TOKEN_FN: parser_advance(p); return mt_parse_function_literal(p, p->previous.span);
  case TOKEN_OPEN_PAREN:
    p->open_brackets++;
    parser_advance(p);
    node = mt_parse_expression(p);
    parse_closing_bracket(p, TOKEN_CLOSE_PAREN, "')'");
    return node;
  case TOKEN_OPEN_BRACE:
    mt_parser_fail(p, p->token->span, "expected an expression, found '{'",
                   "an array is [1, 2], and a map is [\"a\": 1] or [:]");
    break;
  default: mt_parser_fail_expecting(p, "an expression"); break;
  }
  return mt_parser_node(p, NODE_NIL);
}

// call = "(" (expression ("," expression)* ","?)? ")"
static Node *parse_call(Parser *p, Node *callee) {
  p->open_brackets++;
  Node *call = mt_parser_node(p, NODE_CALL);
  if (callee->kind == NODE_MEMBER) callee->kind = NODE_METHOD;
  for (Node **end = &call->right; !parser_sees(p, TOKEN_CLOSE_PAREN);) {
    end = node_list_add(end, mt_parse_expression(p));
    if (!parser_accept(p, TOKEN_COMMA)) break;
  }
  parse_closing_bracket(p, TOKEN_CLOSE_PAREN, "',' or ')'");
  return call;
}

// index = "[" expression "]"
static Node *parse_index(Parser *p) {
  p->open_brackets++;
  Node *node = mt_parser_node(p, NODE_INDEX);
  node->right = mt_parse_expression(p);
  if (parser_sees(p, TOKEN_COLON) || parser_sees(p, TOKEN_DOTS)) {
    mt_parser_fail(p, p->token->span, "an index is one value",
                   "take a part with slice(a, from, to)");
  }
  parse_closing_bracket(p, TOKEN_CLOSE_BRACKET, "']'");
  return node;
}

// member = "." (NAME | KEYWORD)
static Node *parse_member(Parser *p) {
  parser_advance(p);
  // A keyword on the next line starts a statement: the member has been left out.
  bool is_keyword = p->token->kind > TOKEN_NAME && !parser_at_line_end(p);
  if (!parser_sees(p, TOKEN_NAME) && !is_keyword) mt_parser_fail_expecting(p, "a name after '.'");
  Node *node = mt_parser_node(p, NODE_MEMBER);
  node->name = p->previous.name;
  return node;
}

// suffixes = (call | index | member)*
Node *mt_parse_suffixes(Parser *p, Node *operand) {
  for (;;) {
    Node *node = nullptr;
    if (parser_sees(p, TOKEN_DOT)) {
      node = parse_member(p);
    } else if (parser_sees(p, TOKEN_OPEN_PAREN) && !parser_at_line_end(p)) {
      node = parse_call(p, operand);
    } else if (parser_sees(p, TOKEN_OPEN_BRACKET) && !parser_at_line_end(p)) {
      node = parse_index(p);
    } else {
      return operand;
    }
    node->left = operand;
    operand = node;
  }
}

// spawn = "spawn" (block | primary suffixes) ("in" unary)?      the last suffix being a call
static Node *parse_spawn(Parser *p) {
  Node *node = mt_parser_node(p, NODE_SPAWN);
  if (parser_sees(p, TOKEN_OPEN_BRACE)) {
    FunctionTree *block = mt_parser_function(p, ROLE_SPAWN_BLOCK, node_span(node));
    p->depth--; // The block counts for the level.
    block->body = mt_parse_block(p);
    p->depth++;
    node->left = mt_parser_node_at(p, NODE_FUNCTION, node_span(node));
    node->left->function = block;
  } else {
    node->left = mt_parse_suffixes(p, parse_primary(p));
    if (node->left->kind != NODE_CALL) {
      mt_parser_fail(p, node_span(node), "'spawn' needs a call or a block",
                     "write 'spawn f()' or 'spawn { ... }'");
    }
  }
  if (parser_accept(p, TOKEN_IN)) node->right = mt_parse_unary(p);
  return node;
}

static Opcode prefix_operator_opcode(TokenKind kind) {
  switch (kind) {
  case TOKEN_MINUS: return OP_NEGATE;
  case TOKEN_BANG: return OP_NOT;
  case TOKEN_TILDE: return OP_BIT_NOT;
  case TOKEN_JOIN: return OP_JOIN;
  case TOKEN_WAIT: return OP_WAIT;
  default: return OPCODE_COUNT;
  }
}

// unary = ("-" | "!" | "~" | "join" | "wait") unary | spawn | primary suffixes
Node *mt_parse_unary(Parser *p) {
  parser_nest(p);
  Node *node = nullptr;
  Opcode op = prefix_operator_opcode(p->token->kind);
  if (op != OPCODE_COUNT) {
    node = mt_parser_node(p, NODE_UNARY);
    node->op = (uint8_t)op;
    node->left = mt_parse_unary(p);
  } else if (parser_sees(p, TOKEN_SPAWN)) {
    node = parse_spawn(p);
  } else {
    node = mt_parse_suffixes(p, parse_primary(p));
  }
  p->depth--;
  return node;
}

enum { COMPARISON_LEVEL = 3 };

// How tightly the next token binds as a binary operator; 0 if it is not one.
static int binary_operator_level(const Parser *p) {
  // clang-format off
  static const uint8_t levels[TOKEN_KIND_COUNT] = {
      [TOKEN_OR] = 1,
      [TOKEN_AND] = 2,
      [TOKEN_EQUAL] = 3, [TOKEN_UNEQUAL] = 3,
      [TOKEN_LESS] = 3, [TOKEN_AT_MOST] = 3, [TOKEN_GREATER] = 3, [TOKEN_AT_LEAST] = 3,
      [TOKEN_BAR] = 4,
      [TOKEN_CARET] = 5,
      [TOKEN_AMPERSAND] = 6,
      [TOKEN_SHIFT_LEFT] = 7, [TOKEN_SHIFT_RIGHT] = 7,
      [TOKEN_PLUS] = 8, [TOKEN_MINUS] = 8,
      [TOKEN_STAR] = 9, [TOKEN_SLASH] = 9, [TOKEN_PERCENT] = 9,
  };
  // clang-format on
  return parser_sees(p, TOKEN_MINUS) && parser_at_line_end(p) ? 0 : levels[p->token->kind];
}

static Node *parse_binary_operator(Parser *p) {
  TokenKind kind = p->token->kind;
  if (kind == TOKEN_OR) return mt_parser_node(p, NODE_OR);
  if (kind == TOKEN_AND) return mt_parser_node(p, NODE_AND);
  Node *node = mt_parser_node(p, kind < TOKEN_PLUS ? NODE_COMPARE : NODE_ARITHMETIC);
  node->op = (uint8_t)(kind < TOKEN_PLUS ? (int)kind : (int)token_opcode(kind));
  return node;
}

// binary = unary (OPERATOR unary)*      for the operators that bind tighter than `floor`
static Node *parse_binary(Parser *p, Node *left, int floor) {
  for (int level = 0; (level = binary_operator_level(p)) > floor;) {
    Node *node = parse_binary_operator(p);
    node->left = left;
    node->right = mt_parse_unary(p);
    if (binary_operator_level(p) > level) {
      parser_nest(p);
      node->right = parse_binary(p, node->right, level);
      p->depth--;
    }
    if (level == COMPARISON_LEVEL && binary_operator_level(p) == level) {
      mt_parser_fail(p, p->token->span, "comparisons do not chain", "write 'a < b && b < c'");
    }
    left = node;
  }
  return left;
}

// expression = binary ("?" expression ":" binary)*
Node *mt_parse_expression(Parser *p) {
  Node *last = parse_binary(p, mt_parse_unary(p), 0);
  if (!parser_sees(p, TOKEN_QUESTION)) return last;

  Node *choice = mt_parser_node_at(p, NODE_CHOICE, p->token->span);
  Node **end = &choice->left;
  parser_nest(p);
  while (parser_sees(p, TOKEN_QUESTION)) {
    Node *arm = mt_parser_node(p, NODE_ARM);
    arm->left = last;
    arm->right = mt_parse_expression(p);
    end = node_list_add(end, arm);
    parser_expect(p, TOKEN_COLON, "the ':' of '? :'");
    last = parse_binary(p, mt_parse_unary(p), 0);
  }
  p->depth--;
  Node *otherwise = mt_parser_node_at(p, NODE_ARM, node_span(last));
  otherwise->right = last;
  *end = otherwise;
  return choice;
}
