// Names, calls and the other expressions.
#include "bytecode/image.h"
#include "compiler/hints.h"
#include "compiler/resolver.h"

// ---- Names

static void report_unknown_name(Resolver *r, const Node *node) {
  Compiler *c = r->compiler;
  const Name *name = node->name;
  if (r->file->is_broken && name->may_be_declared) return;
  Diagnostic *error = RESOLVER_ERROR(r, node_span(node), "unknown name '%s'", name->bytes);
  if (!error) return;

  const FunctionTree *method = r->around.function;
  while (method && method->role != ROLE_METHOD) method = method->enclosing;
  if (method && name->is_member) {
    mt_diagnostic_hint(c, error, "did you mean 'self.%s'?", name->bytes);
    return;
  }
  error->hint = mt_hint_for_word(name);
  if (error->hint) return;

  Spelling spelling = {.typed = name, .nearest = mt_hint_builtin_for(name)};
  for (uint32_t i = r->visible.count; i > 0; i--) {
    if (!mt_spelling_consider(c, &spelling, name_text(r->visible.items[i - 1]->name))) break;
  }
  mt_spelling_consider_keywords(c, &spelling);
  mt_spelling_suggest(c, &spelling, error);
}

// The variable as `function` knows it. Each function in between captures it too.
static Symbol *capture_variable(Resolver *r, Symbol *variable, FunctionTree *function) {
  if (variable->owner == function) return variable;
  if (variable->link && variable->link->owner == function) return variable->link;

  Symbol *outer = capture_variable(r, variable, function->enclosing);
  Symbol *capture = compiler_take(r->compiler, sizeof(Symbol));
  if (!capture) return variable;
  capture->name = variable->name;
  capture->kind = variable->kind;
  capture->function = variable->function;
  capture->owner = function;
  capture->origin = variable;
  capture->link = outer;
  capture->slot = function->capture_count++;
  *(function->captures ? &function->last_capture->next_capture : &function->captures) = capture;
  function->last_capture = variable->link = capture;
  variable->is_captured = true;
  return capture;
}

// Leaves the node as it is, if the name is unknown.
static void resolve_name(Resolver *r, Node *node) {
  Symbol *symbol = node->name->symbol;
  if (symbol && symbol->is_pending && r->around.function->role == ROLE_TOP_LEVEL) {
    if (!symbol->hidden) {
      if (r->file->is_broken) return;
      Diagnostic *error = RESOLVER_ERROR(r, node_span(node), "'%s' is used before its declaration",
                                         symbol->name->bytes);
      mt_diagnostic_hint(r->compiler, error, "it is declared on line %u",
                         (unsigned)mt_file_line(r->file, symbol->span.at));
      return;
    }
    symbol = symbol->hidden;
  }
  if (!symbol) {
    report_unknown_name(r, node);
    return;
  }
  symbol->is_used = true;
  node->kind = NODE_SYMBOL;
  node->symbol = symbol->owner ? capture_variable(r, symbol, r->around.function) : symbol;
}

static bool node_names_a(const Node *node, SymbolKind kind) {
  return node->kind == NODE_SYMBOL && node->symbol->kind == kind;
}

// Some symbols are not values, and others become one only when a node is used as such.
static void use_as_value(Resolver *r, Node *node) {
  if (node->kind != NODE_SYMBOL) return;
  Symbol *symbol = node->symbol;
  const char *name = symbol->name->bytes;
  Diagnostic *error = nullptr;
  switch (symbol->kind) {
  case SYMBOL_CONSTANT:
    node->kind = NODE_NUMBER;
    node->number = symbol->number;
    break;
  case SYMBOL_BUILTIN:
    if (symbol->row == BUILTIN_sort) r->compiler->sort_function = symbol;
    break;
  case SYMBOL_MODULE:
    error = RESOLVER_ERROR(r, node_span(node), "the module '%s' is not a value", name);
    mt_diagnostic_hint(r->compiler, error, "name one of its members: %s.name", name);
    break;
  case SYMBOL_EXTERN_STRUCT:
    RESOLVER_ERROR(r, node_span(node), "'%s' is an extern struct, so only the host can make one",
                   name);
    break;
  default: break;
  }
}

