/* MT: a scripting language for things that happen over time in a game.
 *
 *   mt_vm *vm = mt_new(&config);            make a VM,
 *   mt_define_function(vm, "play", ...);    give it what the script declares `extern`,
 *   mt_load(vm, bytecode, size);            load a program,
 *   mt_step(vm);                            step it once a frame,
 *   mt_free(vm);                            and free it.
 *
 * The library has no global state: separate VMs may run on separate threads. It never prints,
 * exits, opens a file, reads a clock or calls `longjmp`. It asks its host, through callbacks that
 * all carry a `user` pointer and, but for the allocator, may call back into the VM. Neither the
 * locale nor the floating-point mode changes a result; callbacks run in the default mode, and must
 * not throw, jump out or leave floating-point traps on. All text is UTF-8, and is copied unless a
 * comment says otherwise. */
#ifndef MT_MTVM_H
#define MT_MTVM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

#define MT_VERSION "0.1.0"

#if defined(__GNUC__) && !defined(_WIN32)
#define MT_API __attribute__((visibility("default")))
#define MT_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#else
#define MT_API
#define MT_PRINTF(format_at, first_at)
#endif

/* ---- Results and memory ---------------------------------------------------------------------- */

typedef enum mt_result {
  MT_OK,
  MT_ERROR_MEMORY,    /* The allocator or the memory cap refused. */
  MT_ERROR_COMPILE,   /* The source has errors; each was reported as a diagnostic. */
  MT_ERROR_FORMAT,    /* The bytes are of another kind, are damaged, or come from a newer MT. */
  MT_ERROR_LINK,      /* The program needs something that the host has not supplied. */
  MT_ERROR_STATE,     /* The call is not allowed at this moment. */
  MT_ERROR_VALUE,     /* An argument has the wrong type, or is out of range. */
  MT_ERROR_NOT_FOUND, /* There is no such name, object or ticket. */
  MT_ERROR_EXPIRED,   /* The value was not kept, or has been dropped. */
  MT_ERROR_SCRIPT,    /* The script function failed or was cancelled. */
  MT_STOPPED          /* `mt_stop` cut the step or the call short. */
} mt_result;

/* Like `realloc`, with the old size. A `new_size` of 0 frees, and must not fail. Blocks must be
 * aligned as `malloc` aligns them. A null `resize` stands for the C library's allocator. */
typedef struct mt_allocator {
  void *(*resize)(void *user, void *block, size_t old_size, size_t new_size);
  void *user;
} mt_allocator;

/* Bytes that the library made and the host now owns. */
typedef struct mt_bytes {
  void *data;
  size_t size;
  mt_allocator allocator;
} mt_bytes;

MT_API void mt_bytes_free(mt_bytes *bytes);

/* ---- Compiling ------------------------------------------------------------------------------- */

typedef struct mt_source {
  const char *name; /* What messages and bytecode call the file, such as "enemies/boss.mt". */
  const char *text;
  size_t size;
} mt_source;

/* A compile error or warning. Its strings last until the callback returns. */
typedef struct mt_diagnostic {
  bool is_error;
  bool is_incomplete; /* The file ends in the middle of something: a console reads on. */
  const char *file;
  int line, column; /* From 1. Columns count code points. */
  const char *message;
  const char *hint;      /* How to put it right, or NULL. */
  const char *line_text; /* The line at fault: `line_size` bytes of UTF-8, not terminated. */
  size_t line_size;
  size_t span_start, span_size; /* The bytes of that line to point at. */
} mt_diagnostic;

/* All zero is a valid choice: no imports, no messages, the C library's allocator. */
typedef struct mt_compile_options {
  /* Supplies an imported file. `source->name` arrives as its path from the main script's folder,
   * or, for `import name`, as that name with `is_module` set. Fill in `text` and `size`, and
   * return NULL, or else return why not. Where several paths lead to one file, replace `name` with
   * the same one for all. The compiler copies all of these before it next calls the host. */
  const char *(*import)(void *user, mt_source *source, bool is_module);
  void (*report)(void *user, const mt_diagnostic *diagnostic);
  void *user;
  bool strip; /* Leave out file names, line numbers and the names of local variables. */
  mt_allocator allocator;
} mt_compile_options;

/* Compiles a script and its imports. The same sources always give the same bytes.
 * `options` may be NULL. */
MT_API mt_result mt_compile(const mt_source *source, const mt_compile_options *options,
                            mt_bytes *bytecode);

