// A snapshot is a VM between frames, as a script could see it: no address, queue or hash table is
// in it, so equal states give equal bytes. docs/snapshots.md gives the format.
#ifndef MT_RUNTIME_SNAPSHOT_H
#define MT_RUNTIME_SNAPSHOT_H

#include "runtime/vm.h"

enum { SNAPSHOT_VERSION = 1 };

extern const FileKind mt_snapshot_kind;

// What a value starts with. An object, a struct's type and a program are each described where they
// are first met, and go by their number after that. What an object or a program refers to comes
// later, in the order they were met, so nothing recurses.
typedef enum {
  SAVED_NIL,
  SAVED_FALSE,
  SAVED_TRUE,
  SAVED_UNSET,
  SAVED_NUMBER,
  SAVED_SEEN,      // an object that has been described
  SAVED_LIVE_TASK, // by its place in age order; the root is 0
  SAVED_HOST_OBJECT,
  SAVED_STRING,
  SAVED_ARRAY,
  SAVED_MAP,
  SAVED_INSTANCE,
  SAVED_CLOSURE,
  SAVED_CELL,
  SAVED_SIGNAL,
  SAVED_QUEUE,
  SAVED_ENDED_TASK,
  SAVED_DEAD_OBJECT,
  SAVED_KIND_COUNT,
} SavedKind;

// The stored numbers of what a task waits for are those of `Wait`, plus these.
static_assert(WAIT_HOST == 11 && STATUS_FAILED == 3, "snapshots hold these numbers");
enum {
  SAVED_WAIT_MASK = 15,
  SAVED_BLOCKED = 16,
  SAVED_EXTRAS = 32, // it has been paused, has published, is parked, or owns objects
};

enum { SAVED_WATCHERS_END, SAVED_TICKET, SAVED_OWNED };

// The code of the VM's own program is left out unless `with_code`. Sets `out->failed` if there is
// no memory. Nothing in the VM changes.
void mt_snapshot_write(mt_vm *vm, bool with_code, Text extra, Buffer *out);

// Starts to read a snapshot, as far as the host's own bytes.
Reader mt_snapshot_open(Text snapshot, Text *extra);

// Gives nil, NO_MEMORY or an error value. Unless it gives nil, the VM is as it was.
Value mt_snapshot_restore(mt_vm *vm, Text snapshot, mt_object_finder find, void *user);

// Gives the same. Once the new program is in, a failing initialiser gives MT_ERROR_SCRIPT.
Value mt_program_replace(mt_vm *vm, Text bytecode);

#endif
