#include <mtvm.h>
#include <stdio.h>

static const char script[] = "for i in 0..3 { print('tick', i, 'in frame', frame()); sleep 0.5 }";

static void print(void *out, const char *text, size_t size) { fwrite(text, 1, size, out); }

int main(void) {
  mt_config config = mt_default_config();
  config.print = print;
  config.user = stdout;
  mt_vm *vm = mt_new(&config);
  if (!vm) return 1;
  mt_result result = mt_load_source(vm, &(mt_source){"tick.mt", script, strlen(script)}, NULL);
  while (result == MT_OK && mt_task_count(vm) > 0) result = mt_step(vm); // once a frame
  if (result != MT_OK) fprintf(stderr, "%s\n", mt_last_error(vm));
  mt_free(vm);
  return result != MT_OK;
}