/* Whether the bytes start as bytecode does. No source text does. */
MT_API bool mt_is_bytecode(const void *bytes, size_t size);

/* ---- The VM ---------------------------------------------------------------------------------- */

typedef struct mt_vm mt_vm;

/* A task that is waiting in a native: see `mt_park`. Never 0. */
typedef uint64_t mt_ticket;

/* A place in a script. Stripped bytecode gives an empty `file` and line 0. */
typedef struct mt_place {
  const char *function; /* "top level" and "spawn block" for those. */
  const char *file;
  int line;
} mt_place;

/* A task's failure. Everything in it lasts until the callback returns. */
typedef struct mt_error {
  const char *message;
  const mt_place *calls; /* Innermost first. Never empty: calls[0] is where it failed. */
  int call_count;
  int calls_omitted;      /* How many more calls there are, outside the last one. */
  const mt_place *spawns; /* Where the task was spawned, then its parent, and so on. */
  int spawn_count;
  bool spawns_omitted;
} mt_error;

typedef struct mt_config {
  mt_allocator allocator;
  size_t memory_limit; /* Bytes that the VM may hold; 0 for no limit. It needs about 300 KB. */
  uint64_t budget;     /* Work allowed in one frame; 0 for no limit. */
  uint64_t seed;       /* Of `random`. */
  double frame_rate;   /* Frames a second: from 1 to 10,000. */

  /* One call for each `print`. The text ends in a newline and is followed by a NUL. */
  void (*print)(void *user, const char *text, size_t size);
  /* A task has failed. Without this callback, it fails silently. */
  void (*error)(void *user, const mt_error *error);
  /* A parked task has ended, so its ticket will never be needed. */
  void (*abandoned)(void *user, mt_ticket ticket);
  /* For a profiler: see `mt_request_sample`. With this set, calls are a little slower. */
  void (*sample)(void *user, unsigned requests);
  void *user;

  const char *const *args; /* What `args()` gives. */
  int arg_count;

  /* For testing MT itself. Neither changes a result. */
  bool unfused;          /* Run every instruction alone. */
  bool stress_collector; /* Collect at every chance. */
} mt_config;

/* 1 GiB, a budget of 500 million, seed 0, 60 frames a second, and no callbacks. */
MT_API mt_config mt_default_config(void);

/* Gives NULL if there is no memory or the config is out of range. NULL means the default config. */
MT_API mt_vm *mt_new(const mt_config *config);

/* Frees everything. No `defer` block or callback runs: for those, first cancel the root task. Not
 * from within a callback. */
MT_API void mt_free(mt_vm *vm);

/* The config's `user`. */
MT_API void *mt_user(const mt_vm *vm);

/* Why the last call that gave an error did so. The text lasts until the next call. */
MT_API const char *mt_last_error(const mt_vm *vm);

/* Verifies the bytecode, links it with what the host has defined, and copies it in. Its top level
 * starts in the next step. A link error names every missing or mismatched `extern`, one to a line.
 * A VM holds one program: see `mt_reload`. */
MT_API mt_result mt_load(mt_vm *vm, const void *bytecode, size_t size);

/* `mt_compile` and then `mt_load`. The compile errors are also in `mt_last_error`. A host that
 * calls neither this nor `mt_compile`, and links statically, holds no compiler code. */
MT_API mt_result mt_load_source(mt_vm *vm, const mt_source *source,
                                const mt_compile_options *options);

/* ---- Frames ---------------------------------------------------------------------------------- */

/* Runs one frame, 1 / frame_rate seconds after the last. The first is frame 0, at time 0.
 * A task that fails is no error of the step: it goes to the `error` callback. */
MT_API mt_result mt_step(mt_vm *vm);

/* The same, `seconds` after the last frame. */
MT_API mt_result mt_step_by(mt_vm *vm, double seconds);

/* How many tasks are alive. */
MT_API size_t mt_task_count(const mt_vm *vm);

#define MT_FOREVER UINT64_MAX

/* How many of the coming calls of `mt_step` are sure to run no task. MT_FOREVER if only the host
 * can wake one. */
MT_API uint64_t mt_idle_frames(const mt_vm *vm);

/* Lets that many idle frames, or fewer, go by at once. */
MT_API mt_result mt_skip(mt_vm *vm, uint64_t frames);

/* Makes the step in progress, or else the next one, return MT_STOPPED soon. The step after that
 * finishes the same frame, with the same results. A long `mt_call` cannot be finished later, so it
 * fails. This is the one call that is safe from another thread or a signal handler. */
