// Bytecode is untrusted: each rule of the reader, the verifier and the loader refuses with its
// cause.
#include "bytecode/image.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>

#define REG(index) ((index) << 2 | SOURCE_REGISTER)
#define CONST(index) ((index) << 2 | SOURCE_CONSTANT)
#define GLOBAL(index) ((index) << 2 | SOURCE_GLOBAL)
#define I(name, ...) ((Instruction){.op = OP_##name, .operands = {__VA_ARGS__}})
#define HANDLED(at, name, ...) \
  ((Instruction){.op = OP_##name, .operands = {__VA_ARGS__}, .handler = (at)})
#define END I(RETURN, CONST(0))

enum { NAME_A, NAME_B, NAME_ABS, STRING_COUNT };
enum { MAIN, PLAIN, CLOSURE, FUNCTION_COUNT };
enum { VARIABLE, CALLABLE, GLOBAL_COUNT };
enum { OWN_STRUCT, HOST_STRUCT, STRUCT_COUNT };
enum { REGISTERS = 8, LONGEST_BODY = 1024 };

// A sound program with one of everything, for a test to spoil. PLAIN has two parameters, and
// CLOSURE has one, then itself, and one capture.
typedef struct {
  Image image;
  Text strings[STRING_COUNT];
  Constant constant;
  FunctionInfo functions[FUNCTION_COUNT];
  GlobalInfo globals[GLOBAL_COUNT];
  MemberInfo members[2];
  StructInfo structs[STRUCT_COUNT];
  ExternInfo host_function;
  Instruction code[FUNCTION_COUNT][LONGEST_BODY];
  uint32_t lengths[FUNCTION_COUNT];
  LocalInfo local; // of PLAIN
  Text body;       // if set, PLAIN's, already encoded
} Draft;

static Draft draft;

#define SET_LIST(list, array, length) ((list).items = (array), (list).count = (length))

static void start_draft() {
  draft = (Draft){.strings = {text_of("a"), text_of("b"), text_of("abs")},
                  .functions = {[MAIN] = {.register_count = REGISTERS},
                                [PLAIN] = {.fewest = 2, .most = 2, .register_count = REGISTERS},
                                [CLOSURE] = {.flags = FUNCTION_CLOSURE,
                                             .most = 1,
                                             .capture_count = 1,
                                             .register_count = REGISTERS}},
                  .globals = {{NAME_A, GLOBAL_VAR, 0, true, false},
                              {NAME_B, GLOBAL_FUNCTION, PLAIN, false, false}},
                  .members = {{NAME_A, 0}, {NAME_B, CALLABLE}},
                  .structs = {{NAME_A, false, 0, 1, 1}, {NAME_B, true, 0, 1, 0}},
                  .host_function = {NAME_A, 1},
                  .lengths = {1, 1, 1}};
  for (int i = 0; i < FUNCTION_COUNT; i++) draft.code[i][0] = END;
  SET_LIST(draft.image.strings, draft.strings, STRING_COUNT);
  SET_LIST(draft.image.constants, &draft.constant, 1);
  SET_LIST(draft.image.functions, draft.functions, FUNCTION_COUNT);
  SET_LIST(draft.image.globals, draft.globals, GLOBAL_COUNT);
  SET_LIST(draft.image.members, draft.members, 2);
  SET_LIST(draft.image.structs, draft.structs, STRUCT_COUNT);
}

static void set_code(int function, const Instruction *code, size_t size) {
  memcpy(draft.code[function], code, size);
  draft.lengths[function] = (uint32_t)(size / sizeof *code);
}

static Buffer write_draft(Memory *memory) {
  Buffer bodies[FUNCTION_COUNT];
  for (int i = 0; i < FUNCTION_COUNT; i++) {
    Code code = {{draft.code[i], draft.lengths[i], 0}, {&draft.local, i == PLAIN, 0}};
    bodies[i] = (Buffer){.memory = memory};
    mt_code_write(&code, draft.image.stripped, &bodies[i]);
    draft.functions[i].body = mt_buffer_text(&bodies[i]);
  }
  if (draft.body.bytes) draft.functions[PLAIN].body = draft.body;
  Buffer file = {.memory = memory};
  mt_image_write(&draft.image, &file);
  for (int i = 0; i < FUNCTION_COUNT; i++) mt_buffer_free(&bodies[i]);
  return file;
}

static mt_value give_nil(mt_vm *, const mt_value *, void *) { return mt_nil(); }

// Gives why the bytes are refused, or "loads". The copy lets a sanitizer see a read past their end.
static const char *verdict_on(const void *bytes, size_t size) {
  static char cause[200];
  void *copy = memcpy(malloc(size + (size == 0)), bytes, size);
  mt_vm *vm = mt_new(nullptr);
  static const mt_field field = {"a", MT_DOUBLE, 0, false};
  mt_define_struct(vm, &(mt_struct){.name = "b", .fields = &field, .field_count = 1});
  mt_define_function(vm, "a", "any", give_nil, nullptr);
  mt_result result = mt_load(vm, copy, size);
  snprintf(cause, sizeof cause, "%s", result == MT_OK ? "loads" : mt_last_error(vm));
  if (result != MT_OK && (result != MT_ERROR_FORMAT || mt_task_count(vm) > 0))
    cr_assert_fail("result %d: %s", result, cause);
  mt_free(vm);
  free(copy);
  return cause;
}

static void check_draft(const char *cause, int line) {
  Memory memory = mt_memory_new((mt_allocator){}, 0);
  Buffer file = write_draft(&memory);
  const char *given = verdict_on(file.bytes, file.size);
  cr_expect(strstr(given, cause), "line %d: wanted \"%s\", not \"%s\"", line, cause, given);
  mt_buffer_free(&file);
}

#define SET_CODE(function, ...) \
  set_code(function, (Instruction[]){__VA_ARGS__}, sizeof((Instruction[]){__VA_ARGS__}))
#define expect_change(cause, ...) (start_draft(), __VA_ARGS__, check_draft(cause, __LINE__))
#define expect_code(cause, ...) expect_change(cause, SET_CODE(PLAIN, __VA_ARGS__))
#define expect_closure(cause, ...) expect_change(cause, SET_CODE(CLOSURE, __VA_ARGS__))
#define expect_body(cause, bytes) \
  expect_change(cause, draft.image.stripped = true, draft.body = (Text){bytes, sizeof(bytes) - 1})

// ---- Tables

Test(verifier, indexes_in_tables_are_in_range) {
  const char *cause = "a number that is out of range";
  expect_change("loads", (void)0);
  expect_change(cause, draft.image.main = FUNCTION_COUNT);
  expect_change(cause, draft.constant.kind = CONSTANT_STRING + 1);
  expect_change(cause, draft.constant = (Constant){CONSTANT_STRING, STRING_COUNT, 0});
  expect_change(cause, draft.functions[PLAIN].name = STRING_COUNT);
  expect_change(cause, draft.functions[PLAIN].file = STRING_COUNT);
  expect_change(cause, draft.functions[PLAIN].line = INT32_MAX);
  expect_change(cause, draft.functions[PLAIN].flags = FUNCTION_INITIALISER << 1);
  expect_change("loads", draft.functions[PLAIN].register_count = MAX_REGISTERS);
  expect_change(cause, draft.functions[PLAIN].register_count = MAX_REGISTERS + 1);
  expect_change(cause, draft.functions[CLOSURE].capture_count = MAX_REGISTERS + 1);
  expect_change(cause, draft.globals[VARIABLE].name = STRING_COUNT);
  expect_change(cause, draft.globals[VARIABLE].kind = GLOBAL_FUNCTION + 1);
  expect_change(cause, draft.globals[VARIABLE].initial = 1);
  expect_change("a function is a constant", draft.globals[CALLABLE].is_constant = true);
  ImportInfo import = {.name = STRING_COUNT};
  expect_change(cause, SET_LIST(draft.image.imports, &import, 1));
  import = (ImportInfo){.file = STRING_COUNT};
  expect_change(cause, SET_LIST(draft.image.imports, &import, 1));
  expect_change(cause, draft.globals[CALLABLE].initial = FUNCTION_COUNT);
  expect_change(cause, draft.structs[OWN_STRUCT].name = STRING_COUNT);
  expect_change(cause, draft.members[0].name = STRING_COUNT);
  expect_change(cause, draft.members[1].global = GLOBAL_COUNT);
  expect_change(cause, draft.local.name = STRING_COUNT);
  expect_change(cause, draft.local.reg = REGISTERS);
  expect_change(cause, SET_LIST(draft.image.externs, &draft.host_function, 1),
                draft.host_function.parameter_count = MAX_ARGUMENTS + 1);
}

Test(verifier, tables_agree_with_each_other) {
  expect_change("not UTF-8", draft.strings[NAME_A] = text_of("\xc0\x80"));
  expect_change("parameters do not fit", draft.functions[PLAIN].fewest = 3);
  expect_change("parameters do not fit", draft.functions[PLAIN].register_count = 1);
  expect_change("parameters do not fit", draft.functions[CLOSURE].register_count = 1);
  expect_change("parameters do not fit", draft.functions[PLAIN].capture_count = 1);
  expect_change("parameters do not fit", draft.functions[CLOSURE].flags |= FUNCTION_VARIADIC);
  expect_change("is a closure", draft.globals[CALLABLE].initial = CLOSURE);
  expect_change("is a closure", draft.image.main = CLOSURE);
  expect_change("has parameters", draft.image.main = PLAIN);
  expect_change("has parameters", draft.functions[MAIN].flags = FUNCTION_VARIADIC);
  expect_change("has parameters", draft.globals[VARIABLE] = (GlobalInfo){.initial = PLAIN});
  expect_change("a method is not a function", draft.members[1].global = VARIABLE);
  expect_change("two fields", draft.members[1].name = NAME_A,
                draft.structs[OWN_STRUCT] = (StructInfo){NAME_A, false, 0, 2, 0});
}

// ---- Code

Test(verifier, bodies_are_well_formed) {
  static_assert(OP_JUMP == 15, "the bodies below are a jump to itself, with no handler");
  expect_body("loads", "\1\17\0\1\0");
  expect_body("something follows", "\1\17\0\1\0\0");
  expect_body("middle of a number", "\1\17\0\1");
  expect_body("runs past its end", "\11\17\0\1\0");
  expect_body("out of range", "\1\177\0\1\0");
  expect_body("out of range", "\1\17\0\2\0");
  expect_body("out of range", "\1\17\0\1\1");
  expect_body("is empty", "\0");
  expect_code("runs off its end", I(YIELD, 0));
  expect_code("runs off its end", I(IF, 0, 0));
  expect_code("built-in that this version of MT lacks", I(BUILTIN, 0, NAME_A, 0, 1), END);
}

Test(verifier, operands_are_in_range) {
  const char *cause = "an operand is out of range";
  expect_code("loads", I(MOVE, REGISTERS - 1, GLOBAL(GLOBAL_COUNT - 1)), END);
  expect_code(cause, I(MOVE, REGISTERS, REG(0)), END);
  expect_code(cause, I(RETURN, REG(REGISTERS)));
  expect_code(cause, I(RETURN, CONST(1)));
  expect_code(cause, I(RETURN, GLOBAL(GLOBAL_COUNT)));
  expect_code(cause, I(RETURN, 3));
  expect_code(cause, I(ARRAY, 0, 1, REGISTERS), END);
  expect_code(cause, I(ARRAY, 0, 2, UINT32_MAX - 1), END);
  expect_code(cause, I(ARRAY, 0, MAX_REGISTERS + 1, 0), END);
  expect_code(cause, I(CALL, 0, REGISTERS), END);
  expect_code(cause, I(COUNT_START, REGISTERS - 1, 0, 1), END);
  expect_code(cause, I(RANGE_START, REGISTERS - 3, 0, 1), END);
  expect_code(cause, I(RANGE_START, 0, REGISTERS - 2, 1), END);
  expect_code(cause, I(MAP, 0, UINT16_MAX + 1), END);
  expect_code(cause, I(JUMP, 1));
  expect_code(cause, I(JUMP, UINT32_MAX));
  expect_code(cause, I(GET_FIELD, 0, 0, STRING_COUNT), END);
  expect_code(cause, I(SET_GLOBAL, GLOBAL_COUNT, 0), END);
  expect_code(cause, I(CALL_FUNCTION, 0, 0, FUNCTION_COUNT), END);
  expect_code(cause, I(NEW, 0, STRUCT_COUNT, 0, 1), END);
  expect_code(cause, I(CALL_EXTERN, 0, 0, 0, 1), END);
  expect_code("two operands that are not registers", I(ADD, 0, CONST(0), GLOBAL(0)), END);
}

Test(verifier, instructions_fit_what_they_name) {
  const char *cause = "does not fit what it names";
  expect_code("loads", I(SET_GLOBAL, VARIABLE, 0), I(BUILTIN, 0, NAME_ABS, 0, 1),
              I(CLOSURE, 0, CLOSURE, 0, 1), I(NEW, 0, OWN_STRUCT, 0, 1),
              I(CALL_GLOBAL, 0, 1, CALLABLE), I(CALL_FUNCTION, 0, 0, MAIN), END);
  expect_code(cause, I(SET_GLOBAL, CALLABLE, 0), END);
  expect_code(cause, I(CALL_GLOBAL, 0, 1, VARIABLE), END);
  expect_code(cause, I(CALL_FUNCTION, 0, 1, CLOSURE), END);
  expect_code(cause, I(CALL_METHOD, 0, 0), END);
  expect_code(cause, I(BUILTIN, 0, NAME_ABS, 0, 0), END);
  expect_code(cause, I(BUILTIN, 0, NAME_ABS, 0, 2), END);
  expect_code(cause, I(BUILTIN2, 0, NAME_ABS, REG(0), REG(1)), END);
  expect_code(cause, I(CLOSURE, 0, CLOSURE, 0, 0), END);
  expect_code(cause, I(NEW, 0, OWN_STRUCT, 0, 2), END);
  expect_code(cause, I(NEW, 0, HOST_STRUCT, 0, 1), END);
  expect_code(cause, I(GET_CAPTURE, 0, 2, 0), END);
  expect_change(cause, SET_LIST(draft.image.externs, &draft.host_function, 1),
                SET_CODE(PLAIN, I(CALL_EXTERN, 0, 0, 0, 2), END));
}

Test(verifier, a_closure_keeps_its_own_register) {
  expect_closure("loads", I(GET_CAPTURE, 2, 1, 0), I(CALL, 2, 0), END);
  expect_closure("does not fit", I(GET_CAPTURE, 2, 0, 0), END);
  expect_closure("does not fit", I(GET_CAPTURE, 2, 1, 1), END);
  expect_closure("own register", I(MOVE, 1, REG(0)), END);
  expect_closure("own register", I(METHOD, 0, 0, NAME_A), END);
  expect_closure("own register", I(CALL, 0, 0), END);
}

Test(verifier, only_the_child_runs_the_code_after_a_spawn) {
  const char *cause = "does not fit what it names";
  Instruction spawn = I(SPAWN, 0, 0, 2), call = I(CALL, 0, 1), finish = I(FINISH, 0);
  expect_code("loads", spawn, call, finish, END);
  expect_code(cause, spawn, call, finish);
  expect_code(cause, spawn, I(YIELD, 0), finish, END);
  expect_code(cause, spawn, I(CALL, 1, 1), finish, END);
  expect_code(cause, spawn, I(CALL, 0, 2), finish, END);
  expect_code(cause, spawn, I(CALL_GLOBAL, 0, 1, CALLABLE), finish, END);
  expect_code(cause, spawn, call, I(FINISH, 1), END);
  expect_code(cause, spawn, call, END, END);
  expect_code(cause, spawn, HANDLED(3, CALL, 0, 1), finish, END);
  expect_code(cause, spawn, call, HANDLED(3, FINISH, 0), END);
  expect_code(cause, finish);
  expect_code("out of range", spawn, call, finish, I(JUMP, 1));
  expect_code("out of range", spawn, call, finish, I(JUMP, 2));
  expect_code("handler is out of place", HANDLED(1, SPAWN, 0, 0, 2), call, finish, END);
}

Test(verifier, handlers_lie_ahead) {
  expect_code("loads", HANDLED(2, YIELD, 0), END, I(UNWIND, 0));
  expect_code("handler is out of place", I(YIELD, 0), HANDLED(1, YIELD, 0), END);
  expect_code("handler is out of place", I(YIELD, 0), I(YIELD, 0), HANDLED(1, YIELD, 0), END);
}

Test(verifier, registers_are_written_before_they_are_read) {
  Instruction write = I(MOVE, 2, REG(0)), read = I(RETURN, REG(2));
  expect_code("loads", write, read);
  expect_code("before it is written", read);
  expect_code("before it is written", I(IF, 0, 2), write, read);
  expect_code("before it is written", HANDLED(1, MOVE, 2, REG(0)), read);
  expect_code("loads", write, I(CALL_FUNCTION, 3, 0, MAIN), read);
  expect_code("a call has destroyed it", write, I(CALL, 1, 0), read);
  expect_code("a call has destroyed it", write, HANDLED(3, CALL, 2, 0), END, read);
}

// Each backward jump carries a register's liveness one instruction further in each pass.
static void set_backward_jumps(uint32_t count) {
  draft.code[PLAIN][0] = I(RETURN, REG(0));
  for (uint32_t i = 1; i <= count; i++) draft.code[PLAIN][i] = I(JUMP, i - 1);
  draft.lengths[PLAIN] = count + 1;
}

Test(verifier, liveness_gives_up_on_endless_nesting) {
  expect_change("loads", set_backward_jumps(200));
  expect_change("nested too deeply", set_backward_jumps(1000));
}

// ---- Damage to a real file

static mt_bytes real_file() {
  static const char text[] =
      "struct Ship { x, y = 0.5; fn move(d) { self.x += d * self.y } }\n"
      "var log = ['é': 1]\n"
      "fn fly(ship) { defer { log[ship] = 'down' }; for i in 0..3 { ship.move(i); yield i } }\n"
      "let q = queue()\n"
      "for x in [1, 2] { var n = x; spawn { n += wait q; print('${n}', abs(-n)) } }\n"
      "repeat 2 { emit(q, 1) }\n"
      "race(spawn fly(Ship(1)), spawn { sleep 2 frames })\n";
  mt_bytes file;
  cr_assert_eq(mt_compile(&(mt_source){"real.mt", text, sizeof text - 1}, nullptr, &file), MT_OK);
  cr_assert_str_eq(verdict_on(file.data, file.size), "loads");
  return file;
}

static void seal(char *bytes, size_t size) {
  mt_envelope_seal(&(Buffer){.bytes = bytes, .size = (uint32_t)size}, 0);
}

Test(verifier, every_truncation_is_refused) {
  mt_bytes file = real_file();
  for (size_t size = 0; size < file.size; size++) {
    cr_assert_str_eq(verdict_on(file.data, size),
                     size < MAGIC_SIZE ? "it is not MT bytecode" : "it has been cut short");
  }
  for (size_t size = ENVELOPE_SIZE; size < file.size; size++) {
    seal(file.data, size);
    cr_assert_str_neq(verdict_on(file.data, size), "loads", "resealed at %zu bytes", size);
  }
  mt_bytes_free(&file);
}

Test(verifier, trailing_bytes_are_refused) {
  mt_bytes file = real_file();
  char *longer = memcpy(calloc(file.size + 1, 1), file.data, file.size);
  cr_expect(strstr(verdict_on(longer, file.size + 1), "longer than it says"));
  seal(longer, file.size + 1);
  cr_expect_str_eq(verdict_on(longer, file.size + 1), "something follows the program");
  free(longer);
  mt_bytes_free(&file);
}

static void flip_bit(mt_bytes file, size_t bit) { ((uint8_t *)file.data)[bit / 8] ^= 1 << bit % 8; }

Test(verifier, every_bit_flip_is_refused) {
  mt_bytes file = real_file();
  for (size_t bit = 0; bit < file.size * 8; bit++) {
    flip_bit(file, bit);
    if (strcmp(verdict_on(file.data, file.size), "loads") == 0) cr_assert_fail("bit %zu", bit);
    flip_bit(file, bit);
  }
  mt_bytes_free(&file);
}

// With its checksum put right, a damaged file may be another sound program. It must run safely.
Test(verifier, a_resealed_bit_flip_is_refused_or_harmless) {
  mt_bytes file = real_file();
  mt_config config = {
      .memory_limit = 4 << 20, .budget = 2000, .frame_rate = 60, .stress_collector = true};
  size_t loaded = 0;
  for (size_t bit = (size_t)ENVELOPE_SIZE * 8; bit < file.size * 8; bit++) {
    flip_bit(file, bit);
    seal(file.data, file.size);
    mt_vm *vm = mt_new(&config);
    loaded += mt_load(vm, file.data, file.size) == MT_OK;
    for (int frame = 0; frame < 4; frame++) {
      if (mt_step(vm) != MT_OK) cr_assert_fail("bit %zu: %s", bit, mt_last_error(vm));
    }
    mt_free(vm);
    flip_bit(file, bit);
  }
  cr_expect(loaded > file.size && loaded < file.size * 7, "%zu loaded", loaded);
  mt_bytes_free(&file);
}
