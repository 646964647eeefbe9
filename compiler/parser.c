// The parser's tools: making nodes, saying what is wrong, and finding the way again.
#include "compiler/parser.h"

#include "compiler/hints.h"

void mt_parse_file(Compiler *c, File *file) {
  Parser p = {.compiler = c, .file = file};
  p.token = &p.lexer.token;
  mt_lexer_start(&p.lexer, c, file);
  FunctionTree *top_level = mt_parse_top_level(&p);
  file->has_odd_braces = p.met_braceless_block || p.has_skipped_to_end;
  if (!c->out_of_memory) file->top_level = top_level;
}

// ---- Building the tree

Node *mt_parser_node_at(Parser *p, NodeKind kind, Span span) {
  Node *node = compiler_take(p->compiler, sizeof(Node));
  if (!node) node = &p->spare_node;
  node->kind = kind;
  node->at = span.at;
  node->size = (uint8_t)SMALLER(span.size, UINT8_MAX);
  return node;
}

Node *mt_parser_node(Parser *p, NodeKind kind) {
  Node *node = mt_parser_node_at(p, kind, p->token->span);
  parser_advance(p);
  return node;
}

Symbol *mt_parser_symbol(Parser *p, SymbolKind kind, Name *name, Span span) {
  Symbol *symbol = compiler_take(p->compiler, sizeof(Symbol));
  if (!symbol) symbol = &p->spare_symbol;
  symbol->kind = kind;
  symbol->name = name;
  symbol->span = span;
  name->may_be_declared = true;
  return symbol;
}

FunctionTree *mt_parser_function(Parser *p, FunctionRole role, Span span) {
  FunctionTree *function = compiler_take(p->compiler, sizeof(FunctionTree));
  if (!function) function = &p->spare_function;
  function->role = role;
  function->span = span;
  function->file = p->file;
  return function;
}

// ---- Errors

void mt_parser_get_lost(Parser *p) {
  p->is_lost = p->file->is_broken = p->compiler->has_gaps = true;
  p->hidden_kind = p->token->kind;
  p->brackets_at_loss = p->open_brackets;
  p->token->kind = TOKEN_END;
}

void mt_parser_fail(Parser *p, Span span, const char *message, const char *hint) {
  if (p->is_lost) return;
  if (!parser_sees(p, TOKEN_ERROR)) {
    Diagnostic *error = mt_diagnose(p->compiler, DIAGNOSTIC_SYNTAX, p->file, span, "%s", message);
    if (error) error->hint = hint;
  }
  mt_parser_get_lost(p);
}

void mt_parser_fail_too_deep(Parser *p) {
  if (p->is_lost) return;
  Diagnostic *error = mt_diagnose(p->compiler, DIAGNOSTIC_SYNTAX, p->file, p->token->span,
                                  "this is nested too deeply");
  mt_diagnostic_hint(p->compiler, error, "the limit is %d levels", MAX_NESTING);
  mt_parser_get_lost(p);
  p->is_lost_for_good = true;
}

static const char *hint_for_name_token(const Token *token) {
  return token->kind == TOKEN_NAME ? mt_hint_for_word(token->name) : nullptr;
}

// Why the next token may have seemed right to someone used to another language.
static const char *hint_for_unexpected_token(const Parser *p) {
  const char *hint = hint_for_name_token(p->token);
  if (!hint) hint = hint_for_name_token(&p->previous);
  if (!hint && parser_sees(p, TOKEN_OPEN_BRACE)) hint = hint_for_name_token(&p->first);
  if (hint) return hint;
  if (p->previous.kind == TOKEN_NUMBER && parser_sees_word(p, "frames")) {
    return "to let frames pass, write 'sleep 30 frames'";
  }
  if (p->previous.kind == TOKEN_NAME && name_is(p->previous.name, "print")) {
    return "a call needs parentheses: print(x)";
  }
  switch (p->token->kind) {
  case TOKEN_ASSIGN:
  case TOKEN_UPDATE:
    if (p->previous.kind > TOKEN_NAME) return nullptr;
    return "an assignment is a statement of its own; to compare, write '=='";
  case TOKEN_ARROW: return "a short function is written 'fn(x) => x * 2'";
  case TOKEN_DOTS: return "'..' stands only in 'for i in 0..n'; strings are joined with '+'";
  case TOKEN_IN: return "to look for an item, write contains(items, x)";
  case TOKEN_COLON: return "MT has no type annotations or named arguments, and calls with 'x.f()'";
  default: return nullptr;
  }
}

static Span end_of_previous_token(const Parser *p) {
  return (Span){p->previous.span.at + p->previous.span.size, 0};
}

