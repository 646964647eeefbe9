// The grammar of declarations.
#include "bytecode/builtins.h"
#include "compiler/parser.h"

Symbol *mt_parse_new_name(Parser *p, SymbolKind kind) {
  if (p->token->kind > TOKEN_NAME && !parser_at_line_end(p)) {
    mt_parser_fail(p, p->token->span, "a keyword cannot be used as a name", nullptr);
  }
  parser_expect(p, TOKEN_NAME, "a name");
  Name *name = p->is_lost ? p->compiler->empty_name : p->previous.name;
  return mt_parser_symbol(p, kind, name, p->previous.span);
}

// A keyword will do for a member, which is only ever named after a dot.
static Symbol *parse_new_member(Parser *p, SymbolKind kind) {
  if (p->token->kind > TOKEN_NAME) p->token->kind = TOKEN_NAME;
  return mt_parse_new_name(p, kind);
}

// variable = ("let" NAME "=" expression) | ("var" NAME ("=" expression)?)
static Node *parse_variable(Parser *p) {
  SymbolKind kind = parser_sees(p, TOKEN_LET) ? SYMBOL_LET : SYMBOL_VAR;
  Node *node = mt_parser_node(p, NODE_VARIABLE);
  node->symbol = mt_parse_new_name(p, kind);
  if (parser_accept(p, TOKEN_ASSIGN)) {
    node->left = mt_parse_expression(p);
  } else if (kind == SYMBOL_LET && !parser_sees(p, TOKEN_COMMA)) {
    mt_parser_fail_expecting(p, "'=' and the value of this 'let'");
  }
  if (parser_sees(p, TOKEN_COMMA)) {
    mt_parser_fail(p, p->token->span, "a declaration makes one variable",
                   "write 'var x = 1; var y = 2'");
  }
  return node;
}

// ---- Functions

static Node *add_parsed_parameter(Parser *p, FunctionTree *function, Symbol *symbol,
                                  Node *fallback) {
  Node *node = mt_parser_node_at(p, NODE_VARIABLE, symbol->span);
  node->symbol = symbol;
  node->left = fallback;
  const char *what =
      function->symbol && function->symbol->kind != SYMBOL_EXTERN_FUNCTION ? "field" : "parameter";
  if (p->is_lost) return node;
  if (!fallback && function->fewest < function->most) {
    Diagnostic *error = mt_diagnose(p->compiler, DIAGNOSTIC_ERROR, p->file, symbol->span,
                                    "'%s' needs a default", symbol->name->bytes);
    mt_diagnostic_hint(p->compiler, error, "%ss with defaults come last", what);
  }
  if (function->most == MAX_ARGUMENTS) {
    mt_diagnose(p->compiler, DIAGNOSTIC_ERROR, p->file, symbol->span,
                "too many %ss: the limit is %d", what, MAX_ARGUMENTS);
  }
  function->fewest += !fallback;
  function->most++;
  return node;
}

// parameter = NAME ("=" expression)?
static Node *parse_parameter(Parser *p, FunctionTree *function, Symbol *symbol) {
  Node *fallback = parser_accept(p, TOKEN_ASSIGN) ? mt_parse_expression(p) : nullptr;
  return add_parsed_parameter(p, function, symbol, fallback);
}

// parameters = "(" (parameter ("," parameter)* ","?)? ")"
static void parse_parameters(Parser *p, FunctionTree *function) {
  Node **end = &function->parameters;
  if (function->role == ROLE_METHOD) {
    Name *name = mt_name_intern(p->compiler, text_of("self"));
    Symbol *self = mt_parser_symbol(p, SYMBOL_LET, name, function->span);
    end = node_list_add(end, add_parsed_parameter(p, function, self, nullptr));
  }
  parser_expect(p, TOKEN_OPEN_PAREN, "'(' and the parameters");
  p->open_brackets++;
  while (!parser_sees(p, TOKEN_CLOSE_PAREN)) {
    end = node_list_add(end, parse_parameter(p, function, mt_parse_new_name(p, SYMBOL_VAR)));
    if (!parser_accept(p, TOKEN_COMMA)) break;
  }
  parser_expect(p, TOKEN_CLOSE_PAREN, "',' or ')'");
  p->open_brackets--;
}