MT_API void mt_stop(mt_vm *vm);

/* ---- Values ---------------------------------------------------------------------------------- */

/* Any script value, passed by value. Its bits are private.
 *
 * Who owns what: nil, bools and numbers are plain data. Any other value is lent by its VM: within a
 * callback until that returns, and elsewhere until the next step. `mt_keep` makes one last. To use
 * a value after its time is safe, and gives MT_ERROR_EXPIRED. It is no use to another VM.
 *
 * A function that gives a value gives an error value if it fails, and passes on any error value
 * that it is given. So calls can be nested, and checked once with `mt_check`. */
typedef struct mt_value {
  uint64_t bits;
} mt_value;

static inline mt_value mt_nil(void) {
  mt_value value = {UINT64_MAX};
  return value;
}

static inline mt_value mt_bool(bool truth) {
  mt_value value = {UINT64_MAX - (truth ? 2U : 1U)};
  return value;
}

static inline mt_value mt_number(double number) {
  mt_value value;
  memcpy(&value, &number, sizeof value);
  if (value.bits << 1 > UINT64_C(0x7ff) << 53) value.bits = UINT64_C(0x7ff8) << 48; /* one NaN */
  return value;
}

/* MT_OK, or the error that an error value stands for. */
static inline mt_result mt_check(mt_value value) {
  return ~value.bits - 16 <= MT_STOPPED ? (mt_result)(~value.bits - 16) : MT_OK;
}

static inline bool mt_is_nil(mt_value value) { return value.bits == UINT64_MAX; }

/* As `if` sees it; an error value is false. */
static inline bool mt_to_bool(mt_value value) {
  return value.bits < UINT64_MAX - 1 && mt_check(value) == MT_OK;
}

/* NaN for what is no number. */
static inline double mt_to_number(mt_value value) {
  double number;
  memcpy(&number, &value, sizeof number);
  return number;
}

typedef enum mt_type {
  MT_TYPE_ERROR, /* An error value, or one that has expired. */
  MT_TYPE_NIL,
  MT_TYPE_BOOL,
  MT_TYPE_NUMBER,
  MT_TYPE_STRING,
  MT_TYPE_ARRAY,
  MT_TYPE_MAP,
  MT_TYPE_FUNCTION,
  MT_TYPE_TASK,
  MT_TYPE_SIGNAL,
  MT_TYPE_QUEUE,
  MT_TYPE_STRUCT,
  MT_TYPE_OBJECT /* A host object: see `mt_object`. */
} mt_type;

MT_API mt_type mt_type_of(mt_vm *vm, mt_value value);

/* `==`. Two `mt_value`s for one thing may differ in their bits. */
MT_API bool mt_equal(mt_vm *vm, mt_value a, mt_value b);

/* Gives the same value, in a form that lasts until it is passed to `mt_drop`. */
MT_API mt_value mt_keep(mt_vm *vm, mt_value value);
MT_API mt_result mt_drop(mt_vm *vm, mt_value kept);

/* Ends every loan, as a step does: for a host that goes a long way without one. */
MT_API mt_result mt_end_loans(mt_vm *vm);

MT_API mt_value mt_string(mt_vm *vm, const char *text);
MT_API mt_value mt_string_sized(mt_vm *vm, const char *text, size_t size);

/* A string's bytes, followed by a NUL, for as long as the value lasts; NULL if it is no string.
 * `size` may be NULL. */
MT_API const char *mt_to_string(mt_vm *vm, mt_value string, size_t *size);

/* Any value as a string, as `str` gives it. */
MT_API mt_value mt_str(mt_vm *vm, mt_value value);

MT_API mt_value mt_array(mt_vm *vm, const mt_value *items, size_t count);
MT_API mt_value mt_map(mt_vm *vm);

/* These do what a script's `x[key]`, `len`, `push`, `remove` and `keys` do. `mt_length` gives -1
 * for an error. */
MT_API mt_value mt_get(mt_vm *vm, mt_value container, mt_value key);
MT_API mt_result mt_set(mt_vm *vm, mt_value container, mt_value key, mt_value item);
MT_API int mt_length(mt_vm *vm, mt_value container);
MT_API mt_result mt_push(mt_vm *vm, mt_value array, mt_value item);
MT_API mt_value mt_remove(mt_vm *vm, mt_value container, mt_value key);
MT_API mt_value mt_keys(mt_vm *vm, mt_value map);

