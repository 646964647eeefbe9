/* MT: a scripting language for things that happen over time in a game.
 *
 * A host compiles a script to bytecode, loads that into a VM, and steps the VM once a frame.
 * The library has no global state. It never prints, exits, opens a file or reads a clock: it asks
 * its host, through callbacks that all carry a `user` pointer. All text is UTF-8. */
#ifndef MT_MTVM_H
#define MT_MTVM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define MT_VERSION "0.1.0"

#if defined(__GNUC__) && !defined(_WIN32)
#define MT_API __attribute__((visibility("default")))
#else
#define MT_API
#endif

/* ---- Results and memory ---------------------------------------------------------------------- */

typedef enum mt_result {
  MT_OK,
  MT_ERROR_MEMORY,  /* The allocator or the memory cap refused. */
  MT_ERROR_COMPILE, /* The source has errors; each was reported as a diagnostic. */
  MT_ERROR_FORMAT,  /* The bytes are not bytecode, are damaged, or come from a newer MT. */
  MT_ERROR_LINK,    /* The program needs something that the host has not supplied. */
  MT_ERROR_STATE,   /* The call is not allowed at this moment. */
  MT_ERROR_RANGE,   /* A number is outside what the call accepts. */
  MT_STOPPED        /* `mt_stop` cut the step short. */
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

/* Any script value. Its bits are private. */
typedef struct mt_value {
  uint64_t bits;
} mt_value;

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
  size_t memory_limit; /* Bytes that the VM may hold; 0 for no limit. */
  uint64_t budget;     /* Work allowed in one frame; 0 for no limit. */
  uint64_t seed;       /* Of `random`. */
  double frame_rate;   /* Frames a second: from 1 to 10,000. */

  /* One call for each `print`. The text ends in a newline and is followed by a NUL. */
  void (*print)(void *user, const char *text, size_t size);
  void (*error)(void *user, const mt_error *error);
  void *user;

  const char *const *args; /* What `args()` gives. They must last as long as the VM. */
  int arg_count;

  /* For testing MT itself. Neither changes a result. */
  bool unfused;          /* Run every instruction alone. */
  bool stress_collector; /* Collect at every chance. */
} mt_config;

/* 1 GiB, a budget of 500 million, seed 0, 60 frames a second, and no callbacks. */
MT_API mt_config mt_default_config(void);

/* Gives NULL if there is no memory or the config is out of range. NULL means the default config. */
MT_API mt_vm *mt_new(const mt_config *config);

/* Frees everything. No `defer` block runs. */
MT_API void mt_free(mt_vm *vm);

/* Why the VM's last call that did not give MT_OK went wrong. */
MT_API const char *mt_last_error(const mt_vm *vm);

/* Verifies the bytecode and copies it in. Its top level starts in the next step.
 * A VM holds one program. */
MT_API mt_result mt_load(mt_vm *vm, const void *bytecode, size_t size);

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
 * finishes the same frame. This is the one call that is safe from another thread or a signal. */
MT_API void mt_stop(mt_vm *vm);

/* ---- Looking inside -------------------------------------------------------------------------- */

typedef struct mt_task_info {
  size_t depth;        /* 0 for a child of `root()`. */
  mt_place place;      /* Where it stands. */
  const char *waiting; /* What for: "a signal", "its children", "a sleep that never ends"... */
  bool paused;
} mt_task_info;

/* Visits every live task, parents before their children. Only between frames. */
MT_API mt_result mt_each_task(mt_vm *vm, void (*visit)(void *user, const mt_task_info *task),
                              void *user);

typedef struct mt_stats {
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
