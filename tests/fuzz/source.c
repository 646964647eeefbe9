// Any text compiles or is refused. What compiles passes the verifier, and runs safely.
#include "tests/fuzz/harness.h"

static void read_diagnostic(void *user, const mt_diagnostic *diagnostic) {
  *(bool *)user |= diagnostic->is_error;
  PROMISE(*diagnostic->message && diagnostic->line > 0 && diagnostic->column > 0);
  PROMISE(diagnostic->span_start <= diagnostic->line_size);
  PROMISE(!memchr(diagnostic->line_text, '\n', diagnostic->line_size));
}

static const char *import_fixed_text(void *, mt_source *source, bool is_module) {
  if (source->name[0] == 'x') return "no such file";
  source->text = is_module ? "let HP = 1" : "import \"b.mt\"\nvar HP = 5\nfn hp() => HP";
  if (strcmp(source->name, "b.mt") == 0) source->text = "struct Boss { hp = 1 }";
  source->size = strlen(source->text);
  return nullptr;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  bool saw_error = false;
  mt_compile_options options = {
      .import = import_fixed_text, .report = read_diagnostic, .user = &saw_error};
  mt_bytes bytecode;
  mt_result result =
      mt_compile(&(mt_source){"a.mt", (const char *)data, size}, &options, &bytecode);
  PROMISE(result == (saw_error ? MT_ERROR_COMPILE : MT_OK));
  if (saw_error) return 0;

  mt_vm *vm = open_vm((unsigned)size);
  result = mt_load(vm, bytecode.data, bytecode.size);
  PROMISE(result != MT_ERROR_FORMAT);
  if (result == MT_OK) exercise(vm);
  close_vm(vm);
  mt_bytes_free(&bytecode);
  return 0;
}