/* `x.name`. To make a struct, call the global of its name. */
MT_API mt_value mt_get_field(mt_vm *vm, mt_value instance, const char *name);
MT_API mt_result mt_set_field(mt_vm *vm, mt_value instance, const char *name, mt_value value);

/* A top-level name: "speed" in the main script, "enemies/boss.mt:speed" in an import. Functions are
 * there once the program is loaded, and variables once a step has run their declaration. Only a
 * `var` can be set. */
MT_API mt_value mt_get_global(mt_vm *vm, const char *name);
MT_API mt_result mt_set_global(mt_vm *vm, const char *name, mt_value value);

/* ---- Calls and tasks ------------------------------------------------------------------------- */

/* Runs a script function to its end, now, and gives its result. It cannot pause. What it spawns
 * belongs to the task whose native made the call, or else to the root. A failure also goes to the
 * `error` callback. Calls from natives nest up to MT_MAX_NESTING deep. */
MT_API mt_value mt_call(mt_vm *vm, mt_value function, const mt_value *args, int count);
MT_API mt_value mt_call_method(mt_vm *vm, mt_value instance, const char *name, const mt_value *args,
                               int count);

#define MT_MAX_NESTING 64

/* `spawn function(args) in parent`; a nil parent is the root. Gives the task, which starts in the
 * next step, or later in this one. */
MT_API mt_value mt_spawn(mt_vm *vm, mt_value function, const mt_value *args, int count,
                         mt_value parent);

/* The task of the script's top level; the root; and in a native, the task that called it. */
MT_API mt_value mt_main_task(mt_vm *vm);
MT_API mt_value mt_root_task(mt_vm *vm);
MT_API mt_value mt_current_task(mt_vm *vm);

/* As in a script. `mt_cancel` runs the `defer` blocks before it returns, but a task that is in a
 * native, and any older task that ends with it, run theirs when that native has returned. */
MT_API mt_result mt_cancel(mt_vm *vm, mt_value task);
MT_API mt_result mt_pause(mt_vm *vm, mt_value task);
MT_API mt_result mt_resume(mt_vm *vm, mt_value task);

typedef enum mt_status {
  MT_NOT_A_TASK,
  MT_RUNNING,
  MT_PAUSED,
  MT_DONE,
  MT_CANCELLED,
  MT_FAILED
} mt_status;

MT_API mt_status mt_task_status(mt_vm *vm, mt_value task);

/* What it last published with `yield v`, or its result. */
MT_API mt_value mt_task_value(mt_vm *vm, mt_value task);

MT_API mt_value mt_signal(mt_vm *vm);
MT_API mt_value mt_queue(mt_vm *vm);
MT_API mt_result mt_emit(mt_vm *vm, mt_value signal_or_queue, mt_value item);

/* ---- Natives: `extern fn` -------------------------------------------------------------------- */

/* It gets one argument for each parameter, already checked. To fail the task, return an error
 * value: one from `mt_raise`, or from any call that went wrong. */
typedef mt_value (*mt_native)(mt_vm *vm, const mt_value *args, void *user);

#define MT_MAX_PARAMETERS 32

/* Supplies `extern fn name`, before the program is loaded. One in the host module `audio` is named
 * "audio.name". `parameters` gives their types, such as "string, number?, Ship": any name that
 * `type` gives, a host struct that has been defined, "int" (a whole number that fits `int32_t`) or
 * "any". A `?` allows nil too. */
MT_API mt_result mt_define_function(mt_vm *vm, const char *name, const char *parameters,
                                    mt_native native, void *user);

/* An error value, with a message formatted by `vsnprintf`. */
MT_API mt_value mt_raise(mt_vm *vm, const char *format, ...) MT_PRINTF(2, 3);

/* Called in a native: when that returns, its task waits until `mt_wake` gives it the result, or it
 * ends first and the config's `abandoned` hears of it. Gives 0 if the task cannot pause; the native
 * should then return `mt_raise`. */
MT_API mt_ticket mt_park(mt_vm *vm);
MT_API mt_result mt_wake(mt_vm *vm, mt_ticket ticket, mt_value result);

/* ---- Host objects: `extern struct` ----------------------------------------------------------- */

/* A script that stores what does not fit, such as 0.5 in an MT_INT32, fails. */
typedef enum mt_field_type { MT_DOUBLE, MT_FLOAT, MT_INT32, MT_UINT32, MT_BOOL } mt_field_type;

typedef struct mt_field {
  const char *name;
  mt_field_type type;
  size_t offset; /* Below 65,536. */
  bool read_only;
} mt_field;

