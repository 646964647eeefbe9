// The image's tables, and the frame of each function.
#include "compiler/generator.h"
#include "compiler/inheritance.h"

// ---- Tables

uint32_t mt_generator_add_function(Generator *g, FunctionTree *function) {
  COMPILER_PUSH(g->compiler, &g->functions, function);
  return g->functions.count - 1;
}

static uint32_t add_image_global(Generator *g, Name *name, GlobalKind kind, uint32_t initial) {
  GlobalInfo global = {.name = mt_emit_string(g, name), .kind = kind, .initial = initial};
  COMPILER_PUSH(g->compiler, &g->image.globals, global);
  name->global = g->image.globals.count;
  return name->global - 1;
}

static uint32_t add_function_global(Generator *g, Name *name, FunctionTree *function) {
  return add_image_global(g, name, GLOBAL_FUNCTION, mt_generator_add_function(g, function));
}

static FunctionTree *new_builtin_wrapper(Compiler *c, Symbol *symbol) {
  FunctionTree *wrapper = compiler_take(c, sizeof(FunctionTree));
  if (!wrapper) return nullptr;
  const BuiltinInfo *builtin = &mt_builtins[symbol->row];
  *wrapper = (FunctionTree){.role = ROLE_WRAPPER, .name = symbol->name, .symbol = symbol};
  wrapper->fewest = builtin->fewest;
  wrapper->most = builtin->most;
  return wrapper;
}

// A built-in gets its global when it first needs one.
uint32_t mt_generator_global(Generator *g, Symbol *symbol) {
  if (symbol->kind != SYMBOL_BUILTIN || symbol->has_global) return symbol->slot;
  Compiler *c = g->compiler;
  Name *name = mt_name_join(c, c->empty_name, ":", symbol->name);
  symbol->has_global = true;
  if (name->global) return symbol->slot = name->global - 1; // It is inherited.
  if (!symbol->function) symbol->function = new_builtin_wrapper(c, symbol);
  return symbol->slot = add_function_global(g, name, symbol->function);
}

// The host knows what a host module declares by the module's name, and all else by its own.
static Name *host_name_of(Compiler *c, const File *file, const char *between, Name *name) {
  return file->is_module ? mt_name_join(c, file->name, between, name) : name;
}

static void add_image_extern(Generator *g, const File *file, Symbol *symbol) {
  Name *name = host_name_of(g->compiler, file, ".", symbol->name);
  ExternInfo info = {mt_emit_string(g, name), symbol->function->most};
  symbol->row = g->image.externs.count;
  COMPILER_PUSH(g->compiler, &g->image.externs, info);
}

static void add_image_struct(Generator *g, const File *file, const Node *node, Name *global_name) {
  Compiler *c = g->compiler;
  Symbol *symbol = node->symbol;
  bool is_extern = symbol->kind == SYMBOL_EXTERN_STRUCT;
  Name *name = is_extern ? host_name_of(c, file, ":", symbol->name) : global_name;
  if (name->is_struct) {
    Diagnostic *error = mt_diagnose(c, DIAGNOSTIC_ERROR, file, symbol->span,
                                    "another file has a struct called '%s'", name->bytes);
    mt_diagnostic_hint(c, error, "the host knows an extern struct by its name: declare it once");
  }
  name->is_struct = true;
  symbol->row = g->image.structs.count;
  if (symbol->row == MAX_STRUCTS) {
    mt_diagnose(c, DIAGNOSTIC_ERROR, file, symbol->span, "too many structs: the limit is %d",
                MAX_STRUCTS);
  }

  StructInfo info = {mt_emit_string(g, name), is_extern, g->image.members.count,
                     symbol->function->most, node_list_length(node->left)};
  COMPILER_PUSH(c, &g->image.structs, info);
  for (const Node *field = symbol->function->parameters; field; field = field->next) {
    MemberInfo member = {mt_emit_string(g, field->symbol->name), 0};
    COMPILER_PUSH(c, &g->image.members, member);
  }
  for (const Node *method = node->left; method; method = method->next) {
    Name *own = method->symbol->name;
    FunctionTree *function = method->symbol->function;
    function->name = mt_name_join(c, symbol->name, ".", own);
    uint32_t global = add_function_global(g, mt_name_join(c, global_name, ".", own), function);
    MemberInfo member = {mt_emit_string(g, own), global};
    COMPILER_PUSH(c, &g->image.members, member);
  }
}

