// What the grammar, in the files parse_*.c, is written with.
//
// After a syntax error the parser is `lost`: it sees only TOKEN_END, so every rule returns at
// once. The innermost list of statements then drops the broken one and finds the next. So a
// finished tree holds only whole statements.
#ifndef MT_COMPILER_PARSER_H
#define MT_COMPILER_PARSER_H

#include "bytecode/opcodes.h"
#include "compiler/lexer.h"
#include "compiler/tree.h"

typedef struct {
  Compiler *compiler;
  File *file;
  Lexer lexer;
  Token *token; // the next one
  Token previous;
  uint32_t depth;
  uint32_t open_brackets; // of '(' and '[', since the innermost '{'; lines do not end inside them
  Token first;            // of the statement last begun
  uint32_t indent;        // of the line on which the statement starts

  bool is_lost;
  bool is_lost_for_good;
  TokenKind hidden_kind;     // of the next token, while lost
  uint32_t brackets_at_loss; // `open_brackets`, when it got lost
  bool has_skipped_to_end;   // so braces left open are no news
  bool met_braceless_block;  // so `end` and the like are no news
  Span suspect_brace;        // the first whose '}' stands further left than its own line

  // These stand in when memory is refused.
  Node spare_node;
  Symbol spare_symbol;
  FunctionTree spare_function;
} Parser;

// ---- Tokens

static inline bool parser_sees(const Parser *p, TokenKind kind) { return p->token->kind == kind; }

static inline bool parser_at_line_end(const Parser *p) {
  return p->token->starts_line && p->open_brackets == 0;
}

static inline bool parser_at_statement_end(const Parser *p) {
  return p->token->starts_line || parser_sees(p, TOKEN_SEMICOLON) ||
         parser_sees(p, TOKEN_CLOSE_BRACE) || parser_sees(p, TOKEN_END);
}

// Whether the next token is this name, which is a keyword only here.
static inline bool parser_sees_word(const Parser *p, const char *word) {
  return parser_sees(p, TOKEN_NAME) && !parser_at_line_end(p) && name_is(p->token->name, word);
}

static inline void parser_advance(Parser *p) {
  if (p->is_lost) return;
  p->previous = *p->token;
  mt_lexer_next(&p->lexer);
}

static inline bool parser_accept(Parser *p, TokenKind kind) {
  if (!parser_sees(p, kind)) return false;
  parser_advance(p);
  return true;
}

static_assert(TOKEN_SHIFT_RIGHT - TOKEN_PLUS == OP_SHIFT_RIGHT - OP_ADD, "the two lists agree");

// For an arithmetic operator.
static inline Opcode token_opcode(TokenKind kind) { return (Opcode)(OP_ADD + (kind - TOKEN_PLUS)); }

// ---- Errors

void mt_parser_get_lost(Parser *p);

// Reports a syntax error, and is lost. The hint may be null.
void mt_parser_fail(Parser *p, Span span, const char *message, const char *hint);

// The same, for a next token that is not `wanted`.
void mt_parser_fail_expecting(Parser *p, const char *wanted);

static inline void parser_expect(Parser *p, TokenKind kind, const char *wanted) {
  if (!parser_accept(p, kind)) mt_parser_fail_expecting(p, wanted);
}

// Skips the rest of the statement that began with `first`, and is lost no longer. It stops early,
// and gives true, at a block that can still be parsed.
bool mt_parser_recover(Parser *p, const Token *first);

// Expects the partner of `brace`.
void mt_parse_closing_brace(Parser *p, Span brace);

void mt_parser_fail_too_deep(Parser *p);

static inline void parser_nest(Parser *p) {
  if (UNLIKELY(++p->depth > MAX_NESTING)) mt_parser_fail_too_deep(p);
}

// ---- Building the tree

Node *mt_parser_node_at(Parser *p, NodeKind kind, Span span);

// Makes a node of the next token, and moves past that.
Node *mt_parser_node(Parser *p, NodeKind kind);

Symbol *mt_parser_symbol(Parser *p, SymbolKind kind, Name *name, Span span);
FunctionTree *mt_parser_function(Parser *p, FunctionRole role, Span span);

// Gives the new end of the list.
static inline Node **node_list_add(Node **end, Node *node) {
  *end = node;
  return &node->next;
}

// ---- The grammar

Node *mt_parse_expression(Parser *p);
Node *mt_parse_unary(Parser *p);
Node *mt_parse_suffixes(Parser *p, Node *operand);
Node *mt_parse_function_literal(Parser *p, Span keyword);
Node *mt_parse_block(Parser *p);
void mt_parse_function(Parser *p, FunctionTree *function);
Node *mt_parse_named_function(Parser *p);
Symbol *mt_parse_new_name(Parser *p, SymbolKind kind);
Node *mt_parse_declaration(Parser *p);
FunctionTree *mt_parse_top_level(Parser *p);

// Fills in `file->top_level`.
void mt_parse_file(Compiler *c, File *file);

#endif
