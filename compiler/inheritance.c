#include "compiler/inheritance.h"

static Name *inherited_name(Compiler *c, uint32_t string) {
  return mt_name_intern(c, c->inheritance->image.strings.items[string]);
}

// ---- Reading

// A file that has run already. It is in no list of files, and its tree holds only its names.
static File *new_inherited_file(Compiler *c, Name *name, Name *prefix, bool is_module) {
  File *file = compiler_take(c, sizeof(File));
  FunctionTree *top_level = compiler_take(c, sizeof(FunctionTree));
  Node *body = compiler_take(c, sizeof(Node));
  if (c->out_of_memory) return nullptr;
  top_level->body = body;
  *file = (File){.name = name, .prefix = prefix, .is_module = is_module, .top_level = top_level};
  return file;
}

static void inherit_import(Compiler *c, const ImportInfo *info) {
  Name *path = inherited_name(c, info->file);
  Name *key = mt_name_join(c, path, ":", c->empty_name);
  File *file = key->symbol ? key->symbol->file : new_inherited_file(c, path, key, info->is_module);
  Symbol *module = compiler_take(c, sizeof(Symbol));
  if (c->out_of_memory) return;
  *module = (Symbol){.name = inherited_name(c, info->name), .kind = SYMBOL_MODULE, .file = file};
  key->symbol = module;
  COMPILER_PUSH(c, &c->inheritance->modules, module);
}

// A method's name has a dot, and no script can spell it.
static bool can_be_spelled(const Name *name) { return name->size > 0 && !strchr(name->bytes, '.'); }

static void add_to_inherited_file(Compiler *c, const Name *prefix, InheritedGlobal global) {
  Node *node = compiler_take(c, sizeof(Node));
  if (c->out_of_memory || !prefix->symbol || !can_be_spelled(global.symbol->name)) return;
  Node *body = prefix->symbol->file->top_level->body;
  *node = (Node){.kind = NODE_VARIABLE, .next = body->left, .symbol = global.symbol};
  body->left = node;
  global.name->symbol = global.symbol;
}

static void inherit_global(Compiler *c, const GlobalInfo *info) {
  static const uint8_t kinds[] = {
      [GLOBAL_VAR] = SYMBOL_VAR, [GLOBAL_LET] = SYMBOL_LET, [GLOBAL_FUNCTION] = SYMBOL_FUNCTION};
  Name *name = inherited_name(c, info->name);
  Symbol *symbol = compiler_take(c, sizeof(Symbol));
  if (!symbol) return;
  *symbol =
      (Symbol){.name = name, .kind = kinds[info->kind], .function = &c->inheritance->any_function};
  InheritedGlobal global = {name, symbol};
  COMPILER_PUSH(c, &c->inheritance->globals, global);

  const char *colon = strrchr(name->bytes, ':');
  if (!colon) return;
  symbol->name = mt_name_intern(c, text_of(colon + 1));
  Text prefix = {name->bytes, (size_t)(colon + 1 - name->bytes)};
  add_to_inherited_file(c, mt_name_intern(c, prefix), global);
}

void mt_inheritance_read(Compiler *c, Text bytecode) {
  c->inheritance = compiler_take(c, sizeof(Inheritance));
  char *copy = compiler_take(c, bytecode.size + 1);
  if (c->out_of_memory || bytecode.size == 0) return;
  memcpy(copy, bytecode.bytes, bytecode.size);
  c->inheritance->any_function.most = MAX_ARGUMENTS;

  // A VM has accepted these bytes, so only memory can be lacking.
  Image *image = &c->inheritance->image;
  c->out_of_memory = mt_image_read(&c->memory, (Text){copy, bytecode.size}, image).result != MT_OK;
  for (uint32_t i = 0; i < image->imports.count && !c->out_of_memory; i++) {
    inherit_import(c, &image->imports.items[i]);
  }
  for (uint32_t i = 0; i < image->globals.count && !c->out_of_memory; i++) {
    inherit_global(c, &image->globals.items[i]);
  }
  for (uint32_t i = 0; i < image->members.count && !c->out_of_memory; i++) {
    Name *name = inherited_name(c, image->members.items[i].name);
    if (!name->is_member) COMPILER_PUSH(c, &c->members, name);
    name->is_member = true;
  }
}