void mt_generator_add_import(Generator *g, Name *name, File *file) {
  assert(file);
  if (file->is_listed && name->size == 0) return;
  file->is_listed = true;
  ImportInfo info = {mt_emit_string(g, name), mt_emit_string(g, file->name), file->is_module};
  COMPILER_PUSH(g->compiler, &g->image.imports, info);
}

static void add_image_imports(Generator *g) {
  const Compiler *c = g->compiler;
  for (const Node *node = c->main_file->top_level->body->left; node; node = node->next) {
    if (node->kind == NODE_IMPORT)
      mt_generator_add_import(g, node->symbol->name, node->symbol->file);
  }
  for (File *file = c->first_file; file != c->main_file; file = file->next) {
    mt_generator_add_import(g, c->empty_name, file);
  }
}

static void add_declarations_of_file(Generator *g, const File *file) {
  Compiler *c = g->compiler;
  for (const Node *node = file->top_level->body->left; node; node = node->next) {
    if (!node_is_declaration(node) || node->kind == NODE_IMPORT) continue;
    Symbol *symbol = node->symbol;
    Name *name = symbol->name;
    if (file != c->main_file) name = mt_name_join(c, file->prefix, "", name);
    if (node->kind == NODE_VARIABLE) {
      symbol->slot =
          add_image_global(g, name, symbol->kind == SYMBOL_LET ? GLOBAL_LET : GLOBAL_VAR, 0);
    } else if (symbol->kind != SYMBOL_EXTERN_STRUCT) {
      symbol->slot = add_function_global(g, name, symbol->function);
    }
    if (node->kind == NODE_STRUCT) add_image_struct(g, file, node, name);
    if (symbol->kind == SYMBOL_EXTERN_FUNCTION) add_image_extern(g, file, symbol);
  }
}

// The value is a constant or has a function to itself, so that a reload can compute it alone.
void mt_generate_global_variable(Generator *g, Node *declaration) {
  Node *value = declaration->left;
  bool is_constant = !value || node_is_constant(value);
  uint32_t at = declaration->at;
  uint32_t reg = generator_reserve(g, 1);
  uint32_t initial = 0;
  if (is_constant) {
    Source constant = value ? mt_emit_constant(g, value) : mt_emit_plain_constant(g, NODE_NIL);
    initial = source_index(constant);
    mt_emit_move(g, at, reg, constant);
  } else {
    FunctionTree *initialiser = compiler_take(g->compiler, sizeof(FunctionTree));
    if (!initialiser) return;
    *initialiser =
        (FunctionTree){.role = ROLE_INITIALISER, .file = g->function->file, .body = value};
    initialiser->span = node_span(declaration);
    initial = mt_generator_add_function(g, initialiser);
    EMIT(g, at, OP_CALL_FUNCTION, reg, 0, initial);
  }
  EMIT(g, at, OP_SET_GLOBAL, declaration->symbol->slot, reg);
  g->top = reg;
  GlobalInfo *global = &g->image.globals.items[declaration->symbol->slot];
  global->initial = initial;
  global->is_constant = is_constant;
}

// ---- Functions

static uint32_t flags_of_function(const FunctionTree *function) {
  bool has_defaults = function->fewest < function->most;
  switch (function->role) {
  case ROLE_METHOD: return FUNCTION_METHOD;
  case ROLE_INITIALISER: return FUNCTION_INITIALISER;
  case ROLE_WRAPPER:
    if (!has_defaults) return FUNCTION_HIDDEN;
    return function->file ? 0 : FUNCTION_HIDDEN | FUNCTION_VARIADIC;
  case ROLE_FUNCTION:
    if (function->captures || (function->symbol && function->symbol->is_used)) {
      return FUNCTION_CLOSURE;
    }
    return function->file ? 0 : FUNCTION_HIDDEN;
  default: return 0;
  }
}

static FunctionInfo describe_function(Generator *g, const FunctionTree *function) {
  Compiler *c = g->compiler;
  bool is_block = function->role == ROLE_SPAWN_BLOCK;
  const char *nameless = function->role == ROLE_FUNCTION ? "anonymous" : "top level";
  Name *name = function->name;
  if (!name) name = mt_name_intern(c, text_of(is_block ? "spawn block" : nameless));
  bool has_place = function->file && !g->image.stripped;

  FunctionInfo info = {.name = mt_emit_string(g, name), .flags = flags_of_function(function)};
  info.file = mt_emit_string(g, has_place ? function->file->name : c->empty_name);
  info.line = has_place ? mt_file_line(function->file, function->span.at) : 0;
  info.fewest = is_block ? function->capture_count : function->fewest;
  info.most = is_block ? function->capture_count : function->most;
  info.capture_count = is_block ? 0 : function->capture_count;
  return info;
}

