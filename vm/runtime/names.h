// The VM's tables of names. They only grow, so a name keeps its slot for as long as the VM lives,
// whichever version of the program is using it.
#ifndef MT_RUNTIME_NAMES_H
#define MT_RUNTIME_NAMES_H

#include "bytecode/image.h"
#include "runtime/heap.h"

typedef struct Native Native;

// A function and a variable of one name are two globals, so code may rely on which it has.
typedef struct Global {
  Value value;        // first, so that a slot's pointer to it is one to the global
  Function *function; // the closure's, for a function
  String *name;
  GlobalKind kind;
  bool is_current;    // the VM's program has it
  bool is_constant;   // as the last reload found
  bool awaits_reload; // it is new, and no reload has yet managed to initialise it
} Global;

static inline void set_global(Global *global, Value value, bool awaits_reload) {
  global->value = value;
  global->function = is_closure(value) ? as_closure(value)->function : nullptr;
  global->awaits_reload = awaits_reload;
}

typedef struct {
  uint16_t id; // 0 in an empty place
  uint16_t field;
  Global *method; // null for a field
} Member;

typedef struct {
  uint16_t offset;
  uint8_t type; // an mt_field_type
  bool read_only;
} HostField;

static inline size_t host_field_size(const HostField *field) {
  return field->type == MT_DOUBLE ? sizeof(double) : field->type == MT_BOOL ? sizeof(bool) : 4;
}

typedef struct {
  const char *name; // as the host wrote it
  void (*disown)(void *user, uint64_t id, void *data);
  void *user;
  size_t size; // to the end of its last field
  HostField fields[];
} HostStruct;

// Two versions of a struct with different fields are two of these.
typedef struct {
  Member *members; // hashed by id, which needs no mixing; never more than half full
  uint32_t mask;
  uint16_t member_count, field_count;
  uint16_t *fields; // their member ids, in order
  String *full_name, *name;
  HostStruct *host;  // null for a script's struct
  uint16_t namesake; // the shape of an earlier struct of this name, or 0
} StructType;

static inline const Member *find_member(const StructType *type, uint32_t id) {
  for (uint32_t at = id;; at++) {
    const Member *member = &type->members[at & type->mask];
    if (LIKELY(member->id == id)) return member;
    if (member->id == 0) return nullptr;
  }
}

typedef enum {
  TABLE_VARIABLES,
  TABLE_FUNCTIONS,
  TABLE_STRUCTS,
  TABLE_HOST_STRUCTS,
  TABLE_MEMBERS,
  TABLE_NATIVES,
  TABLE_COUNT,
} Table;

// Each table gives a name's index in its list. Item 0 of each list is unused.
typedef struct {
  Arena arena;
  LIST(Global *) globals;
  LIST(StructType) structs;
  LIST(String *) members;
  LIST(Native *) natives;
  Map *tables[TABLE_COUNT];
} Names;

bool mt_names_init(mt_vm *vm);
void mt_names_free(mt_vm *vm);

// Gives the index, or 0.
uint32_t mt_names_find(const mt_vm *vm, Table table, Text name);

// These find the name or add it. They give 0 or null if there is no memory or the table is full.
Global *mt_names_global(mt_vm *vm, String *name, bool is_function);
uint16_t mt_names_member(mt_vm *vm, String *name);

// The fields are member ids, and all differ. `host` is null for a script's struct.
uint16_t mt_names_struct(mt_vm *vm, String *name, const uint16_t *fields, uint32_t count,
                         HostStruct *host);

// Does nothing if the struct has a member of that name.
bool mt_names_add_method(mt_vm *vm, uint32_t shape, uint16_t member, Global *method);

bool mt_names_add_native(mt_vm *vm, String *name, Native *native);

// What a script calls a global or a struct: the part of its name after the last colon.
Text mt_short_name(const String *name);

// Whether any of these member ids is there twice.
bool mt_names_repeat(const uint16_t *members, uint32_t count);

#endif