// ---- Members

// Turns `module.name` into the symbol, or else into an unknown name.
static void resolve_module_member(Resolver *r, Node *node) {
  Compiler *c = r->compiler;
  const Symbol *module = node->left->symbol;
  node->kind = NODE_NAME;
  if (!module->file || !module->file->top_level) return;
  Symbol *symbol = mt_name_join(c, module->file->prefix, "", node->name)->symbol;
  if (symbol && !c->out_of_memory) {
    node->kind = NODE_SYMBOL;
    node->symbol = symbol;
    return;
  }

  if (module->file->is_broken && node->name->may_be_declared) return;
  Diagnostic *error = RESOLVER_ERROR(r, node_span(node), "the module '%s' has no '%s'",
                                     module->name->bytes, node->name->bytes);
  Spelling spelling = {.typed = node->name};
  for (const Node *other = module->file->top_level->body->left; error && other;
       other = other->next) {
    if (!node_is_declaration(other) || other->kind == NODE_IMPORT) continue;
    if (!mt_spelling_consider(c, &spelling, name_text(other->symbol->name))) break;
  }
  mt_spelling_suggest(c, &spelling, error);
}

static void warn_of_unknown_member(Resolver *r, const Node *node) {
  Compiler *c = r->compiler;
  const Name *name = node->name;
  if (c->has_gaps || node->left->kind == NODE_NAME) return;
  Diagnostic *warning = mt_diagnose(c, DIAGNOSTIC_WARNING, r->file, node_span(node),
                                    "no struct has a member '%s'", name->bytes);
  if (!warning) return;

  const char *function = mt_hint_builtin_for(name);
  Builtin builtin = mt_find_builtin(function ? text_of(function) : name_text(name));
  Spelling spelling = {.typed = name};
  for (uint32_t i = 0; i < c->members.count; i++) {
    if (!mt_spelling_consider(c, &spelling, name_text(c->members.items[i]))) break;
  }
  bool is_likelier = !spelling.nearest || node->kind == NODE_METHOD || builtin == BUILTIN_len;
  if (builtin != BUILTIN_COUNT && is_likelier) {
    mt_diagnostic_hint(c, warning, "built-in functions are not members: write %s(%s)",
                       mt_builtins[builtin].name, mt_builtins[builtin].parameters);
  } else if (spelling.nearest) {
    mt_spelling_suggest(c, &spelling, warning);
  } else {
    mt_diagnostic_hint(c, warning, "for an item of a map, write m[\"%s\"]", name->bytes);
  }
}

// ---- Calls

// Gives the flags of all the nodes together.
static uint8_t resolve_expression_list(Resolver *r, Node *list) {
  uint8_t flags = 0;
  for (Node *node = list; node; node = node->next) {
    mt_resolve_expression(r, node);
    flags |= node->flags;
  }
  return flags & NODE_DISTURBS;
}

static bool builtin_disturbs(Builtin builtin) {
  switch (builtin) {
  case BUILTIN_push:
  case BUILTIN_pop:
  case BUILTIN_insert:
  case BUILTIN_remove:
  case BUILTIN_clear:
  case BUILTIN_reverse:
  case BUILTIN_sort:
  case BUILTIN_cancel:
  case BUILTIN_race:
  case BUILTIN_pause:
  case BUILTIN_bind: return true;
  default: return false;
  }
}

static void hint_at_parameters(Compiler *c, Diagnostic *error, const Symbol *symbol) {
  if (!error) return;
  if (symbol->kind == SYMBOL_BUILTIN) {
    const char *parameters = mt_builtins[symbol->row].parameters;
    if (symbol->row == BUILTIN_sort) parameters = "a, less = nil";
    mt_diagnostic_hint(c, error, "it is %s(%s)", symbol->name->bytes, parameters);
    return;
  }
  for (const Node *node = symbol->function->parameters; node; node = node->next) {
    mt_buffer_printf(&c->scratch, "%s%s%s", node->symbol->name->bytes, node->left ? " = ..." : "",
                     node->next ? ", " : "");
  }
  mt_diagnostic_hint(c, error, "it is %s(%s)", symbol->name->bytes, mt_name_from_scratch(c)->bytes);
}

