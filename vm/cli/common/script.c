#include "cli/common/script.h"

#include "cli/common/diagnostic.h"
#include "cli/common/tool.h"
#include "stage/stage.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

// ---- Paths ----

static const char *last_component(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

static char *new_folder_of(const char *path) {
  return new_text("%.*s", (int)(last_component(path) - path), path);
}

// The way from a real folder to a real file.
static char *new_relative_path(const char *folder, const char *file) {
  size_t shared = 0;
  for (size_t i = 0; folder[i] && folder[i] == file[i]; i++) {
    if (folder[i] == '/') shared = i + 1;
  }
  char *path = new_text("%s", file + shared);
  for (const char *rest = folder + shared; *rest; rest++) {
    if (*rest != '/') continue;
    char *longer = new_text("../%s", path);
    free(path);
    path = longer;
  }
  return path;
}

// The library writes each byte of a name that is not UTF-8 as "%E9". This turns them back.
static char *new_unescaped(const char *name) {
  char *bytes = new_text("%s", name), *end = bytes;
  for (const char *at = name; *at; at++) {
    if (*at == '%' && strspn(at + 1, "89ABCDEF") > 0 && strspn(at + 2, "0123456789ABCDEF") > 0) {
      *end++ = (char)strtol((char[]){at[1], at[2], '\0'}, nullptr, 16);
      at += 2;
    } else {
      *end++ = *at;
    }
  }
  *end = '\0';
  return bytes;
}

// ---- Reading ----

static const char *add_file(Script *script, const char *name, const char *path, ScriptFile **file) {
  *file = table_find(&script->files, name);
  if (*file && (!script->rereads_imports || *file == script->main)) return nullptr;
  Contents contents = {};
  const char *problem = path ? read_file(path, &contents) : nullptr;
  if (problem) return problem;
  if (*file) {
    free((*file)->contents.bytes);
  } else {
    *file = table_get(&script->files, name, sizeof **file);
    (*file)->path = new_text("%s", !path || is_dash(path) ? name : path);
  }
  (*file)->contents = contents;
  return nullptr;
}

static const char *open_plain_file(Script *script, const char *path) {
  char *real = system_real_path(path);
  if (!real) return strerror(errno);
  script->real_folder = new_folder_of(real);
  script->folder = new_folder_of(path);
  // A link to a script in another folder imports from that folder.
  if (!system_is_same_file(*script->folder ? script->folder : ".", script->real_folder)) {
    free(script->folder);
    script->folder = new_folder_of(real);
  }
  const char *problem = add_file(script, last_component(real), path, &script->main);
  free(real);
  return problem;
}

// A script that comes down a pipe imports from the working directory.
static const char *open_stream(Script *script, const char *path) {
  char *real = system_real_path(".");
  script->real_folder = new_text("%s/", real && strcmp(real, "/") != 0 ? real : "");
  script->folder = new_text("%s", "");
  free(real);
  return add_file(script, "<stdin>", path, &script->main);
}

bool script_open(Script *script, const char *path) {
  script->is_stream = !path || is_dash(path) || !system_is_plain_file(path);
  const char *problem = (script->is_stream ? open_stream : open_plain_file)(script, path);
  if (problem && path)
    complain("cannot read %s: %s", is_dash(path) ? "standard input" : path, problem);
  return !problem;
}

void script_close(Script *script) {
  for (Entry *entry = script->files.first; entry; entry = entry->next) {
    ScriptFile *file = (ScriptFile *)entry;
    free(file->path);
    free(file->contents.bytes);
  }
  table_free(&script->files);
  table_free(&script->missed);
  free(script->folder);
  free(script->real_folder);
}

bool script_is_bytecode(const Script *script) {
  return mt_is_bytecode(script->main->contents.bytes, script->main->contents.size);
}

bool script_is_snapshot(const Script *script) {
  return mt_is_snapshot(script->main->contents.bytes, script->main->contents.size);
}

bool script_is_spared(const Script *script, const char *output) {
  if (is_dash(output) || !system_is_plain_file(output)) return true;
  for (const Entry *entry = script->files.first; entry; entry = entry->next) {
    const char *input = ((const ScriptFile *)entry)->path;
    if (system_is_same_file(output, input)) {
      return complain("writing %s would overwrite the input %s", output, input);
    }
  }
  return true;
}

static const char *find_file(Script *script, const char *name, ScriptFile **file) {
  char *given = new_text("%s%s", name[0] == '/' ? "" : script->real_folder, name);
  char *real = system_real_path(given);
  const char *problem = real ? nullptr : strerror(errno);
  // A script must not make the tool wait on a pipe or a terminal.
  if (real && !system_is_plain_file(real)) problem = "it is not a plain file";
  if (real && !problem) {
    char *real_name = new_relative_path(script->real_folder, real);
    char *path = new_text("%s%s", script->folder, real_name);
    problem = add_file(script, real_name, is_dash(path) ? "./-" : path, file);
    free(path);
    free(real_name);
  }
  if (problem) table_get(&script->missed, given, sizeof(Entry));
  free(real);
  free(given);
  return problem;
}

const char *script_find(Script *script, const char *name, ScriptFile **file) {
  if (!find_file(script, name, file)) return nullptr;
  char *unescaped = new_unescaped(name);
  const char *problem = find_file(script, unescaped, file);
  free(unescaped);
  return problem;
}

static const char *find_module(Script *script, const char *name, ScriptFile **file) {
  for (int i = 0; i < script->module_folder_count; i++) {
    char *path = new_text("%s/%s.mt", script->module_folders[i], name);
    bool found = system_is_plain_file(path);
    const char *problem = found ? add_file(script, name, path, file) : nullptr;
    free(path);
    if (found) return problem;
  }
  return script->module_folder_count > 0 ? "no folder given with -I has it"
                                         : "there is no such module";
}

ScriptFile *script_file_named(const Script *script, const char *name) {
  ScriptFile *file = table_find(&script->files, name);
  if (file) return file;
  char *unescaped = new_unescaped(name);
  file = table_find(&script->files, unescaped);
  free(unescaped);
  return file;
}

const char *script_path_of(const Script *script, const char *name) {
  const ScriptFile *file = script_file_named(script, name);
  return file ? file->path : name;
}

// ---- Compiling ----

static mt_source source_of_file(const ScriptFile *file) {
  return (mt_source){file->entry.key, file->contents.bytes, file->contents.size};
}

static const char *import_file(void *user, mt_source *source, bool is_module) {
  ScriptFile *file = nullptr;
  const char *problem = (is_module ? find_module : script_find)(user, source->name, &file);
  if (file) *source = source_of_file(file);
  if (problem && is_module && strcmp(source->name, stage_module.name) == 0) {
    *source = stage_module;
    return nullptr;
  }
  return problem;
}

static void report_diagnostic(void *user, const mt_diagnostic *diagnostic) {
  draw_diagnostic(script_path_of(user, diagnostic->file), diagnostic);
}

mt_compile_options script_compile_options(Script *script) {
  return (mt_compile_options){.import = import_file, .report = report_diagnostic, .user = script};
}

bool script_compile(Script *script, bool strip, mt_bytes *bytecode) {
  mt_compile_options options = script_compile_options(script);
  options.strip = strip;
  mt_source source = source_of_file(script->main);
  mt_result result = mt_compile(&source, &options, bytecode);
  if (result == MT_ERROR_MEMORY) complain("out of memory while compiling %s", script->main->path);
  return result == MT_OK;
}