// function = parameters (block | "=>" expression)
void mt_parse_function(Parser *p, FunctionTree *function) {
  parser_nest(p);
  parse_parameters(p, function);
  p->depth--;
  if (!parser_sees(p, TOKEN_ARROW)) {
    function->body = mt_parse_block(p);
    return;
  }
  Node *body = mt_parser_node_at(p, NODE_BLOCK, p->token->span);
  body->end = body->at;
  body->left = mt_parser_node(p, NODE_RETURN);
  if (parser_sees(p, TOKEN_OPEN_BRACE)) {
    mt_parser_fail(p, node_span(body), "'=>' is followed by an expression, not a block",
                   "leave out the '=>': fn(x) { ... }");
  }
  parser_nest(p);
  body->left->left = mt_parse_expression(p);
  p->depth--;
  function->body = body;
}

// The declaration of a symbol that has a function.
static Node *parsed_definition(Parser *p, NodeKind kind, Symbol *symbol, FunctionRole role) {
  Node *node = mt_parser_node_at(p, kind, symbol->span);
  node->symbol = symbol;
  symbol->function = mt_parser_function(p, role, symbol->span);
  symbol->function->name = symbol->name;
  if (role == ROLE_WRAPPER) symbol->function->symbol = symbol;
  return node;
}

// named function = "fn" NAME function
Node *mt_parse_named_function(Parser *p) {
  Symbol *symbol = mt_parse_new_name(p, SYMBOL_FUNCTION);
  Node *node = parsed_definition(p, NODE_DEFINE, symbol, ROLE_FUNCTION);
  mt_parse_function(p, symbol->function);
  return node;
}

// ---- Structs

// method = "fn" (NAME | KEYWORD) function
static Node *parse_method(Parser *p) {
  Symbol *symbol = parse_new_member(p, SYMBOL_FUNCTION);
  Node *node = parsed_definition(p, NODE_DEFINE, symbol, ROLE_METHOD);
  mt_parse_function(p, symbol->function);
  return node;
}

// field = (NAME | KEYWORD) ("=" expression)?
static Node *parse_field(Parser *p, Symbol *type) {
  Symbol *symbol = parse_new_member(p, SYMBOL_VAR);
  bool is_declared = name_is(symbol->name, "var") || name_is(symbol->name, "let");
  if (is_declared && parser_sees(p, TOKEN_NAME) && !parser_at_line_end(p)) {
    mt_parser_fail(p, symbol->span, "a field needs no 'var' or 'let'",
                   "write 'struct Bullet { x, y, speed = 1 }'");
  }
  if (type->kind == SYMBOL_EXTERN_STRUCT && parser_sees(p, TOKEN_ASSIGN)) {
    mt_parser_fail(p, p->token->span, "a field of an extern struct cannot have a default",
                   "only the host makes these objects");
  }
  return parse_parameter(p, type->function, symbol);
}

