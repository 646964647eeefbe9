#include "compiler/tool/depfile.h"

#include "base/buffer.h"
#include "cli/common/tool.h"

// Make has no sure way to quote these. It would read a command, an assignment, a member of an
// archive or, in a target, a pattern.
static bool can_be_quoted(const char *path, bool is_target) {
  for (const char *at = path; *at; at++) {
    if ((unsigned char)*at < ' ' || strchr(";=|\\", *at)) return false;
    if ((is_target && *at == '%') || (!at[1] && strchr(")&", *at))) return false;
  }
  return path[0] != '~';
}

static bool add_path(Buffer *rule, const char *path, bool is_target) {
  if (!can_be_quoted(path, is_target)) {
    return complain("a depfile cannot name '%s': make would misread it", path);
  }
  for (const char *at = path; *at; at++) {
    if (*at == '$') buffer_add_byte(rule, '$');
    if (strchr(" #:*?[", *at)) buffer_add_byte(rule, '\\');
    buffer_add(rule, at, 1);
  }
  return true;
}

static bool add_rules(Buffer *rules, const char *target, const Script *script) {
  if (!add_path(rules, target, true)) return false;
  buffer_add_byte(rules, ':');
  const Entry *imports = script->main->entry.next;
  for (const Entry *file = script->is_stream ? imports : script->files.first; file;
       file = file->next) {
    buffer_add_text(rules, text_of(" \\\n  "));
    if (!add_path(rules, ((const ScriptFile *)file)->path, false)) return false;
  }
  buffer_add_byte(rules, '\n');

  // An empty rule for each import lets make go on when one has been deleted.
  for (const Entry *file = imports; file; file = file->next) {
    buffer_add_byte(rules, '\n');
    add_path(rules, ((const ScriptFile *)file)->path, false);
    buffer_add_text(rules, text_of(":\n"));
  }
  return !rules->failed || complain("out of memory");
}

bool write_depfile(const char *path, const char *target, const Script *script) {
  Memory memory = mt_memory_new((mt_allocator){}, 0);
  Buffer rules = {.memory = &memory};
  bool written = add_rules(&rules, target, script) && write_file(path, rules.bytes, rules.size);
  mt_buffer_free(&rules);
  return written;
}
