// The compiler's one entry point.
#include "base/float_mode.h"
#include "compiler/generator.h"
#include "compiler/inheritance.h"
#include "compiler/lexer.h"
#include "compiler/resolver.h"

static mt_result run_compiler_stages(Compiler *c, const mt_source *source, const Text *earlier,
                                     Buffer *out) {
  c->empty_name = mt_name_intern(c, text_of(""));
  if (!c->out_of_memory) mt_lexer_learn_keywords(c);
  if (!c->out_of_memory && earlier) mt_inheritance_read(c, *earlier);
  if (!c->out_of_memory) mt_files_load(c, source);
  if (!compiler_has_given_up(c)) mt_resolve_program(c);
  if (!c->out_of_memory && c->error_count == 0) mt_generate_program(c, out);
  if (c->out_of_memory) return MT_ERROR_MEMORY;
  mt_diagnostics_report(c);
  return c->error_count > 0 ? MT_ERROR_COMPILE : MT_OK;
}

static mt_result compile_source(const mt_source *source, const mt_compile_options *options,
                                const Text *earlier, mt_bytes *bytecode) {
  static const mt_compile_options no_options = {};
  Compiler c = {.options = options ? options : &no_options};
  c.memory = mt_memory_new(c.options->allocator, 0);
  c.arena.memory = c.scratch.memory = &c.memory;
  Buffer out = {.memory = &c.memory};

  *bytecode = (mt_bytes){};
  if (!source || !source->name || (!source->text && source->size > 0)) return MT_ERROR_VALUE;
  FloatMode mode;
  float_mode_enter(&mode);
  mt_result result = run_compiler_stages(&c, source, earlier, &out);
  float_mode_leave(&mode);
  if (result == MT_OK && !mt_buffer_hand_over(&out, bytecode)) result = MT_ERROR_MEMORY;

  mt_buffer_free(&out);
  mt_buffer_free(&c.scratch);
  mt_name_table_free(&c);
  if (c.inheritance) mt_inheritance_free(&c);
  LIST_FREE(&c.memory, &c.members);
  LIST_FREE(&c.memory, &c.diagnostics);
  mt_arena_free(&c.arena);
  return result;
}

mt_result mt_compile(const mt_source *source, const mt_compile_options *options,
                     mt_bytes *bytecode) {
  return compile_source(source, options, nullptr, bytecode);
}

mt_result mt_compile_input(const mt_source *source, const mt_compile_options *options, Text earlier,
                           mt_bytes *bytecode) {
  return compile_source(source, options, &earlier, bytecode);
}
