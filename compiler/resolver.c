// Scopes, declarations and statements.
#include "compiler/resolver.h"

#include "base/arithmetic.h"
#include "compiler/inheritance.h"

// ---- Scopes

// Gives what `close_resolver_scope` needs.
static uint32_t open_resolver_scope(Resolver *r) {
  uint32_t outer_start = r->scope_start;
  r->scope_start = r->visible.count;
  return outer_start;
}

static void close_resolver_scope(Resolver *r, uint32_t outer_start) {
  while (r->visible.count > r->scope_start) {
    Symbol *symbol = r->visible.items[--r->visible.count];
    symbol->name->symbol = symbol->hidden;
  }
  r->scope_start = outer_start;
}

static void report_second_declaration(Resolver *r, const Symbol *one, const Symbol *other) {
  const Symbol *first = one->span.at < other->span.at ? one : other;
  const Symbol *second = first == one ? other : one;
  Diagnostic *error = RESOLVER_ERROR(r, second->span, "'%s' is declared twice", one->name->bytes);
  if (first->owner && first->owner->role == ROLE_METHOD &&
      first == first->owner->parameters->symbol) {
    mt_diagnostic_hint(r->compiler, error, "a method has 'self' without declaring it");
  } else {
    mt_diagnostic_hint(r->compiler, error, "the first is on line %u",
                       (unsigned)mt_file_line(r->file, first->span.at));
  }
}

// The owner is null for a name that is not a function's own.
static void declare_symbol(Resolver *r, Symbol *symbol, FunctionTree *owner) {
  Symbol *hidden = symbol->name->symbol;
  if (hidden && hidden->position >= r->scope_start && r->file && !r->file->has_odd_braces) {
    report_second_declaration(r, hidden, symbol);
  }
  symbol->owner = owner;
  symbol->hidden = hidden;
  symbol->position = r->visible.count;
  COMPILER_PUSH(r->compiler, &r->visible, symbol);
  if (!r->compiler->out_of_memory) symbol->name->symbol = symbol;
}

// ---- Statements

static void resolve_statement(Resolver *r, Node *node);

static void resolve_block(Resolver *r, Node *block) {
  bool defer_pending = r->around.defer_pending;
  uint32_t outer = open_resolver_scope(r);
  for (Node *node = block->left; node; node = node->next) resolve_statement(r, node);
  close_resolver_scope(r, outer);
  r->around.defer_pending = defer_pending;
}

static void resolve_local_variable(Resolver *r, Node *node) {
  if (node->left) mt_resolve_expression(r, node->left);
  declare_symbol(r, node->symbol, r->around.function);
}

void mt_resolve_function(Resolver *r, FunctionTree *function) {
  Surroundings around = r->around;
  r->around = (Surroundings){.function = function};
  function->enclosing = around.function;

  uint32_t outer = open_resolver_scope(r);
  if (function->role == ROLE_FUNCTION && function->symbol) {
    declare_symbol(r, function->symbol, function);
  }
  uint32_t own_name = open_resolver_scope(r);
  for (Node *node = function->parameters; node; node = node->next) resolve_local_variable(r, node);
  if (function->body) resolve_block(r, function->body);
  close_resolver_scope(r, own_name);
  close_resolver_scope(r, outer);

  for (Symbol *capture = function->captures; capture; capture = capture->next_capture) {
    capture->origin->link = capture->link->origin ? capture->link : nullptr;
  }
  r->around = around;
}

// Inside itself, a local function's name means a second symbol: the closure that is running.
static void resolve_local_function(Resolver *r, Symbol *symbol) {
  Symbol *itself = compiler_take(r->compiler, sizeof(Symbol));
  if (itself) *itself = *symbol;
  symbol->function->symbol = itself;
  declare_symbol(r, symbol, r->around.function);
  mt_resolve_function(r, symbol->function);
}

static void resolve_loop(Resolver *r, Node *node) {
  Node *subject = node->left;
  if (subject->kind == NODE_RANGE) {
    for (Node *bound = subject->left; bound; bound = bound->next) mt_resolve_expression(r, bound);
  } else {
    mt_resolve_expression(r, subject);
  }
  bool in_loop = r->around.in_loop;
  uint32_t outer = open_resolver_scope(r);
  for (Node *variable = node->right->next; variable; variable = variable->next) {
    resolve_local_variable(r, variable);
  }
  r->around.in_loop = true;
  resolve_block(r, node->right);
  r->around.in_loop = in_loop;
  close_resolver_scope(r, outer);
}

