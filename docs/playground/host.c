// The compiler, one VM and its stage, as a WebAssembly module. src/worker.ts is the other side.
// To start again, the page makes a new instance, so nothing here is freed for that.
#include "mtvm.h"
#include "stage/stage.h"

#include <stdlib.h>

// NOLINTBEGIN(misc-use-internal-linkage): the page calls what is exported.
#define EXPORT(name) __attribute__((export_name(#name))) name
#define IMPORT(name) __attribute__((import_module("page"), import_name(#name))) page_##name

void IMPORT(print)(const char *text, size_t size);
// Line 0 is no line. The span is in bytes; one that starts at -1 is the whole line.
void IMPORT(problem)(bool is_error, const char *message, const char *hint, int line, int span_start,
                     int span_size);
void IMPORT(picture)(const uint8_t *pixels, int width, int height);

// A tab has less to spare than a game, and an endless loop should fail within a moment.
enum { MEMORY_LIMIT = 256 << 20, BUDGET = 20 * 1000 * 1000 };

static const char script_name[] = "script.mt";

static mt_vm *vm;
static Stage *stage;
static StageCanvas *canvas;
static bool is_loaded;

static void report(const char *message, int line) {
  page_problem(true, message, nullptr, line, -1, 0);
}

static bool is_script(const char *file) { return strcmp(file, script_name) == 0; }

static void on_print(void *, const char *text, size_t size) { page_print(text, size - 1); }

// A failure within the stage's module is shown at the script's call of it.
static void on_error(void *, const mt_error *error) {
  int line = 0;
  for (int i = 0; !line && i < error->call_count + error->spawn_count; i++) {
    mt_place place = i < error->call_count ? error->calls[i] : error->spawns[i - error->call_count];
    if (is_script(place.file)) line = place.line;
  }
  report(error->message, line);
}

static void on_diagnostic(void *, const mt_diagnostic *found) {
  page_problem(found->is_error, found->message, found->hint,
               is_script(found->file) ? found->line : 0, (int)found->span_start,
               (int)found->span_size);
}

static const char *on_import(void *, mt_source *source, bool is_module) {
  if (!is_module) return "the playground holds only one file";
  if (strcmp(source->name, "stage") != 0) return "the only module here is 'stage'";
  *source = stage_module;
  return nullptr;
}

void EXPORT(start)(int canvas_width) {
  mt_config config = mt_default_config();
  config.memory_limit = MEMORY_LIMIT;
  config.budget = BUDGET;
  config.print = on_print;
  config.error = on_error;
  vm = mt_new(&config);
  stage = stage_new();
  canvas = stage_canvas_new(canvas_width);
  if (!vm || !stage || !canvas || stage_define(stage, vm) != MT_OK) abort();
}

// src/protocol.ts lists these two in the same order.
typedef enum { PHASE_EMPTY, PHASE_RUNNING, PHASE_ENDED, PHASE_STUCK } Phase;
typedef enum { LOAD_INVALID, LOAD_STARTED, LOAD_RELOADED, LOAD_REFUSED } Load;

Phase EXPORT(phase)() {
  if (!is_loaded) return PHASE_EMPTY;
  if (mt_task_count(vm) == 0) return PHASE_ENDED;
  return mt_idle_frames(vm) == MT_FOREVER ? PHASE_STUCK : PHASE_RUNNING;
}

static Load load_bytecode(mt_bytes bytecode) {
  if (!is_loaded) {
    is_loaded = mt_load(vm, bytecode.data, bytecode.size) == MT_OK;
    if (!is_loaded) report(mt_last_error(vm), 0);
    return is_loaded ? LOAD_STARTED : LOAD_INVALID;
  }
  if (phase() != PHASE_RUNNING) return LOAD_REFUSED;
  mt_result result = mt_reload(vm, bytecode.data, bytecode.size);
  return result == MT_OK || result == MT_ERROR_SCRIPT ? LOAD_RELOADED : LOAD_REFUSED;
}

// Where the page writes a script, for `load` to take.
char *EXPORT(room_for)(size_t size) {
  char *room = malloc(size + 1);
  if (!room) abort();
  return room;
}

Load EXPORT(load)(char *text, size_t size) {
  mt_compile_options options = {.import = on_import, .report = on_diagnostic};
  mt_bytes bytecode;
  mt_result result = mt_compile(&(mt_source){script_name, text, size}, &options, &bytecode);
  free(text);
  if (result == MT_ERROR_MEMORY) report("out of memory while compiling", 0);
  if (result != MT_OK) return LOAD_INVALID;
  Load outcome = load_bytecode(bytecode);
  mt_bytes_free(&bytecode);
  return outcome;
}

const char *EXPORT(refusal)() {
  return phase() == PHASE_RUNNING ? mt_last_error(vm) : "the program had ended";
}

void EXPORT(step)(uint8_t keys) {
  if (phase() != PHASE_RUNNING) return;
  if (!stage_begin_frame(stage, keys)) abort();
  if (mt_step(vm) != MT_OK) report(mt_last_error(vm), 0);
}

void EXPORT(draw)() {
  if (!stage_is_open(stage)) return;
  stage_draw(stage, canvas);
  page_picture(canvas->pixels, canvas->width, canvas->height);
}

double EXPORT(frame_count)() { return (double)mt_get_stats(vm).frames; }
size_t EXPORT(task_count)() { return mt_task_count(vm); }
// NOLINTEND(misc-use-internal-linkage)