static void check_argument_count(Resolver *r, const Node *callee, unsigned count) {
  const Symbol *symbol = callee->symbol;
  bool is_builtin = symbol->kind == SYMBOL_BUILTIN;
  unsigned fewest = is_builtin ? mt_builtins[symbol->row].fewest : symbol->function->fewest;
  unsigned most = is_builtin ? mt_builtins[symbol->row].most : symbol->function->most;
  if (is_builtin && symbol->row == BUILTIN_sort) most = 2;
  if (count >= fewest && count <= most) return;
  // A syntax error may have hidden a field.
  if (symbol->kind == SYMBOL_STRUCT && symbol->function->file->is_broken) return;

  unsigned limit = count < fewest ? fewest : most;
  const char *bound = count < fewest ? "at least " : "at most ";
  Diagnostic *error = RESOLVER_ERROR(r, node_span(callee), "'%s' takes %s%u argument%s, not %u",
                                     symbol->name->bytes, fewest == most ? "" : bound, limit,
                                     limit == 1 ? "" : "s", count);
  hint_at_parameters(r->compiler, error, symbol);
}

static void resolve_call(Resolver *r, Node *call) {
  Node *callee = call->left;
  call->flags |= resolve_expression_list(r, call->right);
  uint32_t count = node_list_length(call->right);
  uint32_t most = MAX_ARGUMENTS - (callee->kind == NODE_METHOD);
  if (count > most) {
    RESOLVER_ERROR(r, node_span(call), "too many arguments: the limit is %u", (unsigned)most);
    return;
  }

  const Symbol *symbol = callee->kind == NODE_SYMBOL ? callee->symbol : nullptr;
  bool is_known = node_names_a(callee, SYMBOL_FUNCTION) || node_names_a(callee, SYMBOL_STRUCT) ||
                  node_names_a(callee, SYMBOL_EXTERN_FUNCTION) ||
                  node_names_a(callee, SYMBOL_BUILTIN);
  if (is_known) check_argument_count(r, callee, count);
  if (is_known && !symbol->owner) call->kind = NODE_NAMED_CALL;

  bool is_direct = call->kind == NODE_NAMED_CALL && symbol_takes_directly(symbol, count);
  if (!is_direct) use_as_value(r, callee);
  if (!is_direct || symbol->kind == SYMBOL_EXTERN_FUNCTION ||
      (symbol->kind == SYMBOL_BUILTIN && builtin_disturbs((Builtin)symbol->row))) {
    call->flags |= NODE_DISTURBS;
  }
}

// ---- Expressions

static void check_wait_operand(Resolver *r, const Node *wait) {
  const Node *operand = wait->left;
  if (!node_is_constant(operand) &&
      (operand->kind < NODE_FORMAT || operand->kind > NODE_FUNCTION)) {
    return;
  }
  Diagnostic *error = RESOLVER_ERROR(r, node_span(wait), "'wait' needs a signal or a queue");
  mt_diagnostic_hint(r->compiler, error, "%s",
                     operand->kind == NODE_NUMBER
                         ? "to let time pass, write 'sleep 30 frames', or 'sleep 0.5' for seconds"
                         : "make one with signal() or queue(), and keep it in a variable");
}

static void resolve_unary(Resolver *r, Node *node) {
  mt_resolve_expression(r, node->left);
  node->flags = (node->left->flags & NODE_DISTURBS) | (node->op == OP_NOT ? NODE_BOOLEAN : 0);
  if (node->op != OP_JOIN && node->op != OP_WAIT) {
    mt_fold(r->compiler, node);
    return;
  }
  node->flags |= NODE_DISTURBS;
  mt_resolver_check_pause(r, node);
  if (node->op == OP_WAIT) check_wait_operand(r, node);
}

static void resolve_spawn(Resolver *r, Node *node) {
  node->flags = resolve_expression_list(r, node->left) | resolve_expression_list(r, node->right);
  if (node->left->kind == NODE_NAMED_CALL) use_as_value(r, node->left->left);
}