// struct = "struct" NAME "{" ((field | method)? ("," | ";" | LINE_END))* "}"
static Node *parse_struct(Parser *p, SymbolKind kind) {
  Symbol *type = mt_parse_new_name(p, kind);
  Node *node = parsed_definition(p, NODE_STRUCT, type, ROLE_WRAPPER);
  Node **fields = &type->function->parameters;
  Node **methods = &node->left;
  Span brace = p->token->span;
  uint32_t indent = p->indent;
  parser_expect(p, TOKEN_OPEN_BRACE, "'{' and the fields");
  parser_nest(p);
  while (!parser_sees(p, TOKEN_CLOSE_BRACE) && !parser_sees(p, TOKEN_END)) {
    if (parser_accept(p, TOKEN_COMMA) || parser_accept(p, TOKEN_SEMICOLON)) continue;
    Token first = *p->token;
    p->indent = p->lexer.indent;
    bool is_method = parser_accept(p, TOKEN_FN);
    Node *member = is_method ? parse_method(p) : parse_field(p, type);
    if (!parser_at_statement_end(p) && !parser_sees(p, TOKEN_COMMA) &&
        p->previous.kind != TOKEN_CLOSE_BRACE) {
      mt_parser_fail_expecting(p, "',' or the end of the line");
    }
    if (p->is_lost) {
      while (mt_parser_recover(p, &first)) mt_parse_block(p);
    } else if (is_method) {
      methods = node_list_add(methods, member);
    } else {
      fields = node_list_add(fields, member);
    }
  }
  p->depth--;
  p->indent = indent;
  mt_parse_closing_brace(p, brace);
  return node;
}

// extern = "extern" ("fn" NAME parameters | struct)
static Node *parse_extern(Parser *p) {
  if (parser_accept(p, TOKEN_STRUCT)) return parse_struct(p, SYMBOL_EXTERN_STRUCT);
  parser_expect(p, TOKEN_FN, "'fn' or 'struct'");
  Symbol *symbol = mt_parse_new_name(p, SYMBOL_EXTERN_FUNCTION);
  Node *node = parsed_definition(p, NODE_DEFINE, symbol, ROLE_WRAPPER);
  parse_parameters(p, symbol->function);
  if (parser_sees(p, TOKEN_OPEN_BRACE) && !parser_at_line_end(p)) {
    mt_parser_fail(p, p->token->span, "an extern function has no body", "the host supplies it");
  }
  return node;
}

// ---- Imports

// "enemies/boss.mt" gives "boss".
static Name *stem_of_import_path(Compiler *c, const Name *path) {
  const char *slash = strrchr(path->bytes, '/');
  const char *stem = slash ? slash + 1 : path->bytes;
  const char *dot = strrchr(stem, '.');
  return mt_name_intern(c, dot ? (Text){stem, (size_t)(dot - stem)} : text_of(stem));
}

// import = "import" (STRING | NAME) ("as" NAME)?
static Node *parse_import(Parser *p) {
  Node *node = mt_parser_node(p, NODE_IMPORT);
  bool is_module = parser_sees(p, TOKEN_NAME);
  if (!is_module && !parser_sees(p, TOKEN_STRING)) {
    mt_parser_fail(p, node_span(node), "'import' needs a path in quotes, or a host module's name",
                   "write: import \"enemies/boss.mt\"");
    return node;
  }
  Node *target = node->left = mt_parser_node(p, is_module ? NODE_NAME : NODE_STRING);
  target->name = p->previous.name;
  if (parser_sees_word(p, "as")) {
    parser_advance(p);
    node->symbol = mt_parse_new_name(p, SYMBOL_MODULE);
    return node;
  }
  Name *name = is_module ? target->name : stem_of_import_path(p->compiler, target->name);
  if (!mt_lexer_is_name(name)) {
    Diagnostic *error = mt_diagnose(p->compiler, DIAGNOSTIC_ERROR, p->file, node_span(target),
                                    "'%s' cannot be the name of a module", name->bytes);
    mt_diagnostic_hint(p->compiler, error, "give it one: import \"%s\" as name",
                       target->name->bytes);
    name = target->name;
  }
  node->symbol = mt_parser_symbol(p, SYMBOL_MODULE, name, node_span(target));
  return node;
}

// declaration = variable | struct | extern | import
Node *mt_parse_declaration(Parser *p) {
  if (parser_accept(p, TOKEN_STRUCT)) return parse_struct(p, SYMBOL_STRUCT);
  if (parser_accept(p, TOKEN_EXTERN)) return parse_extern(p);
  return parser_sees(p, TOKEN_IMPORT) ? parse_import(p) : parse_variable(p);
}