void mt_parser_fail_expecting(Parser *p, const char *wanted) {
  if (p->is_lost) return;
  const Token *token = p->token;
  if (token->kind == TOKEN_ERROR) {
    mt_parser_get_lost(p);
    return;
  }

  if (token->kind == TOKEN_END) p->file->ends_early = true;

  // What is missing at the end of a line is reported there, not on the next.
  bool is_missing =
      token->kind == TOKEN_END ||
      (token->starts_line && p->lexer.indent <= p->indent && token->span.at != p->first.span.at);
  Text found = {p->file->text + token->span.at, token->span.size};
  const char *quote = "";
  if (is_missing) {
    found = text_of(token->kind == TOKEN_END ? "the end of the file" : "the end of the line");
  } else if (token->kind == TOKEN_STRING || token->kind == TOKEN_STRING_START) {
    found = text_of("a string");
  } else {
    if (token->kind == TOKEN_STRING_MIDDLE || token->kind == TOKEN_STRING_END) found.size = 1;
    quote = "'";
  }
  Span span = is_missing ? end_of_previous_token(p) : token->span;
  Diagnostic *error =
      mt_diagnose(p->compiler, DIAGNOSTIC_SYNTAX, p->file, span, "expected %s, found %s%.*s%s",
                  wanted, quote, (int)found.size, found.bytes, quote);
  if (error && !is_missing) error->hint = hint_for_unexpected_token(p);
  mt_parser_get_lost(p);
}

// When a file ends too soon, indentation tells which brace was the one left open.
void mt_parse_closing_brace(Parser *p, Span brace) {
  if (p->is_lost) return;
  if (parser_sees(p, TOKEN_END)) {
    p->file->ends_early = true;
    if (p->suspect_brace.size > 0) brace = p->suspect_brace;
    if (!p->has_skipped_to_end) mt_parser_fail(p, brace, "this '{' is never closed", nullptr);
    p->has_skipped_to_end = true;
    return;
  }
  if (p->token->starts_line && p->lexer.indent < p->indent && p->suspect_brace.size == 0) {
    p->suspect_brace = brace;
  }
  parser_advance(p);
}

// ---- Recovery

static bool token_heads_a_block(const Token *token) {
  switch (token->kind) {
  case TOKEN_IF:
  case TOKEN_ELSE:
  case TOKEN_WHILE:
  case TOKEN_REPEAT:
  case TOKEN_FOR:
  case TOKEN_FN: return true;
  case TOKEN_NAME:
    return name_is(token->name, "function") || name_is(token->name, "func") ||
           name_is(token->name, "def") || name_is(token->name, "local") ||
           name_is(token->name, "elif");
  default: return false;
  }
}

static bool token_continues_a_statement(TokenKind kind) {
  return kind == TOKEN_CLOSE_PAREN || kind == TOKEN_CLOSE_BRACKET || kind == TOKEN_OPEN_BRACE ||
         kind == TOKEN_ELSE || kind == TOKEN_DOT || kind == TOKEN_QUESTION || kind == TOKEN_COLON ||
         (kind >= TOKEN_OR && kind <= TOKEN_SHIFT_RIGHT);
}

// Brackets that were left open end where the indentation does.
static bool parser_is_at_next_statement(const Parser *p, const Token *first, uint32_t brackets) {
  const Token *token = p->token;
  if (token->span.at == first->span.at) return false;
  if (token->kind == TOKEN_CLOSE_BRACE) return true;
  if (token->kind == TOKEN_SEMICOLON) return brackets == 0 && first->kind != TOKEN_FOR;
  return token->starts_line && !token_continues_a_statement(token->kind) &&
         (brackets == 0 || p->lexer.indent <= p->indent);
}

static void parser_skip_token(Parser *p) {
  if (parser_sees(p, TOKEN_NAME)) p->token->name->may_be_declared = true;
  parser_advance(p);
}

bool mt_parser_recover(Parser *p, const Token *first) {
  if (p->is_lost_for_good) return false;
  uint32_t brackets = p->is_lost ? p->brackets_at_loss : 0;
  if (p->is_lost) p->token->kind = p->hidden_kind;
  p->is_lost = false;
  if (first->kind == TOKEN_NAME) first->name->may_be_declared = true;

  uint32_t braces = 0;
  bool met_brace = false;
  for (; !parser_sees(p, TOKEN_END); parser_skip_token(p)) {
    if (braces == 0 && parser_is_at_next_statement(p, first, brackets)) break;
    switch (p->token->kind) {
    case TOKEN_OPEN_PAREN:
    case TOKEN_OPEN_BRACKET: brackets++; break;
    case TOKEN_CLOSE_PAREN:
    case TOKEN_CLOSE_BRACKET: brackets -= brackets > 0; break;
    case TOKEN_CLOSE_BRACE: braces -= braces > 0; break;
    case TOKEN_OPEN_BRACE:
      if (braces + brackets + p->lexer.open_count == 0 && token_heads_a_block(first)) return true;
      braces++;
      met_brace = true;
      break;
    default: break;
    }
  }
  if (parser_sees(p, TOKEN_END)) p->has_skipped_to_end = true;
  if (!met_brace && token_heads_a_block(first)) p->met_braceless_block = true;
  return false;
}