static void resolve_defer(Resolver *r, Node *node) {
  Surroundings around = r->around;
  r->around.in_defer = true;
  r->around.in_loop = false;
  resolve_block(r, node->left);
  r->around = around;
  r->around.defer_pending = true;
}

void mt_resolver_check_pause(Resolver *r, const Node *node) {
  if (!r->around.in_defer) return;
  Diagnostic *error = RESOLVER_ERROR(r, node_span(node), "a 'defer' block cannot pause");
  mt_diagnostic_hint(r->compiler, error, "to go on for longer, 'spawn' a task from it");
}

static void resolve_exit(Resolver *r, Node *node) {
  const char *word = r->file->text + node->at;
  bool stays_in_loop = node->kind != NODE_RETURN && r->around.in_loop;
  if (stays_in_loop || r->file->is_broken) {
    // Nothing is wrong, or the loop may have been lost.
  } else if (r->around.in_defer) {
    RESOLVER_ERROR(r, node_span(node), "'%.*s' cannot leave a 'defer' block", node->size, word);
  } else if (node->kind != NODE_RETURN) {
    Diagnostic *error =
        RESOLVER_ERROR(r, node_span(node), "'%.*s' is not in a loop", node->size, word);
    if (r->around.function->role == ROLE_SPAWN_BLOCK) {
      mt_diagnostic_hint(r->compiler, error,
                         "a 'spawn' block is a task of its own: 'return' ends it");
    }
  }
  if (!node->left) return;
  mt_resolve_expression(r, node->left);
  if (r->around.defer_pending) r->around.function->carries_result = true;
}

static void refuse_nested_declaration(Resolver *r, Node *node, const char *word) {
  if (!r->file->has_odd_braces) {
    RESOLVER_ERROR(r, node_span(node), "'%s' can stand only at the top level", word);
  }
  declare_symbol(r, node->symbol, nullptr);
}

static void resolve_statement(Resolver *r, Node *node) {
  switch (node->kind) {
  case NODE_BLOCK: resolve_block(r, node); break;
  case NODE_VARIABLE: resolve_local_variable(r, node); break;
  case NODE_STRUCT: refuse_nested_declaration(r, node, "struct"); break;
  case NODE_IMPORT: refuse_nested_declaration(r, node, "import"); break;
  case NODE_DEFINE:
    if (node->symbol->kind == SYMBOL_FUNCTION) {
      resolve_local_function(r, node->symbol);
    } else {
      refuse_nested_declaration(r, node, "extern");
    }
    break;
  case NODE_ASSIGN: mt_resolve_assignment(r, node); break;
  case NODE_IF:
    for (Node *arm = node->left; arm; arm = arm->next) {
      if (arm->left) mt_resolve_expression(r, arm->left);
      resolve_block(r, arm->right);
    }
    break;
  case NODE_WHILE:
  case NODE_REPEAT:
  case NODE_FOR: resolve_loop(r, node); break;
  case NODE_BREAK:
  case NODE_CONTINUE:
  case NODE_RETURN: resolve_exit(r, node); break;
  case NODE_DEFER: resolve_defer(r, node); break;
  case NODE_PAUSE:
    mt_resolver_check_pause(r, node);
    if (node->left) mt_resolve_expression(r, node->left);
    break;
  default: mt_resolve_expression(r, node); break;
  }
}

// ---- The top level

static void resolve_struct(Resolver *r, Node *node) {
  FunctionTree *constructor = node->symbol->function;
  mt_resolve_function(r, constructor);
  for (Node *method = node->left; method; method = method->next) {
    mt_resolve_function(r, method->symbol->function);
  }

  // Members are in scope nowhere. This one only finds a method whose name is taken.
  uint32_t outer = open_resolver_scope(r);
  for (Node *field = constructor->parameters; field; field = field->next) {
    const Symbol *same = field->symbol->name->symbol;
    if (!same || same->position < r->scope_start) declare_symbol(r, field->symbol, constructor);
  }
  for (Node *method = node->left; method; method = method->next) {
    declare_symbol(r, method->symbol, nullptr);
  }
  close_resolver_scope(r, outer);
}

