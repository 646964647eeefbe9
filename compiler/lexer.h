// Turns a file's text into tokens, one at a time.
#ifndef MT_COMPILER_LEXER_H
#define MT_COMPILER_LEXER_H

#include "compiler/compiler.h"

// clang-format off
#define KEYWORDS(X) \
  X(LET, "let") X(VAR, "var") X(FN, "fn") X(STRUCT, "struct") X(IMPORT, "import") \
  X(EXTERN, "extern") X(IF, "if") X(ELSE, "else") X(WHILE, "while") X(LOOP, "loop") \
  X(REPEAT, "repeat") X(FOR, "for") X(IN, "in") X(BREAK, "break") X(CONTINUE, "continue") \
  X(RETURN, "return") X(DEFER, "defer") X(YIELD, "yield") X(SLEEP, "sleep") X(SPAWN, "spawn") \
  X(JOIN, "join") X(WAIT, "wait") X(NIL, "nil") X(TRUE, "true") X(FALSE, "false")

typedef enum {
  TOKEN_END,
  TOKEN_ERROR, // The lexer has reported it.
  TOKEN_NUMBER,
  TOKEN_STRING,        // "text"
  TOKEN_STRING_START,  // "text${
  TOKEN_STRING_MIDDLE, // }text${
  TOKEN_STRING_END,    // }text"

  TOKEN_OPEN_PAREN, TOKEN_CLOSE_PAREN,
  TOKEN_OPEN_BRACKET, TOKEN_CLOSE_BRACKET,
  TOKEN_OPEN_BRACE, TOKEN_CLOSE_BRACE,
  TOKEN_COMMA, TOKEN_SEMICOLON, TOKEN_COLON, TOKEN_QUESTION, TOKEN_DOT, TOKEN_DOTS, TOKEN_ARROW,
  TOKEN_BANG, TOKEN_TILDE,
  TOKEN_ASSIGN,
  TOKEN_UPDATE, // += and its like

  // The binary operators. Those from PLUS on are in the order of their opcodes.
  TOKEN_OR, TOKEN_AND,
  TOKEN_EQUAL, TOKEN_UNEQUAL, TOKEN_LESS, TOKEN_AT_MOST, TOKEN_GREATER, TOKEN_AT_LEAST,
  TOKEN_PLUS, TOKEN_MINUS, TOKEN_STAR, TOKEN_SLASH, TOKEN_PERCENT,
  TOKEN_AMPERSAND, TOKEN_BAR, TOKEN_CARET, TOKEN_SHIFT_LEFT, TOKEN_SHIFT_RIGHT,

  TOKEN_NAME, // Only keywords follow.
#define X(kind, word) TOKEN_##kind,
  KEYWORDS(X)
#undef X
  TOKEN_KIND_COUNT
} TokenKind;
// clang-format on

typedef struct {
  TokenKind kind;
  bool starts_line;
  Span span;
  union {
    Name *name; // of a name or keyword; the text of a string or of a part of one
    double number;
    TokenKind operation; // of TOKEN_UPDATE
  };
} Token;

typedef struct {
  Compiler *compiler;
  File *file;
  Token token;
  uint32_t indent; // of the token's line, in bytes
  const uint8_t *cursor;
  const uint8_t *line_start;
  // Inside `${`: the quote of each open string, and a '{' for each open brace.
  uint8_t open[MAX_NESTING];
  uint32_t open_count;
} Lexer;

// Marks the names that are keywords. Once for a compile.
void mt_lexer_learn_keywords(Compiler *c);

// Reads the first token.
void mt_lexer_start(Lexer *lexer, Compiler *c, File *file);

void mt_lexer_next(Lexer *lexer);

// Whether the text is one name, and not a keyword.
bool mt_lexer_is_name(const Name *name);

#endif