void mt_inheritance_free(Compiler *c) {
  mt_image_free(&c->memory, &c->inheritance->image);
  LIST_FREE(&c->memory, &c->inheritance->globals);
  LIST_FREE(&c->memory, &c->inheritance->modules);
  LIST_FREE(&c->memory, &c->inheritance->visible);
}

// ---- Choosing

static bool is_variable_symbol(const Symbol *symbol) { return symbol->kind <= SYMBOL_LET; }

// A variable that is declared again is the same global, so `let n = n + 1` can read it. No other
// name is of any use once it has been replaced.
static void offer_to_input(Compiler *c, Symbol *symbol) {
  const Name *name = symbol->name;
  bool is_replaced = name->is_redefined || (name->is_redeclared && !is_variable_symbol(symbol));
  if (can_be_spelled(name) && !is_replaced) COMPILER_PUSH(c, &c->inheritance->visible, symbol);
}

void mt_inheritance_choose(Compiler *c) {
  const Inheritance *inheritance = c->inheritance;
  for (const Node *node = c->main_file->top_level->body->left; node; node = node->next) {
    if (!node_is_declaration(node)) continue;
    node->symbol->name->is_redeclared = true;
    node->symbol->name->is_redefined |= node->kind != NODE_VARIABLE;
  }
  for (uint32_t i = 0; i < inheritance->globals.count; i++) {
    InheritedGlobal global = inheritance->globals.items[i];
    if (global.name == global.symbol->name) offer_to_input(c, global.symbol);
  }
  for (uint32_t i = 0; i < inheritance->modules.count; i++) {
    offer_to_input(c, inheritance->modules.items[i]);
  }
}

// ---- Passing on

static void pass_on_global(Generator *g, InheritedGlobal global, GlobalKind kind) {
  if (!global.name->global && !global.name->is_redeclared) {
    GlobalInfo info = {.name = mt_emit_string(g, global.name), .kind = kind, .is_borrowed = true};
    COMPILER_PUSH(g->compiler, &g->image.globals, info);
    global.name->global = g->image.globals.count;
  }
  global.symbol->slot = global.name->global - 1;
}

static void pass_on_struct(Generator *g, StructInfo info) {
  Compiler *c = g->compiler;
  const MemberInfo *members = c->inheritance->image.members.items;
  uint32_t first = info.first_member;
  Name *name = inherited_name(c, info.name);
  if (name->is_struct) return;
  info.name = mt_emit_string(g, name);
  info.first_member = g->image.members.count;
  COMPILER_PUSH(c, &g->image.structs, info);
  for (uint32_t i = 0; i < info.field_count + info.method_count; i++) {
    MemberInfo member = {mt_emit_string(g, inherited_name(c, members[first + i].name)), 0};
    if (i >= info.field_count) {
      member.global = c->inheritance->globals.items[members[first + i].global].symbol->slot;
    }
    COMPILER_PUSH(c, &g->image.members, member);
  }
}

void mt_inheritance_pass_on(Generator *g) {
  const Compiler *c = g->compiler;
  const Inheritance *inheritance = c->inheritance;
  for (uint32_t i = 0; i < inheritance->globals.count; i++) {
    pass_on_global(g, inheritance->globals.items[i], inheritance->image.globals.items[i].kind);
  }
  for (uint32_t i = 0; i < inheritance->image.structs.count; i++) {
    pass_on_struct(g, inheritance->image.structs.items[i]);
  }
  for (uint32_t i = 0; i < inheritance->modules.count; i++) {
    const Symbol *module = inheritance->modules.items[i];
    mt_generator_add_import(g, module->name->is_redeclared ? c->empty_name : module->name,
                            module->file);
  }
}
