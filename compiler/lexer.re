// The lexer, for re2c. Besides MT's tokens it knows those that come from other languages, word
// processors and input methods, so as to say what to write instead.
#include "compiler/lexer.h"

#include "base/number_text.h"
#include "base/utf8.h"

/*!include:re2c "unicode_categories.re" */

/*!re2c
  re2c:define:YYCTYPE = uint8_t;
  re2c:define:YYCURSOR = cursor;
  re2c:define:YYMARKER = marker;
  re2c:define:YYCTXMARKER = context;
  re2c:yyfill:enable = 0;
  re2c:sentinel = 0;

  // Ideographs are listed by block, as Unicode keeps adding to them.
  letter = L | Nl | [_\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U000323af];
  name = letter (letter | M | Nd)*;

  // Letters that follow are taken too, so that `12px` is one bad number.
  digits = [0-9][0-9_]*;
  number = (digits ("." digits)? | "." digits) ([eE] [+-]? digits)? [0-9a-zA-Z_]*;

  in_line = [^\n\x00];
  curly_quote = [\u2018\u2019\u201c\u201d\u201e\u300c\u300d\uff02\uff07];
*/

void mt_lexer_learn_keywords(Compiler *c) {
#define X(kind, word) mt_name_intern(c, text_of(word))->keyword = TOKEN_##kind;
  KEYWORDS(X)
#undef X
}

// Where the name that starts here ends, or null if none does.
static const uint8_t *end_of_lexed_name(const uint8_t *cursor) {
  const uint8_t *marker = cursor;
  /*!re2c
    name { return cursor; }
    *    { return nullptr; }
  */
}

bool mt_lexer_is_name(const Name *name) {
  const uint8_t *start = (const uint8_t *)name->bytes;
  return !name->keyword && end_of_lexed_name(start) == start + name->size;
}

// ---- Making tokens

static Span lexed_span(const Lexer *lexer, const uint8_t *start, const uint8_t *end) {
  return (Span){(uint32_t)(start - (const uint8_t *)lexer->file->text), (uint32_t)(end - start)};
}

static Text lexed_text(const uint8_t *start, const uint8_t *end) {
  return (Text){(const char *)start, (size_t)(end - start)};
}

static TokenKind lexer_error(Lexer *lexer, const uint8_t *start, const uint8_t *end,
                             const char *message, const char *hint) {
  Diagnostic *error = mt_diagnose(lexer->compiler, DIAGNOSTIC_SYNTAX, lexer->file,
                                  lexed_span(lexer, start, end), "%s", message);
  if (error) error->hint = hint;
  return TOKEN_ERROR;
}

static TokenKind lex_word(Lexer *lexer, const uint8_t *start, const uint8_t *end) {
  Name *name = mt_name_intern(lexer->compiler, lexed_text(start, end));
  lexer->token.name = name;
  return name->keyword ? (TokenKind)name->keyword : TOKEN_NAME;
}

static TokenKind lex_number(Lexer *lexer, const uint8_t *start, const uint8_t *end) {
  if (mt_number_parse(lexed_text(start, end), &lexer->token.number)) return TOKEN_NUMBER;
  return lexer_error(lexer, start, end, "this is not a number",
                     "numbers look like 12, 0.5, 1e3, 0xff or 1_000, with no suffix");
}

static TokenKind lex_update(Lexer *lexer, TokenKind operation) {
  lexer->token.operation = operation;
  return TOKEN_UPDATE;
}

// ---- Strings

static TokenKind lex_opening(Lexer *lexer, const uint8_t *at, uint8_t opener, TokenKind kind) {
  if (lexer->open_count == MAX_NESTING) {
    return lexer_error(lexer, at, at + 1, "this is nested too deeply", nullptr);
  }
  lexer->open[lexer->open_count++] = opener;
  return kind;
}

static void lex_code_point_escape(Lexer *lexer, const uint8_t *start, const uint8_t *end) {
  uint32_t code = 0;
  for (const uint8_t *digit = start + strlen("\\u{"); digit < end - 1; digit++) {
    code = code * 16 + (uint32_t)(*digit <= '9' ? *digit - '0' : (*digit | 0x20) - 'a' + 10);
  }
  char bytes[UTF8_MAX_SIZE];
  if (is_code_point(code)) {
    buffer_add(&lexer->compiler->scratch, bytes, mt_utf8_encode(code, bytes));
  } else {
    lexer_error(lexer, start, end, "no character has this number",
                "code points go up to 10FFFF, and leave out D800 to DFFF");
  }
}