/* A member of the wrong size for `type`, such as a `float` for MT_DOUBLE, does not compile. */
#define MT_FIELD(Struct, member, type) \
  {#member, type, MT_CHECKED_OFFSET(Struct, member, type), false}
#define MT_READ_ONLY_FIELD(Struct, member, type) \
  {#member, type, MT_CHECKED_OFFSET(Struct, member, type), true}

#define MT_FIELD_SIZE(type) ((type) == MT_DOUBLE ? 8U : (type) == MT_BOOL ? 1U : 4U)
#define MT_CHECKED_OFFSET(Struct, member, type) \
  (offsetof(Struct, member) *                   \
   sizeof(char[sizeof(((Struct *)0)->member) == MT_FIELD_SIZE(type) ? 1 : -1]))

typedef struct mt_struct {
  const char *name; /* "Ship", or "stage.Sprite" in the host module `stage`. */
  const mt_field *fields;
  int field_count;
  /* If not NULL, hears that the VM has let go of an object that a task owned: see `mt_own`. */
  void (*disown)(void *user, uint64_t id, void *data);
  void *user;
} mt_struct;

/* Describes a C struct, before the program is loaded. Scripts read and write its fields in place.
 */
MT_API mt_result mt_define_struct(mt_vm *vm, const mt_struct *description);

/* The object of this struct with this id, which the host chooses. It is made on first use, and
 * lasts until it is released; `data` stays the host's. If the C struct moves, call this again. */
MT_API mt_value mt_object(mt_vm *vm, const char *struct_name, uint64_t id, void *data);

/* Cancels the tasks that are bound to the object, whose `defer` blocks can still read it. After
 * this the VM never touches `data`, a script that uses the object fails, and the id is free again.
 * The C struct must not move meanwhile. `defer` blocks that have to wait, as in `mt_cancel`, see a
 * copy of it, for which `mt_to_object` gives NULL. `disown` is not called. */
MT_API mt_result mt_release(mt_vm *vm, const char *struct_name, uint64_t id);

/* Releases the object once the task has ended and cleaned up, and then calls `disown`. It has one
 * owner: the last to be given. */
MT_API mt_result mt_own(mt_vm *vm, mt_value task, mt_value object);

/* The object's `data`; NULL if it is no host object, or has been released. `id` may be NULL. */
MT_API void *mt_to_object(mt_vm *vm, mt_value object, uint64_t *id);

/* ---- Saving, restoring and reloading ----------------------------------------------------------
 */

/* All of these are for between frames, and not from within a callback. */

/* All zero is a valid choice. */
typedef struct mt_save_options {
  /* For rollback. Such a snapshot restores only into a VM that is running the same program. */
  bool without_code;
  /* Bytes of the host's own, to go in the same file and under the same checksum. */
  const void *extra;
  size_t extra_size;
} mt_save_options;

/* Saves the whole VM. Equal states give equal bytes, on every machine. Of a host object it saves
 * the id: the fields are the host's to save. `options` may be NULL. */
MT_API mt_result mt_save(mt_vm *vm, const mt_save_options *options, mt_bytes *snapshot);

/* A hash of what `mt_save` would save, for peers to compare. */
MT_API mt_result mt_state_hash(mt_vm *vm, uint64_t *hash);

MT_API bool mt_is_snapshot(const void *bytes, size_t size);

/* Where the host's own bytes lie within a snapshot; NULL if the snapshot is not whole. */
MT_API const void *mt_snapshot_extra(const void *snapshot, size_t size, size_t *extra_size);

/* Gives the `data` of a saved host object, or NULL if the host has no such object. */
typedef void *(*mt_object_finder)(void *user, const char *struct_name, uint64_t id);

/* Puts the saved state in place of the VM's, with its program, frame rate and arguments. The VM
 * needs no program, but must have the natives and structs defined. If this fails, nothing changes.
 *
 * Kept values and tickets mean again what they meant at the save, so a host can save them as plain
 * bytes. What the VM held before is dropped with no `defer` block or callback. A null `find` takes
 * each object's data from the VM's present object of that id. */
MT_API mt_result mt_restore(mt_vm *vm, const void *snapshot, size_t size, mt_object_finder find,
                            void *user);

/* Puts in a new version of the program. New calls run the new code, and calls in progress finish on
 * the old. Variables keep their values, constant `let`s take their new ones, and new variables are
 * initialised as by `mt_call`; the top level does not run again.
 *
 * MT_ERROR_SCRIPT means that the new version is in, but an initialiser failed; the next reload
 * tries it again. After any other error nothing has changed. A version that changes the fields of
 * a struct gives MT_ERROR_LINK. */
MT_API mt_result mt_reload(mt_vm *vm, const void *bytecode, size_t size);
MT_API mt_result mt_reload_source(mt_vm *vm, const mt_source *source,
                                  const mt_compile_options *options);

/* ---- A console ------------------------------------------------------------------------------- */

/* Compiles some text, runs it now as `mt_call` would, and gives the value of its last statement if
 * that is an expression, or else nil. It sees the main script's top-level names and modules. What
 * it declares is added to those, or takes their place, until the next reload or restore; a function
 * is replaced as by a reload. What it spawns belongs to the root. The VM needs no program.
 *
 * After MT_ERROR_SCRIPT or MT_STOPPED its declarations are in, and a variable whose line did not
 * run keeps the value that it had. After a compile or link error nothing has changed. Not from
 * within a callback. */
MT_API mt_value mt_evaluate(mt_vm *vm, const mt_source *source, const mt_compile_options *options);

/* ---- Looking inside -------------------------------------------------------------------------- */

/* None of this costs anything until it is used. The callbacks here may read values, but can run no
 * script code. The strings that they are given last until they return. */

typedef struct mt_task_info {
  uint64_t id;      /* It grows with each spawn. The root's is 0, and a restore gives new ones. */
  size_t depth;     /* 0 for a child of `root()`. */
  const char *name; /* Of the function that it was started on. */
  mt_place place;   /* Where it stands. */
  mt_place origin;  /* Where it was spawned; line 0 if the host did that. */
  const char *waiting; /* What for: "a signal", "its children", "a sleep that never ends"... */
  uint64_t awaited;    /* The id of the task that it joins, or 0. */
  int64_t frames_left; /* Until its `yield` or `sleep` ends, at the nominal rate; or -1. */
  bool paused;
} mt_task_info;

/* Visits every live task, parents before their children. Not from within a callback. */
MT_API mt_result mt_each_task(mt_vm *vm, void (*visit)(void *user, const mt_task_info *task),
                              void *user);

/* Visits the calls of the task that is being visited, innermost first, until `visit` gives false.
 * In a native, or the `print`, `error` or `sample` callback, they are those of the running task. */
MT_API mt_result mt_each_call(mt_vm *vm, bool (*visit)(void *user, const mt_place *call),
                              void *user);

/* Visits the variables of the call that is being visited, in the order of their declaration. The VM
 * lets go of one that the code will never read again; its value is MT_ERROR_EXPIRED. */
MT_API mt_result mt_each_local(mt_vm *vm,
                               void (*visit)(void *user, const char *name, mt_value value),
                               void *user);

/* Asks for one call of the config's `sample`, while the function that is running now still is.
 * Requests that come before that are counted. Safe from a timer's thread or signal handler. */
MT_API void mt_request_sample(mt_vm *vm);

typedef enum mt_event_kind {
  MT_EVENT_SPAWN, /* `place` has the new task's name, and the spawn's file and line. */
  MT_EVENT_TURN,  /* The task starts to run, at `place`. */
  MT_EVENT_TURN_OVER,
  MT_EVENT_DONE, /* These three say how the task has ended. */
  MT_EVENT_CANCELLED,
  MT_EVENT_FAILED,
  MT_EVENT_COLLECT, /* The collector starts a step of work. */
  MT_EVENT_COLLECT_OVER
} mt_event_kind;

typedef struct mt_event {
  mt_event_kind kind;
  uint64_t task, parent; /* Ids. Only a spawn gives the parent. */
  mt_place place;
} mt_event;

/* It is called in the middle of the VM's work, so it may call nothing here but `mt_stop`. */
typedef void (*mt_tracer)(void *user, const mt_event *event);

/* Starts to tell the tracer of every event, or stops if it is NULL. Not from within a callback. */
MT_API mt_result mt_trace(mt_vm *vm, mt_tracer tracer, void *user);

typedef struct mt_stats {
  double frame_rate;
  uint64_t frames; /* Run or skipped. */
  uint64_t work;   /* In the units of the budget. */
  uint64_t tasks_spawned, tasks_failed;
  size_t peak_tasks;
  size_t memory, peak_memory; /* Bytes held from the allocator. */
  uint64_t collections;
} mt_stats;

MT_API mt_stats mt_get_stats(const mt_vm *vm);

#ifdef __cplusplus
}
#endif

#endif
