// The layout of everything that the collector owns.
#ifndef MT_RUNTIME_OBJECT_H
#define MT_RUNTIME_OBJECT_H

#include "runtime/link.h"
#include "runtime/value.h"

typedef struct Function Function;
typedef struct Task Task;
typedef struct Batch Batch;

typedef enum : uint8_t {
  OBJECT_STRING = 1,
  OBJECT_INSTANCE,
  OBJECT_CLOSURE,
  OBJECT_HANDLE,
  OBJECT_CELL,
  OBJECT_WATCH,
  OBJECT_HOST,
  OBJECT_TICKET,
  // These own more memory, which is freed with them.
  OBJECT_ARRAY,
  OBJECT_QUEUE,
  OBJECT_SIGNAL,
  OBJECT_MAP,
  OBJECT_STORE,
  OBJECT_PROGRAM,
} ObjectKind;

struct Object {
  ObjectKind kind;
  uint8_t color;  // the heap's, once marked in the current cycle
  uint16_t shape; // each kind says what these two mean
  uint32_t count;
};

// `count` is the size in bytes. A short string's bytes follow it, and end in a NUL.
typedef struct {
  Object header;
  uint32_t hash;   // 0 until needed
  uint32_t length; // in code points
} String;

enum { LONG_STRING = 160 };

// The bytes of long strings, each of which is a prefix of them. `count` is how many are in use,
// and a NUL follows those. Adding to the longest string fills the room after it, so `s += x` in a
// loop is linear.
typedef struct {
  Object header;
  uint32_t capacity;
  uint32_t stop_count, stop_capacity;
  uint32_t *stops; // the offsets of evenly spaced code points, found when first indexed
  char bytes[];
} Store;

typedef struct {
  String string;
  Store *store;
} LongString;

// `count` is the length. A small array starts with its items just after it, where `shape` fit.
typedef struct {
  Object header;
  Value *items;
  uint32_t capacity; // counted from `items`
  uint32_t front;    // room before `items`, left by removing first items
} Array;

typedef struct {
  Value key;       // UNSET once removed
  Value item;      // once removed, the bits are a later position, with no live entry before it
  uint64_t serial; // grows with each insertion; a `for` remembers one of these
} MapEntry;

// `count` is the length. The entries are in insertion order, and their hash index follows them.
typedef struct {
  Object header;
  MapEntry *entries;
  uint32_t used, capacity; // of entries, removed ones included
  uint32_t first;          // the entries before this have all been removed
  uint32_t walked;         // where a `for` is likely to go on
  uint64_t next_serial;
  double origin; // the first entry's key, if all count up from it; or else NaN
} Map;

// `shape` is its struct's number in the VM, and `count` the number of fields.
typedef struct {
  Object header;
  Value fields[];
} Instance;

// `count` is the number of captures.
typedef struct {
  Object header;
  Function *function;
  Value captures[];
} Closure;

typedef struct {
  Object header;
  Value value;
} Cell;

typedef enum : uint8_t { STATUS_ALIVE, STATUS_DONE, STATUS_CANCELLED, STATUS_FAILED } Status;

// What a script holds of a task, and all of the task's state that most tasks never need. It is
// made on first use and outlives the task's record. `shape` is a Status; `count` counts pauses.
typedef struct Handle {
  Object header;
  Task *task; // null once its record has been released
  struct Handle *parent;
  Value value;    // published, or the result
  Link *children; // live ones, youngest first, by Task.sibling
  Link *joiners;  // by Task.link
  Link *watchers; // by Watcher.link
} Handle;

typedef struct {
  Object header;
  Batch *waiters; // a roster
} Signal;

typedef struct {
  Array items;
  Link *waiters; // an age heap
} Queue;

// An object's interest in a task's end.
typedef struct {
  Link link; // in the task's handle's watchers
  Object *subject;
} Watcher;

typedef struct {
  Watcher watcher; // linked while both tasks are alive
  Handle *handle;
} Watched;

// One task's wait for several, in `race` or `join [t, u]`. `count` is how many.
typedef struct Watch {
  Object header;
  Task *waiter;
  Handle *winner;     // the first to end
  uint32_t awaited;   // how many more must end
  uint32_t cancelled; // how many a race has dealt with since
  // The task's last pause if that was a sleep in seconds, with its deadline counted from now. It
  // gets these back if the race did not have to pause.
  uint8_t earlier_wait;
  int64_t earlier_due;
  Watched watched[];
} Watch;

// A task's wait in a native.
typedef struct {
  Object header;
  Watcher watcher;
  Handle *handle;
  mt_ticket number;
} Ticket;

typedef enum : uint8_t {
  OBJECT_IS_LIVE,
  OBJECT_IS_RETIRED, // released, while its bound tasks clean up
  OBJECT_IS_COPIED,  // the same, but the host has had its data back
  OBJECT_IS_DEAD,
} Life;

enum { SHAPE_BITS = 14, DEAD_SHAPE = (1 << SHAPE_BITS) - 1 };

// It is tagged as an instance, and its header's `shape` is the same until it dies. Then that
// matches no cache, so a field that is found needs no other check. `count` is its place in the VM's
// list.
typedef struct HostObject {
  Object header;
  void *data;
  Watcher owner;
  uint64_t id;
  union {
    struct HostObject *next; // in its bucket, while it is live
    uint64_t next_bound;     // the serial of the next task to cancel, once it is not
  };
  Map *bound; // its keys are handles
  uint16_t shape;
  Life life;
} HostObject;

static inline Object *as_object(Value value) { return as_pointer(value); }
static inline String *as_string(Value value) { return as_pointer(value); }
static inline Array *as_array(Value value) { return as_pointer(value); }
static inline Map *as_map(Value value) { return as_pointer(value); }
static inline Instance *as_instance(Value value) { return as_pointer(value); }
static inline HostObject *as_host_object(Value value) { return as_pointer(value); }
static inline Closure *as_closure(Value value) { return as_pointer(value); }
static inline Cell *as_cell(Value value) { return as_pointer(value); }
static inline Handle *as_handle(Value value) { return as_pointer(value); }
static inline Signal *as_signal(Value value) { return as_pointer(value); }
static inline Queue *as_queue(Value value) { return as_pointer(value); }

static inline bool is_other(Value value, ObjectKind kind) {
  return has_tag(value, TAG_OTHER) && as_object(value)->kind == kind;
}

static inline bool is_string(Value value) { return has_tag(value, TAG_STRING); }
static inline bool is_array(Value value) { return has_tag(value, TAG_ARRAY); }
static inline bool is_map(Value value) { return has_tag(value, TAG_MAP); }
static inline bool is_instance(Value value) { return has_tag(value, TAG_INSTANCE); }
static inline bool is_closure(Value value) { return has_tag(value, TAG_CLOSURE); }
static inline bool is_cell(Value value) { return is_other(value, OBJECT_CELL); }
static inline bool is_handle(Value value) { return is_other(value, OBJECT_HANDLE); }
static inline bool is_signal(Value value) { return is_other(value, OBJECT_SIGNAL); }
static inline bool is_queue(Value value) { return is_other(value, OBJECT_QUEUE); }

static inline bool is_host_object(Value value) {
  return is_instance(value) && as_object(value)->kind == OBJECT_HOST;
}

// Of an instance or a host object.
static inline uint32_t shape_of(Value value) {
  return is_host_object(value) ? as_host_object(value)->shape : as_object(value)->shape;
}

// An object that has just been made, or NO_MEMORY if it could not be.
static inline Value new_value(Tag tag, const void *object) {
  return object ? tagged_value(tag, object) : NO_MEMORY;
}

#endif