// If the next line seems to hold the rest of the string, that is skipped too.
static TokenKind lex_unclosed_string(Lexer *lexer, const uint8_t *start, const uint8_t *end,
                                     uint8_t quote) {
  const uint8_t *first = nullptr;
  bool is_odd = false;
  for (const uint8_t *next = end + (*end == '\n'); *next && *next != '\n'; next++) {
    if (*next != quote) continue;
    if (!first) first = next;
    is_odd = !is_odd;
  }
  lexer->cursor = is_odd && !lexer->open_count ? first + 1 : end;
  lexer->open_count = 0;
  return lexer_error(lexer, start, end, "this string is not closed",
                     "a string stands on one line; write \\n for a line break");
}

// Reads from the quote or '}' at `start`, up to the closing quote or the next "${".
static TokenKind lex_string(Lexer *lexer, const uint8_t *start, uint8_t quote) {
  Buffer *text = &lexer->compiler->scratch;
  bool is_first = *start == quote;
  const uint8_t *cursor = start + 1;
  const uint8_t *marker = cursor;
  const uint8_t *piece = nullptr;
  for (;;) {
    piece = cursor;
    /*!re2c
      [^"'$\\\n\x00]+ | "$" { buffer_add_text(text, lexed_text(piece, cursor)); continue; }
      ["']           { if (*piece == quote) break; buffer_add_byte(text, *piece); continue; }
      "${"           { break; }
      "\\n"          { buffer_add_byte(text, '\n'); continue; }
      "\\r"          { buffer_add_byte(text, '\r'); continue; }
      "\\t"          { buffer_add_byte(text, '\t'); continue; }
      "\\0"          { buffer_add_byte(text, '\0'); continue; }
      "\\" [\\"'$]   { buffer_add_byte(text, piece[1]); continue; }
      "\\u{" [0-9a-fA-F]{1,8} "}" { lex_code_point_escape(lexer, piece, cursor); continue; }
      "\\" in_line   {
        lexer_error(lexer, piece, cursor, "unknown escape",
                    "the escapes are \\n \\r \\t \\0 \\\\ \\\" \\' \\$ and \\u{1F600}");
        continue;
      }
      "\\"           { continue; }
      *              { buffer_clear(text); return lex_unclosed_string(lexer, start, piece, quote); }
    */
  }
  lexer->cursor = cursor;
  lexer->token.name = mt_name_from_scratch(lexer->compiler);
  if (*piece == quote) return is_first ? TOKEN_STRING : TOKEN_STRING_END;
  return lex_opening(lexer, piece, quote, is_first ? TOKEN_STRING_START : TOKEN_STRING_MIDDLE);
}

// ---- What is not MT

static TokenKind lex_stray_character(Lexer *lexer, const uint8_t *start, const uint8_t *end,
                                     bool is_invisible) {
  Compiler *c = lexer->compiler;
  Span span = lexed_span(lexer, start, end);
  unsigned code = mt_utf8_decode((const char *)start);
  if (is_invisible) {
    Diagnostic *error =
        mt_diagnose(c, DIAGNOSTIC_SYNTAX, lexer->file, span, "invisible character U+%04X", code);
    mt_diagnostic_hint(c, error, "delete it, or type the line again");
    return TOKEN_ERROR;
  }

  Diagnostic *error =
      mt_diagnose(c, DIAGNOSTIC_SYNTAX, lexer->file, span, "unexpected character '%.*s'",
                  (int)span.size, (const char *)start);
  if (code >= 0xff01 && code <= 0xff5e) {
    mt_diagnostic_hint(c, error, "this is a full-width character; write the ASCII '%c'",
                       (int)(code - 0xff01 + '!'));
    return TOKEN_ERROR;
  }
  const char *ascii = nullptr;
  switch (code) {
  case 0x3001: ascii = ","; break;
  case 0x3002: ascii = "."; break;
  case 0x3010: ascii = "["; break;
  case 0x3011: ascii = "]"; break;
  case 0x2013: case 0x2014: case 0x2212: ascii = "-"; break;
  case 0x2026: ascii = ".."; break;
  case 0x00d7: ascii = "*"; break;
  case 0x00f7: ascii = "/"; break;
  case 0x2260: ascii = "!="; break;
  case 0x2264: ascii = "<="; break;
  case 0x2265: ascii = ">="; break;
  case 0x037e: ascii = ";"; break;
  default: break;
  }
  if (ascii) mt_diagnostic_hint(c, error, "write the ASCII '%s'", ascii);
  return TOKEN_ERROR;
}

// ---- Tokens

// Each of these ends the token at the cursor.
#define LEXED(kind) return (lexer->cursor = cursor, (kind))
#define LEXED_FOREIGN(message, hint) LEXED(lexer_error(lexer, start, cursor, message, hint))

