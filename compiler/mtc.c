// mtc compiles a script to bytecode, checks it, or lists its instructions.
#include "bytecode/disassemble.h"
#include "cli/common/tool.h"
#include "compiler/tool/depfile.h"
#include "compiler/tool/embed.h"
#include "compiler/tool/options.h"

#include <stdlib.h>

// ---- Bytecode ----

static bool write_dependencies(const Script *script, const CompileOptions *options) {
  if (strcmp(options->depfile, options->output) == 0 ||
      system_is_same_file(options->depfile, options->output)) {
    return complain("%s cannot be both the output and the depfile", options->output);
  }
  return script_is_spared(script, options->depfile) &&
         write_depfile(options->depfile, options->output, script);
}

// The output goes last: if anything fails it stays out of date, and the build tries again.
static bool write_bytecode(const Script *script, const CompileOptions *options, Text bytecode) {
  if (!options->array_name && is_standard_output(options->output) && system_is_terminal(stdout)) {
    return complain("bytecode is not for a terminal; try --disassemble");
  }
  if (!script_is_spared(script, options->output)) return false;
  if (options->depfile && !write_dependencies(script, options)) return false;
  return options->array_name ? write_array(options->output, options->array_name, bytecode)
                             : write_file(options->output, bytecode.bytes, bytecode.size);
}

// ---- Listings ----

// Bytecode may come from anyone, so it is trusted to name only scripts.
static Text find_source(void *user, Text name) {
  Script *script = user;
  char *terminated = new_text("%.*s", (int)name.size, name.bytes);
  const char *extension = strrchr(terminated, '.');
  ScriptFile *file = nullptr;
  if (!script_is_bytecode(script)) {
    file = script_file_named(script, terminated);
  } else if (extension && strcmp(extension, ".mt") == 0) {
    script_find(script, terminated, &file);
  }
  free(terminated);
  return file ? (Text){file->contents.bytes, file->contents.size} : text_of("");
}

static bool write_listing(Script *script, const CompileOptions *options, Text bytecode) {
  Memory memory = mt_memory_new((mt_allocator){}, 0);
  Buffer listing = {.memory = &memory};
  Verdict verdict = mt_disassemble(bytecode, (SourceFinder){find_source, script}, &listing);
  bool written = verdict.result == MT_OK
                     ? script_is_spared(script, options->output) &&
                           write_file(options->output, listing.bytes, listing.size)
                     : complain("%s: %s", script->main->path, verdict.problem);
  mt_buffer_free(&listing);
  return written;
}

// ---- The tool ----

static bool process(Script *script, const CompileOptions *options) {
  if (script_is_snapshot(script)) {
    return complain("%s is a snapshot, not a script; mtvm goes on from it", script->main->path);
  }
  if (script_is_bytecode(script)) {
    Contents file = script->main->contents;
    if (options->disassemble) return write_listing(script, options, (Text){file.bytes, file.size});
    return complain("%s is bytecode already; only --disassemble reads that", script->main->path);
  }
  mt_bytes compiled;
  if (!script_compile(script, options->strip, &compiled)) return false;
  Text bytecode = {compiled.data, compiled.size};
  bool done = options->check || (options->disassemble ? write_listing(script, options, bytecode)
                                                      : write_bytecode(script, options, bytecode));
  mt_bytes_free(&compiled);
  return done;
}

int main(int argc, char **argv) {
  tool_start("mtc");
  CompileOptions options;
  read_compile_options(argc, argv, &options);
  int status = STATUS_OK;
  for (int i = 0; i < options.file_count; i++) {
    Script script = {.module_folders = options.module_folders,
                     .module_folder_count = options.module_folder_count};
    if (!script_open(&script, options.files[i]) || !process(&script, &options)) {
      status = STATUS_FAILED;
    }
    script_close(&script);
  }
  free_compile_options(&options);
  return tool_finish(status);
}
