// The grammar of statements and blocks.
#include "compiler/hints.h"
#include "compiler/parser.h"

// if = "if" expression block ("else" "if" expression block)* ("else" block)?
static Node *parse_if(Parser *p) {
  Node *node = mt_parser_node_at(p, NODE_IF, p->token->span);
  Node **end = &node->left;
  bool has_condition = true;
  do {
    Node *arm = mt_parser_node_at(p, NODE_ARM, p->token->span);
    has_condition = parser_accept(p, TOKEN_IF);
    if (has_condition) arm->left = mt_parse_expression(p);
    arm->right = mt_parse_block(p);
    end = node_list_add(end, arm);
  } while (has_condition && parser_accept(p, TOKEN_ELSE));

  if (parser_sees_word(p, "elif") || parser_sees_word(p, "elseif")) {
    mt_parser_fail_expecting(p, "'else'");
  }
  return node;
}

// while = "while" expression block | "loop" block
// repeat = "repeat" expression block
static Node *parse_simple_loop(Parser *p, NodeKind kind) {
  bool is_endless = parser_sees(p, TOKEN_LOOP);
  Node *node = mt_parser_node(p, kind);
  if (kind == NODE_REPEAT && parser_sees(p, TOKEN_OPEN_BRACE)) {
    mt_parser_fail(p, node_span(node), "'repeat' needs a count",
                   "write 'repeat 10 { ... }', or 'loop { ... }' to go on for ever");
  }
  node->left =
      is_endless ? mt_parser_node_at(p, NODE_TRUE, node_span(node)) : mt_parse_expression(p);
  node->right = mt_parse_block(p);
  return node;
}

static Node *parse_loop_variable(Parser *p) {
  Node *node = mt_parser_node_at(p, NODE_VARIABLE, p->token->span);
  node->symbol = mt_parse_new_name(p, SYMBOL_LOOP_VARIABLE);
  return node;
}

// subject = expression (".." expression ("by" expression)?)?
static Node *parse_loop_subject(Parser *p) {
  Node *start = mt_parse_expression(p);
  if (!parser_sees(p, TOKEN_DOTS)) return start;
  Node *range = mt_parser_node(p, NODE_RANGE);
  Node *end = mt_parse_expression(p);
  range->left = start;
  start->next = end;
  if (parser_sees_word(p, "by")) {
    parser_advance(p);
    end->next = mt_parse_expression(p);
  }
  return range;
}

// for = "for" NAME ("," NAME)? "in" subject block
static Node *parse_for(Parser *p) {
  static const char hint[] = "write 'for i in 0..n { ... }' or 'for item in items { ... }'";
  Node *node = mt_parser_node(p, NODE_FOR);
  if (parser_sees(p, TOKEN_OPEN_PAREN)) {
    mt_parser_fail(p, p->token->span, "a 'for' loop has no parentheses", hint);
  }
  Node *variables = parse_loop_variable(p);
  bool has_two = parser_accept(p, TOKEN_COMMA);
  if (has_two) variables->next = parse_loop_variable(p);
  if (!parser_accept(p, TOKEN_IN)) mt_parser_fail(p, p->token->span, "expected 'in'", hint);
  node->left = parse_loop_subject(p);
  if (has_two && node->left->kind == NODE_RANGE) {
    mt_parser_fail(p, node_span(variables->next), "a range gives one value at a time", hint);
  }
  node->right = mt_parse_block(p);
  node->right->next = variables;
  return node;
}

// return = "return" expression?
static Node *parse_return(Parser *p) {
  Node *node = mt_parser_node(p, NODE_RETURN);
  if (!parser_at_statement_end(p)) node->left = mt_parse_expression(p);
  if (parser_sees(p, TOKEN_COMMA)) {
    mt_parser_fail(p, p->token->span, "a function gives one value", "return an array: [a, b]");
  }
  return node;
}

// yield = "yield" expression?
static Node *parse_yield(Parser *p) {
  Node *node = mt_parser_node(p, NODE_PAUSE);
  if (!parser_at_statement_end(p)) node->left = mt_parse_expression(p);
  node->op = node->left ? OP_PUBLISH : OP_YIELD;
  return node;
}

// sleep = "sleep" expression ("frames" | "frame")?
static Node *parse_sleep(Parser *p) {
  Node *node = mt_parser_node(p, NODE_PAUSE);
  node->left = mt_parse_expression(p);
  bool counts_frames = parser_sees_word(p, "frames") || parser_sees_word(p, "frame");
  if (counts_frames) {
    parser_advance(p);
  } else if (parser_sees(p, TOKEN_NAME) && !parser_at_line_end(p)) {
    mt_parser_fail(p, p->token->span, "this is not a unit of 'sleep'",
                   "write 'sleep 0.5' for seconds, or 'sleep 30 frames'");
  }
  node->op = counts_frames ? OP_SLEEP_FRAMES : OP_SLEEP;
  return node;
}