// Skips to the next token, leaves its start in `*token_start`, and reads it.
static TokenKind lex_token(Lexer *lexer, const uint8_t **token_start) {
  static const char comment_hint[] = "a comment starts with '//', or stands in '/* */'";
  const uint8_t *cursor = lexer->cursor;
  const uint8_t *marker = cursor;
  const uint8_t *context = cursor;
  for (;;) {
    const uint8_t *start = *token_start = cursor;
    /*!re2c
      "\x00" { cursor = start; LEXED(TOKEN_END); }
      "\n" {
        if (lexer->open_count > 0) return lex_unclosed_string(lexer, start, start, '\n');
        lexer->token.starts_line = true;
        lexer->line_start = cursor;
        continue;
      }
      ([\t\v\f\x85\ufeff] | Z \ [\u180e])+ | "//" in_line* { continue; }
      "/*" {
        const char *end = strstr((const char *)cursor, "*" "/");
        if (!end) {
          lexer->cursor = cursor + strlen((const char *)cursor);
          lexer->file->ends_early = true;
          return lexer_error(lexer, start, cursor, "this comment is not closed", nullptr);
        }
        cursor = (const uint8_t *)end + 2;
        if (memchr(start, '\n', (size_t)(cursor - start))) {
          lexer->token.starts_line = true;
          lexer->line_start = cursor;
        }
        continue;
      }

      [a-zA-Z_][a-zA-Z_0-9]* {
        if (*cursor >= 0x80) cursor = end_of_lexed_name(start);
        LEXED(lex_word(lexer, start, cursor));
      }
      number { LEXED(lex_number(lexer, start, cursor)); }
      ["']   { return lex_string(lexer, start, *start); }

      "{" {
        if (lexer->open_count == 0) LEXED(TOKEN_OPEN_BRACE);
        LEXED(lex_opening(lexer, start, '{', TOKEN_OPEN_BRACE));
      }
      "}" {
        uint8_t opener = lexer->open_count > 0 ? lexer->open[--lexer->open_count] : '{';
        if (opener == '{') LEXED(TOKEN_CLOSE_BRACE);
        return lex_string(lexer, start, opener);
      }
      "("   { LEXED(TOKEN_OPEN_PAREN); }
      ")"   { LEXED(TOKEN_CLOSE_PAREN); }
      "["   { LEXED(TOKEN_OPEN_BRACKET); }
      "]"   { LEXED(TOKEN_CLOSE_BRACKET); }
      ","   { LEXED(TOKEN_COMMA); }
      ";"   { LEXED(TOKEN_SEMICOLON); }
      ":"   { LEXED(TOKEN_COLON); }
      "?"   { LEXED(TOKEN_QUESTION); }
      "."   { LEXED(TOKEN_DOT); }
      ".."  { LEXED(TOKEN_DOTS); }
      "=>"  { LEXED(TOKEN_ARROW); }
      "!"   { LEXED(TOKEN_BANG); }
      "~"   { LEXED(TOKEN_TILDE); }
      "="   { LEXED(TOKEN_ASSIGN); }
      "||"  { LEXED(TOKEN_OR); }
      "&&"  { LEXED(TOKEN_AND); }
      "=="  { LEXED(TOKEN_EQUAL); }
      "!="  { LEXED(TOKEN_UNEQUAL); }
      "<"   { LEXED(TOKEN_LESS); }
      "<="  { LEXED(TOKEN_AT_MOST); }
      ">"   { LEXED(TOKEN_GREATER); }
      ">="  { LEXED(TOKEN_AT_LEAST); }
      "+"   { LEXED(TOKEN_PLUS); }
      "-"   { LEXED(TOKEN_MINUS); }
      "*"   { LEXED(TOKEN_STAR); }
      "/"   { LEXED(TOKEN_SLASH); }
      "%"   { LEXED(TOKEN_PERCENT); }
      "&"   { LEXED(TOKEN_AMPERSAND); }
      "|"   { LEXED(TOKEN_BAR); }
      "^"   { LEXED(TOKEN_CARET); }
      "<<"  { LEXED(TOKEN_SHIFT_LEFT); }
      ">>"  { LEXED(TOKEN_SHIFT_RIGHT); }
      "+="  { LEXED(lex_update(lexer, TOKEN_PLUS)); }
      "-="  { LEXED(lex_update(lexer, TOKEN_MINUS)); }
      "*="  { LEXED(lex_update(lexer, TOKEN_STAR)); }
      "/="  { LEXED(lex_update(lexer, TOKEN_SLASH)); }
      "%="  { LEXED(lex_update(lexer, TOKEN_PERCENT)); }
      "&="  { LEXED(lex_update(lexer, TOKEN_AMPERSAND)); }
      "|="  { LEXED(lex_update(lexer, TOKEN_BAR)); }
      "^="  { LEXED(lex_update(lexer, TOKEN_CARET)); }
      "<<=" { LEXED(lex_update(lexer, TOKEN_SHIFT_LEFT)); }
      ">>=" { LEXED(lex_update(lexer, TOKEN_SHIFT_RIGHT)); }

      "++"          { LEXED_FOREIGN("MT has no '++'", "write 'x += 1'"); }
      "==="         { LEXED_FOREIGN("MT has no '==='", "write '==', which never converts"); }
      "!=="         { LEXED_FOREIGN("MT has no '!=='", "write '!=', which never converts"); }
      "~=" | "<>"   { LEXED_FOREIGN("this is not MT's 'not equal'", "write '!='"); }
      "**"          { LEXED_FOREIGN("MT has no '**'", "write pow(x, y)"); }
      ">>>"         { LEXED_FOREIGN("MT has no '>>>'", "write '>>', which is unsigned"); }
      ":="          { LEXED_FOREIGN("MT has no ':='", "declare a variable with 'var x = 1'"); }
      "->" | "::"   { LEXED_FOREIGN("MT has no such operator", "reach a member with '.'"); }
      "?" "?"       { LEXED_FOREIGN("MT has no such operator", "give a fallback with '||'"); }
      "||=" | "&&=" { LEXED_FOREIGN("MT has no such assignment", "write 'x = x || y' in full"); }
      "..." | "..=" | "..<" {
        LEXED_FOREIGN("MT has no such operator", "a range is 'start..end', and leaves out its end");
      }
      "`" (in_line \ [`])* "`"? {
        LEXED_FOREIGN("a string cannot stand in backticks", "write \"text ${x}\"");
      }
      curly_quote (in_line \ curly_quote)* curly_quote? {
        LEXED_FOREIGN("these are curly or full-width quotes", "write straight quotes: \" or '");
      }

      // `a--b` and `--x` are two minus signs, unless they start a line.
      "--" / [ \t]* ([\n\x00;)\]}] | "//") {
        if (!lexer->token.starts_line) LEXED_FOREIGN("MT has no '--'", "write 'x -= 1'");
        goto foreign_comment;
      }
      "--" {
        if (*cursor == ' ' || *cursor == '\t') goto foreign_comment;
        if (!lexer->token.starts_line) { cursor--; LEXED(TOKEN_MINUS); }
        const uint8_t *end = end_of_lexed_name(cursor);
        if (end && strchr("\n;", *end)) LEXED_FOREIGN("MT has no '--'", "write 'x -= 1'");
        goto foreign_comment;
      }
      "#" {
        if (lexer->token.starts_line || !end_of_lexed_name(cursor)) goto foreign_comment;
        LEXED_FOREIGN("MT has no '#'", "a length is len(x), and a comment starts with '//'");
      }

      Cc \ [\x00\n] | Cf | [\u180e\u2066-\u2069\ufe00-\ufe0f] {
        LEXED(lex_stray_character(lexer, start, cursor, true));
      }
      * {
        const uint8_t *name_end = end_of_lexed_name(start);
        cursor = name_end ? name_end : start + utf8_size((char)*start);
        if (name_end) LEXED(lex_word(lexer, start, cursor));
        LEXED(lex_stray_character(lexer, start, cursor, false));
      }
    */
  foreign_comment:
    lexer_error(lexer, start, cursor, "this does not start a comment in MT", comment_hint);
    cursor += strcspn((const char *)cursor, "\n");
  }
}

static void lex_into_token(Lexer *lexer) {
  const uint8_t *start = nullptr;
  Token *token = &lexer->token;
  token->kind = lex_token(lexer, &start);
  token->span = lexed_span(lexer, start, lexer->cursor);
  if (token->starts_line) lexer->indent = (uint32_t)(start - lexer->line_start);
  if (UNLIKELY(compiler_has_given_up(lexer->compiler))) token->kind = TOKEN_END;
}

void mt_lexer_start(Lexer *lexer, Compiler *c, File *file) {
  const uint8_t *text = (const uint8_t *)file->text;
  *lexer = (Lexer){.compiler = c, .file = file, .cursor = text, .line_start = text};
  if (text[0] == '#' && text[1] == '!') lexer->cursor += strcspn(file->text, "\n");
  lexer->token.starts_line = true;
  lex_into_token(lexer);
}

void mt_lexer_next(Lexer *lexer) {
  lexer->token.starts_line = false;
  lex_into_token(lexer);
}
