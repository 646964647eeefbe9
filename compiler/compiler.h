// What the stages of one compile share: its memory, its names, its files and its diagnostics.
//
//   files.c ─▶ lexer.re ─▶ parse*.c ─▶ resolver.c, fold.c ─▶ generate_*.c, emit.c ─▶ Image
//
// No stage checks each allocation. A refusal sets `out_of_memory`, the stage runs harmlessly to
// its end, and no later one starts.
#ifndef MT_COMPILER_COMPILER_H
#define MT_COMPILER_COMPILER_H

#include "base/buffer.h"

enum {
  MAX_NESTING = 200, // of expressions and blocks, and of imports
  MAX_SOURCE_SIZE = 1 << 30,
  MAX_PATH_SIZE = 4096,
  MAX_DIAGNOSTICS = 50, // errors, and as many warnings
};

typedef struct Node Node;
typedef struct Symbol Symbol;
typedef struct FunctionTree FunctionTree;
typedef struct Inheritance Inheritance;

// A piece of text of which there is one copy, so that equal names are equal pointers. String
// literals are names too. Whatever a stage would look up by name is a field here.
typedef struct {
  Symbol *symbol;    // what it means in the scope being resolved
  uint32_t string;   // 1 + its index among the image's strings, or 0
  uint32_t constant; // 1 + its index among the image's constants, or 0
  uint32_t global;   // 1 + the index of the image's global of this name, or 0
  uint32_t hash;
  uint32_t size;
  uint8_t keyword;      // a TokenKind, or 0
  bool may_be_declared; // somewhere, perhaps in text that a syntax error hid
  bool is_member;       // of some struct
  bool is_struct;       // the image has a struct of this name
  bool is_redeclared;   // at the top level of a console's input
  bool is_redefined;    // the same, and not as a variable
  char bytes[];         // followed by a NUL
} Name;

static inline Text name_text(const Name *name) { return (Text){name->bytes, name->size}; }
static inline bool name_is(const Name *name, const char *word) {
  return text_equals(name_text(name), text_of(word));
}

// Some bytes of a file's text.
typedef struct {
  uint32_t at, size;
} Span;

typedef struct File {
  Name *name;
  Name *prefix; // of the names of its globals: "enemies/boss.mt:", or "" in the main script
  char *text;   // UTF-8 with LF line ends and no NUL, but for one that follows it
  uint32_t size;
  uint32_t *line_starts; // followed by UINT32_MAX
  uint32_t line_count;
  uint32_t index;       // in the order that files are opened
  uint32_t imported_at; // the import in the main script that first led here
  bool is_module;       // supplied by the host
  bool is_loading;
  bool is_broken;      // Some of it could not be parsed.
  bool ends_early;     // in the middle of a statement or a comment
  bool is_input;       // typed at a console: it gives its last value, and has no implied `join`
  bool is_listed;      // among the image's imports
  bool has_odd_braces; // Its scopes may not be the ones that were meant.
  FunctionTree *top_level;
  struct File *next; // in the order that top levels run
} File;

typedef enum { DIAGNOSTIC_SYNTAX, DIAGNOSTIC_ERROR, DIAGNOSTIC_WARNING } DiagnosticKind;

typedef struct {
  DiagnosticKind kind;
  const File *file;
  uint32_t line;
  Span span;
  const char *message, *hint;
} Diagnostic;

typedef struct {
  Memory memory;
  Arena arena;
  Buffer scratch;
  const mt_compile_options *options;
  bool out_of_memory;

  Name **names; // an open-addressed table, at most half full
  uint32_t name_count, name_capacity;
  Name *empty_name;

  Inheritance *inheritance; // null unless the main file is a console's input
  File *main_file;
  File *first_file, *last_file;
  uint32_t file_count;
  bool has_gaps;         // Some declarations may be missing, as a file is broken or unreadable.
  LIST(Name *) members;  // of all structs, each once
  Symbol *sort_function; // the built-in, once something needs its form that is written in MT

  LIST(Diagnostic) diagnostics;
  uint32_t error_count, warning_count;
  uint32_t spellings_compared;
} Compiler;

#define COMPILER_PUSH(compiler, list, ...)                                                    \
  do {                                                                                        \
    if (!LIST_PUSH(&(compiler)->memory, list, __VA_ARGS__)) (compiler)->out_of_memory = true; \
  } while (0)

// Gives zeroed memory that lasts as long as the compiler, or null.
static inline void *compiler_take(Compiler *c, size_t size) {
  void *taken = mt_arena_take(&c->arena, size);
  if (UNLIKELY(!taken)) c->out_of_memory = true;
  return taken;
}

// ---- compile.c

// As `mt_compile`, for a console's input. It has the top-level names of the `earlier` bytecode,
// which may be empty and is copied before the host is first called.
mt_result mt_compile_input(const mt_source *source, const mt_compile_options *options, Text earlier,
                           mt_bytes *bytecode);

// ---- names.c

// These give `empty_name` if memory is refused.
Name *mt_name_intern(Compiler *c, Text text);
Name *mt_name_from_scratch(Compiler *c);
Name *mt_name_join(Compiler *c, const Name *first, const char *between, const Name *second);

void mt_name_table_free(Compiler *c);

// ---- files.c

// Parses the script and all that it imports.
void mt_files_load(Compiler *c, const mt_source *source);

// Parses one text, and not its imports. Gives null if memory is refused.
File *mt_file_parse(Compiler *c, Name *name, Text text);

// Lines count from 1.
uint32_t mt_file_line(const File *file, uint32_t at);

// ---- diagnostics.c

// Gives null if the diagnostic is dropped: it repeats another, shares a line with a syntax error,
// or is one too many.
Diagnostic *mt_diagnose(Compiler *c, DiagnosticKind kind, const File *file, Span span,
                        const char *format, ...) MT_PRINTF(5, 6);

// Does nothing for a dropped diagnostic.
void mt_diagnostic_hint(Compiler *c, Diagnostic *diagnostic, const char *format, ...)
    MT_PRINTF(3, 4);

// Hands them to the host, in source order.
void mt_diagnostics_report(Compiler *c);

static inline bool compiler_has_given_up(const Compiler *c) {
  return c->out_of_memory || c->error_count > MAX_DIAGNOSTICS;
}

#endif