// join = "join" unary?
static Node *parse_join(Parser *p) {
  Node *node = mt_parser_node(p, NODE_PAUSE);
  node->op = OP_JOIN_CHILDREN;
  if (parser_at_statement_end(p)) return node;
  node->kind = NODE_UNARY;
  node->op = OP_JOIN;
  node->left = mt_parse_unary(p);
  return node;
}

static void parser_refuse_unused_value(Parser *p, const Node *node, const Token *first) {
  const char *hint = nullptr;
  if (first->kind == TOKEN_MINUS) {
    hint = "a line that starts with '-' does not continue the one before: end that with the '-'";
  } else if (node->kind == NODE_COMPARE && node->op == TOKEN_EQUAL) {
    hint = "to assign, write '='";
  } else if (node->kind == NODE_AND || node->kind == NODE_OR || node->kind == NODE_CHOICE) {
    hint = "to do something only at times, write 'if'";
  } else if (node->kind == NODE_NAME || node->kind == NODE_MEMBER) {
    hint = node->kind == NODE_NAME ? mt_hint_for_word(node->name) : nullptr;
    if (!hint) hint = "a call needs parentheses: f()";
  }
  mt_parser_fail(p, node_span(node), "this value is not used", hint);
}

// For a name that starts a statement as only a keyword could.
static void parser_refuse_false_keyword(Parser *p, const Token *word) {
  Diagnostic *error = mt_diagnose(p->compiler, DIAGNOSTIC_SYNTAX, p->file, word->span,
                                  "'%s' is not a keyword", word->name->bytes);
  if (error) error->hint = mt_hint_for_word(word->name);
  if (error && !error->hint) {
    Spelling spelling = {.typed = word->name};
    mt_spelling_consider_keywords(p->compiler, &spelling);
    mt_spelling_suggest(p->compiler, &spelling, error);
  }
  mt_parser_get_lost(p);
}

static bool is_false_keyword(const Parser *p, const Node *node) {
  if (node->kind != NODE_NAME || p->previous.kind != TOKEN_NAME) return false;
  if (name_is(node->name, "print")) return false;
  return p->token->kind >= TOKEN_NAME || parser_sees(p, TOKEN_NUMBER) ||
         parser_sees(p, TOKEN_STRING) || parser_sees(p, TOKEN_OPEN_BRACE);
}

// assignment = (NAME | member | index) ("=" | "+=" | ...) expression
// Any other expression must be a call, `spawn`, `join` or `wait`.
static Node *parse_after_expression(Parser *p, Node *left, const Token *first) {
  if ((parser_sees(p, TOKEN_ASSIGN) || parser_sees(p, TOKEN_UPDATE)) && !parser_at_line_end(p)) {
    if (left->kind != NODE_NAME && left->kind != NODE_MEMBER && left->kind != NODE_INDEX) {
      mt_parser_fail(p, p->token->span, "only a variable, a field or an item can be assigned",
                     nullptr);
    }
    Opcode op = parser_sees(p, TOKEN_UPDATE) ? token_opcode(p->token->operation) : OP_MOVE;
    Node *node = mt_parser_node(p, NODE_ASSIGN);
    node->op = (uint8_t)op;
    node->left = left;
    node->right = mt_parse_expression(p);
    return node;
  }
  bool acts = left->kind == NODE_CALL || left->kind == NODE_SPAWN ||
              (left->kind == NODE_UNARY && left->op == OP_WAIT);
  if (acts || p->is_lost) return left;
  if (parser_at_statement_end(p)) {
    if (!p->file->is_input || p->depth > 0) parser_refuse_unused_value(p, left, first);
  } else if (is_false_keyword(p, left)) {
    parser_refuse_false_keyword(p, &p->previous);
  } else {
    mt_parser_fail_expecting(p, "an assignment or a call");
  }
  return left;
}

// A statement that starts with "fn" declares a function, or calls one that has no name.
static Node *parse_after_fn(Parser *p, const Token *first) {
  if (!parser_sees(p, TOKEN_OPEN_PAREN)) return mt_parse_named_function(p);
  Node *literal = mt_parse_function_literal(p, first->span);
  return parse_after_expression(p, mt_parse_suffixes(p, literal), first);
}