static void resolve_file(Resolver *r, File *file) {
  Node *statements = file->top_level->body->left;
  r->file = file;
  r->around = (Surroundings){.function = file->top_level};
  uint32_t outer = open_resolver_scope(r);
  for (Node *node = statements; node; node = node->next) {
    if (!node_is_declaration(node)) continue;
    node->symbol->is_pending = node->kind == NODE_VARIABLE;
    declare_symbol(r, node->symbol, nullptr);
    // An importer finds the symbol by the name of its global.
    if (file == r->compiler->main_file || node->kind == NODE_IMPORT) continue;
    Name *exported = mt_name_join(r->compiler, file->prefix, "", node->symbol->name);
    exported->symbol = node->symbol;
  }

  for (Node *node = statements; node && !compiler_has_given_up(r->compiler); node = node->next) {
    switch (node->kind) {
    case NODE_VARIABLE:
      if (node->left) mt_resolve_expression(r, node->left);
      node->symbol->is_pending = false;
      break;
    case NODE_DEFINE: mt_resolve_function(r, node->symbol->function); break;
    case NODE_STRUCT: resolve_struct(r, node); break;
    case NODE_IMPORT: break;
    default: resolve_statement(r, node); break;
    }
  }
  close_resolver_scope(r, outer);
}

// What an input inherits stands in a scope around it, which the files that it imports are not in.
static void resolve_input(Resolver *r, File *file) {
  r->file = nullptr;
  uint32_t outer = open_resolver_scope(r);
  mt_inheritance_choose(r->compiler);
  const Inheritance *inheritance = r->compiler->inheritance;
  for (uint32_t i = 0; i < inheritance->visible.count; i++) {
    declare_symbol(r, inheritance->visible.items[i], nullptr);
  }
  resolve_file(r, file);
  close_resolver_scope(r, outer);
}

static void learn_member_names(Compiler *c, const File *file, const Node *members) {
  for (const Node *node = members; node; node = node->next) {
    Name *name = node->symbol->name;
    if (name->is_member) continue;
    name->is_member = true;
    if (c->members.count == MAX_MEMBERS) {
      mt_diagnose(c, DIAGNOSTIC_ERROR, file, node_span(node),
                  "too many different names of fields and methods: the limit is %d", MAX_MEMBERS);
    }
    COMPILER_PUSH(c, &c->members, name);
  }
}

static Symbol *declare_built_in_name(Resolver *r, const char *name, SymbolKind kind) {
  Symbol *symbol = compiler_take(r->compiler, sizeof(Symbol));
  if (!symbol) return nullptr;
  symbol->kind = kind;
  symbol->name = mt_name_intern(r->compiler, text_of(name));
  declare_symbol(r, symbol, nullptr);
  return symbol;
}

static void declare_built_in_names(Resolver *r) {
  static const struct {
    const char *name;
    double number;
  } constants[] = {{"PI", NUMBER_PI}, {"TAU", 2 * NUMBER_PI}, {"INF", INFINITY}};

  for (size_t i = 0; i < COUNT_OF(constants); i++) {
    Symbol *symbol = declare_built_in_name(r, constants[i].name, SYMBOL_CONSTANT);
    if (symbol) symbol->number = constants[i].number;
  }
  for (uint32_t i = 0; i < BUILTIN_COUNT; i++) {
    Symbol *symbol = declare_built_in_name(r, mt_builtins[i].name, SYMBOL_BUILTIN);
    if (symbol) symbol->row = i;
  }
}

// No file's scope is open by now, so a script cannot hide the built-ins that this uses.
static void resolve_sort_function(Resolver *r, Symbol *sort) {
  sort->function = mt_prelude_sort(r->compiler);
  if (!sort->function) return;
  r->file = sort->function->file;
  mt_resolve_function(r, sort->function);
  sort->function->file = nullptr;
}

void mt_resolve_program(Compiler *c) {
  Resolver r = {.compiler = c};
  declare_built_in_names(&r);
  for (const File *file = c->first_file; file; file = file->next) {
    for (const Node *node = file->top_level->body->left; node; node = node->next) {
      if (node->kind != NODE_STRUCT) continue;
      learn_member_names(c, file, node->symbol->function->parameters);
      learn_member_names(c, file, node->left);
    }
  }
  for (File *file = c->first_file; file && !compiler_has_given_up(c); file = file->next) {
    (file->is_input ? resolve_input : resolve_file)(&r, file);
  }
  if (c->sort_function && !compiler_has_given_up(c)) resolve_sort_function(&r, c->sort_function);
  LIST_FREE(&c->memory, &r.visible);
}