// Each parameter is settled before the next, whose default may use it.
static void generate_parameters(Generator *g, const FunctionTree *function) {
  if (function->role == ROLE_FUNCTION && function->symbol) function->symbol->slot = function->most;
  if (function->role == ROLE_SPAWN_BLOCK) {
    for (Symbol *capture = function->captures; capture; capture = capture->next_capture) {
      mt_emit_local(g, capture, capture->slot);
    }
  }
  uint32_t reg = 0;
  for (const Node *node = function->parameters; node; node = node->next, reg++) {
    if (node->left) {
      Label given = mt_emit_new_label(g);
      EMIT(g, node->at, OP_IF_GIVEN, reg, given);
      mt_generate_into(g, node->left, reg);
      mt_emit_label(g, given);
    }
    if (symbol_is_in_cell(node->symbol)) EMIT(g, node->at, OP_CELL, reg, register_source(reg));
    mt_emit_local(g, node->symbol, reg);
  }
}

static void generate_wrapper_body(Generator *g, const FunctionTree *function, bool is_variadic) {
  uint32_t at = function->span.at;
  for (const Node *node = function->parameters; node; node = node->next) {
    const Symbol *parameter = node->symbol;
    if (symbol_is_in_cell(parameter)) EMIT(g, at, OP_GET_CELL, parameter->slot, parameter->slot);
  }
  if (is_variadic) {
    EMIT(g, at, OP_APPLY, 0, mt_emit_string(g, function->symbol->name), 0);
  } else {
    mt_generate_direct_call(g, at, function->symbol, 0, function->most, 0);
  }
  EMIT(g, at, OP_RETURN, register_source(0));
}

// The top levels are the first functions, in the order that they run.
static void generate_import_calls(Generator *g) {
  const Compiler *c = g->compiler;
  uint32_t index = 0;
  for (const File *file = c->first_file; file != c->main_file; file = file->next) {
    g->register_count = 1;
    EMIT(g, file->imported_at, OP_CALL_FUNCTION, 0, 0, index++);
  }
}

static void generate_function_body(Generator *g, const FunctionTree *function) {
  if (function == g->compiler->main_file->top_level) generate_import_calls(g);
  ScopeMark scope = mt_generate_scope_start(g);
  mt_generate_statements(g, function->body->left);
  mt_generate_return(g, function->body->end, nullptr);
  mt_generate_scope_end(g, scope, function->body->end);
}

static void generate_function(Generator *g, FunctionTree *function) {
  FunctionInfo info = describe_function(g, function);
  mt_emit_start(g, function);
  generator_reserve(g, function_inputs(&info));
  generate_parameters(g, function);
  if (function->role == ROLE_WRAPPER) {
    generate_wrapper_body(g, function, info.flags & FUNCTION_VARIADIC);
  } else if (function->role == ROLE_INITIALISER) {
    mt_generate_return(g, function->span.at, function->body);
  } else {
    generate_function_body(g, function);
  }
  info.body = mt_emit_finish(g);
  info.register_count = g->register_count;
  COMPILER_PUSH(g->compiler, &g->image.functions, info);
}

static void free_generator(Generator *g) {
  Memory *memory = &g->compiler->memory;
  mt_image_free(memory, &g->image);
  mt_code_free(memory, &g->code);
  mt_buffer_free(&g->body);
  LIST_FREE(memory, &g->functions);
  LIST_FREE(memory, &g->labels);
  LIST_FREE(memory, &g->open_locals);
  LIST_FREE(memory, &g->defers);
}

void mt_generate_program(Compiler *c, Buffer *out) {
  Generator g = {.compiler = c, .body = {.memory = &c->memory}};
  g.image.stripped = c->options->strip;
  for (const File *file = c->first_file; file; file = file->next) {
    g.image.main = mt_generator_add_function(&g, file->top_level);
  }
  for (const File *file = c->first_file; file; file = file->next) {
    add_declarations_of_file(&g, file);
  }
  add_image_imports(&g);
  if (c->inheritance && !c->out_of_memory) mt_inheritance_pass_on(&g);
  for (uint32_t i = 0; i < g.functions.count && !compiler_has_given_up(c); i++) {
    generate_function(&g, g.functions.items[i]);
  }
  if (!c->out_of_memory && c->error_count == 0) mt_image_write(&g.image, out);
  free_generator(&g);
}
