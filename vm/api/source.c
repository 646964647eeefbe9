// Loading source text. This file is the runtime's only link to the compiler, and a static host that
// does not call into it gets neither.
#include "api/api.h"
#include "compiler/compiler.h"

typedef struct {
  mt_compile_options hosts;
  Buffer errors;
} Relay;

static const char *relay_import(void *user, mt_source *source, bool is_module) {
  const Relay *relay = user;
  return relay->hosts.import(relay->hosts.user, source, is_module);
}

static void relay_report(void *user, const mt_diagnostic *diagnostic) {
  Relay *relay = user;
  if (relay->hosts.report) relay->hosts.report(relay->hosts.user, diagnostic);
  if (!diagnostic->is_error) return;
  mt_buffer_printf(&relay->errors, "%s%s:%d:%d: error: %s%s%s", relay->errors.size > 0 ? "\n" : "",
                   diagnostic->file, diagnostic->line, diagnostic->column, diagnostic->message,
                   diagnostic->hint ? "; " : "", diagnostic->hint ? diagnostic->hint : "");
}

// Compiles, and leaves any errors as the VM's message. An input follows the VM's program.
static mt_result compile_for(mt_vm *vm, const mt_source *source, const mt_compile_options *options,
                             bool is_input, mt_bytes *bytecode) {
  Relay relay = {.errors.memory = &vm->memory};
  if (options) relay.hosts = *options;
  mt_compile_options relayed = {
      relay.hosts.import ? relay_import : nullptr, relay_report, &relay, relay.hosts.strip,
      relay.hosts.allocator.resize ? relay.hosts.allocator : vm->memory.allocator};
  Text earlier = vm->program ? vm->program->bytes : text_of("");
  mt_result result = is_input ? mt_compile_input(source, &relayed, earlier, bytecode)
                              : mt_compile(source, &relayed, bytecode);
  if (result == MT_ERROR_VALUE)
    mt_fail(vm, "the source, or its name or text, is NULL");
  else if (result != MT_OK)
    mt_fail(vm, "%s",
            relay.errors.size > 0 && !relay.errors.failed ? mt_buffer_text(&relay.errors).bytes
                                                          : "out of memory");
  mt_buffer_free(&relay.errors);
  return result;
}

static mt_result compile_and(mt_result (*load)(mt_vm *vm, const void *bytecode, size_t size),
                             mt_vm *vm, const mt_source *source,
                             const mt_compile_options *options) {
  mt_bytes bytecode;
  mt_result result = compile_for(vm, source, options, false, &bytecode);
  if (result == MT_OK) result = load(vm, bytecode.data, bytecode.size);
  mt_bytes_free(&bytecode);
  return result;
}

mt_result mt_load_source(mt_vm *vm, const mt_source *source, const mt_compile_options *options) {
  return compile_and(mt_load, vm, source, options);
}

mt_result mt_reload_source(mt_vm *vm, const mt_source *source, const mt_compile_options *options) {
  return compile_and(mt_reload, vm, source, options);
}

mt_value mt_evaluate(mt_vm *vm, const mt_source *source, const mt_compile_options *options) {
  if (is_busy(vm)) return REFUSE(vm, MT_ERROR_STATE, "this cannot be done from within a callback");
  mt_bytes bytecode;
  mt_result result = compile_for(vm, source, options, true, &bytecode);
  if (result != MT_OK) return error_value(result);
  mt_value value = mt_api_run_input(vm, (Text){bytecode.data, bytecode.size});
  mt_bytes_free(&bytecode);
  return value;
}
