// Reading a snapshot, which may come from anyone. The new state is built beside the old, and takes
// its place only when all of it has been read and checked. The collector does not run meanwhile.
#ifndef MT_RUNTIME_RESTORER_H
#define MT_RUNTIME_RESTORER_H

#include "runtime/snapshot.h"

typedef struct {
  Task *task;     // null until it has been read
  Handle *handle; // null until something needs it
} RestoredTask;

typedef struct {
  Global *global;
  Value value;
  bool awaits_reload;
} RestoredGlobal;

typedef struct {
  uint16_t shape;
  uint64_t id;
  void *data;
} RestoredObject;

typedef struct {
  mt_vm *vm;
  Reader in; // After it has stopped with no `problem`, the reason is the VM's message.
  LIST(Value) objects;
  LIST(Program *) programs;
  LIST(uint16_t) shapes;
  LIST(RestoredTask) tasks;
  LIST(RestoredGlobal) globals;
  LIST(RestoredObject) host_objects;
  LIST(Slot *) frames;
  Clock clock;
  uint64_t random[4];
  Handle *main_task;
  Array *args;
} Restorer;

static inline bool restorer_ok(const Restorer *r) { return reader_ok(&r->in); }

// These two give whether all is still well.
static inline bool restorer_has(Restorer *r, bool got_memory) {
  if (UNLIKELY(!got_memory)) reader_stop(&r->in, VERDICT_NO_MEMORY);
  return restorer_ok(r);
}

static inline bool restorer_finds(Restorer *r, bool condition, const char *problem) {
  reader_require(&r->in, condition, problem);
  return restorer_ok(r);
}

// Once the reader has stopped, these give nil, null or 0.
Value mt_restore_object(Restorer *r, SavedKind kind);
Function *mt_restore_function(Restorer *r);
uint16_t mt_restore_shape(Restorer *r);
Handle *mt_restore_handle_of(Restorer *r, uint32_t task);

ALWAYS_INLINE Value restore_value(Restorer *r) {
  SavedKind kind = (SavedKind)read_below(&r->in, SAVED_KIND_COUNT);
  if (kind == SAVED_NUMBER) return number_value(as_number((Value){read_word(&r->in)}));
  return kind <= SAVED_UNSET ? SIMPLE_VALUE(kind) : mt_restore_object(r, kind);
}

// Loads a program that the snapshot holds, and gives it the next number.
void mt_restore_program(Restorer *r, Text bytes);

// Reads what the programs and objects refer to.
void mt_restore_contents(Restorer *r);

void mt_restore_tasks(Restorer *r);

#endif