// What stands at the bottom of a chain.
static void resolve_operand(Resolver *r, Node *node) {
  switch (node->kind) {
  case NODE_NAME: resolve_name(r, node); break;
  case NODE_FORMAT:
  case NODE_ARRAY:
  case NODE_MAP: node->flags = resolve_expression_list(r, node->left); break;
  case NODE_FUNCTION: mt_resolve_function(r, node->function); break;
  case NODE_UNARY: resolve_unary(r, node); break;
  case NODE_SPAWN: resolve_spawn(r, node); break;
  case NODE_CHOICE:
    for (Node *arm = node->left; arm; arm = arm->next) {
      node->flags |= resolve_expression_list(r, arm->left);
      node->flags |= resolve_expression_list(r, arm->right);
    }
    break;
  case NODE_TRUE:
  case NODE_FALSE: node->flags = NODE_BOOLEAN; break;
  default: break;
  }
}

// One step up a chain: the left operand has been resolved.
static void resolve_link(Resolver *r, Node *node) {
  Node *left = node->left;
  node->flags = left->flags & NODE_DISTURBS;
  if (node->kind == NODE_CALL) {
    resolve_call(r, node);
    return;
  }
  bool is_member = node->kind == NODE_MEMBER || node->kind == NODE_METHOD;
  if (is_member && node_names_a(left, SYMBOL_MODULE)) {
    resolve_module_member(r, node);
    return;
  }
  use_as_value(r, left);
  if (is_member) {
    if (!node->name->is_member) warn_of_unknown_member(r, node);
    return;
  }
  mt_resolve_expression(r, node->right);
  node->flags |= node->right->flags & NODE_DISTURBS;
  if (node->kind == NODE_COMPARE) node->flags |= NODE_BOOLEAN;
  if (node->kind <= NODE_AND) node->flags |= left->flags & node->right->flags & NODE_BOOLEAN;
  mt_fold(r->compiler, node);
}

static void resolve_chain(Resolver *r, Node *top) {
  Node *node = chain_descend(top, NODE_OR, NODE_CALL);
  resolve_operand(r, node);
  while (node != top) {
    node = node->next;
    resolve_link(r, node);
  }
}

void mt_resolve_expression(Resolver *r, Node *node) {
  resolve_chain(r, node);
  use_as_value(r, node);
}

// ---- Assignment

static const char *describe_fixed_symbol(const Symbol *symbol) {
  switch (symbol->kind) {
  case SYMBOL_LET: return name_is(symbol->name, "self") ? "the method's object" : "a 'let'";
  case SYMBOL_LOOP_VARIABLE: return "a loop variable";
  case SYMBOL_STRUCT:
  case SYMBOL_EXTERN_STRUCT: return "a struct";
  case SYMBOL_BUILTIN: return "a built-in function";
  case SYMBOL_CONSTANT: return "a built-in constant";
  case SYMBOL_MODULE: return "a module";
  default: return "a function";
  }
}

static void check_assigned_symbol(Resolver *r, const Node *target) {
  Symbol *symbol = target->symbol->origin ? target->symbol->origin : target->symbol;
  symbol->is_assigned = true;
  if (symbol->kind == SYMBOL_VAR) return;
  const char *name = symbol->name->bytes;
  if (symbol->kind == SYMBOL_BUILTIN && r->file->is_broken && symbol->name->may_be_declared) return;
  Diagnostic *error = RESOLVER_ERROR(r, node_span(target), "cannot assign to '%s': it is %s", name,
                                     describe_fixed_symbol(symbol));
  if (symbol->kind == SYMBOL_LET && !name_is(symbol->name, "self")) {
    mt_diagnostic_hint(r->compiler, error, "declare it with 'var' to let it change");
  } else if (symbol->kind == SYMBOL_BUILTIN) {
    mt_diagnostic_hint(r->compiler, error, "to make a variable of that name, write 'var %s'", name);
  }
}

void mt_resolve_assignment(Resolver *r, Node *node) {
  Node *target = node->left;
  resolve_chain(r, target);
  if (target->kind == NODE_SYMBOL) check_assigned_symbol(r, target);
  mt_resolve_expression(r, node->right);
}