// statement = declaration | block | if | while | repeat | for | "break" | "continue" | return
//           | "defer" block | yield | sleep | join | assignment | expression
static Node *parse_statement(Parser *p, const Token *first) {
  Node *node = nullptr;
  switch (first->kind) {
  case TOKEN_LET:
  case TOKEN_VAR:
  case TOKEN_STRUCT:
  case TOKEN_IMPORT:
  case TOKEN_EXTERN: return mt_parse_declaration(p);
  case TOKEN_FN: parser_advance(p); return parse_after_fn(p, first);
  case TOKEN_OPEN_BRACE: return mt_parse_block(p);
  case TOKEN_IF: return parse_if(p);
  case TOKEN_WHILE:
  case TOKEN_LOOP: return parse_simple_loop(p, NODE_WHILE);
  case TOKEN_REPEAT: return parse_simple_loop(p, NODE_REPEAT);
  case TOKEN_FOR: return parse_for(p);
  case TOKEN_BREAK: return mt_parser_node(p, NODE_BREAK);
  case TOKEN_CONTINUE: return mt_parser_node(p, NODE_CONTINUE);
  case TOKEN_RETURN: return parse_return(p);
  case TOKEN_YIELD: return parse_yield(p);
  case TOKEN_SLEEP: return parse_sleep(p);
  case TOKEN_JOIN: return parse_join(p);
  case TOKEN_DEFER:
    node = mt_parser_node(p, NODE_DEFER);
    node->left = mt_parse_block(p);
    return node;
  case TOKEN_ELSE:
    mt_parser_fail(p, first->span, "this 'else' follows no 'if'", nullptr);
    return nullptr;
  case TOKEN_CLOSE_BRACE:
    mt_parser_fail(p, first->span, "this '}' closes nothing", nullptr);
    return nullptr;
  default: return parse_after_expression(p, mt_parse_expression(p), first);
  }
}

// Once a block without braces has been reported, the words that go with it need not be.
static bool is_rest_of_braceless_block(const Parser *p) {
  return p->met_braceless_block &&
         (parser_sees(p, TOKEN_ELSE) ||
          (parser_sees(p, TOKEN_NAME) &&
           (name_is(p->token->name, "end") || name_is(p->token->name, "elseif") ||
            name_is(p->token->name, "elif") || name_is(p->token->name, "until"))));
}

// statements = (statement? (";" | LINE_END))*
static Node *parse_statements(Parser *p, TokenKind closer) {
  Node *list = nullptr;
  Node **end = &list;
  while (!parser_sees(p, closer) && !parser_sees(p, TOKEN_END)) {
    if (parser_accept(p, TOKEN_SEMICOLON)) continue;
    Token first = *p->token;
    p->first = first;
    uint32_t indent = p->indent = p->lexer.indent;
    if (!is_rest_of_braceless_block(p)) {
      Node *statement = parse_statement(p, &first);
      p->indent = indent;
      if (!parser_at_statement_end(p) && p->previous.kind != TOKEN_CLOSE_BRACE) {
        mt_parser_fail_expecting(p, "the end of the statement");
      }
      if (!p->is_lost) {
        end = node_list_add(end, statement);
        continue;
      }
    }
    while (mt_parser_recover(p, &first)) end = node_list_add(end, mt_parse_block(p));
  }
  return list;
}

// block = "{" statements "}"
Node *mt_parse_block(Parser *p) {
  Node *block = mt_parser_node_at(p, NODE_BLOCK, p->token->span);
  uint32_t indent = p->indent;
  uint32_t open_brackets = p->open_brackets;
  parser_nest(p);
  if (parser_accept(p, TOKEN_OPEN_BRACE)) {
    p->open_brackets = 0;
    block->left = parse_statements(p, TOKEN_CLOSE_BRACE);
    block->end = p->token->span.at;
    p->indent = indent;
    mt_parse_closing_brace(p, node_span(block));
    p->open_brackets = open_brackets;
  } else if (parser_sees(p, TOKEN_COLON)) {
    mt_parser_fail(p, p->token->span, "expected '{', found ':'",
                   "a block stands in braces: if ready { ... }");
  } else {
    mt_parser_fail_expecting(p, "'{'");
  }
  p->depth--;
  return block;
}

// Makes a last statement that is an expression into a `return` of it.
static void return_last_value(Parser *p, Node **list) {
  while (*list && (*list)->next) list = &(*list)->next;
  Node *value = *list;
  if (!value || value->kind > NODE_CALL) return;
  *list = mt_parser_node_at(p, NODE_RETURN, node_span(value));
  (*list)->left = value;
}

// file = statements END
FunctionTree *mt_parse_top_level(Parser *p) {
  FunctionTree *top_level = mt_parser_function(p, ROLE_TOP_LEVEL, (Span){});
  Node *body = mt_parser_node_at(p, NODE_BLOCK, (Span){});
  body->left = parse_statements(p, TOKEN_END);
  body->end = p->previous.span.at;
  if (p->file->is_input && !p->compiler->out_of_memory) return_last_value(p, &body->left);
  top_level->body = body;
  return top_level;
}
