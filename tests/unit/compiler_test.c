// What mt_compile makes of programs that are right, and how it bears size, damage and refusals.
#include "bytecode/disassemble.h"
#include "bytecode/verify.h"
#include "compiler/compiler.h"
#include "seeded.h"
#include "support.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

// The host of a compile. It supplies "lib.mt", the module `host`, and chains of "N.mt" down to 0.
typedef struct {
  char first_error[200];
  char chained[64];
} Host;

static const char *supply_import(void *user, mt_source *source, bool is_module) {
  Host *host = user;
  if (is_module) {
    source->text = "extern fn play(sound, volume = 1)\nextern struct Ship { x; fn f() { } }";
  } else if (strcmp(source->name, "lib.mt") == 0) {
    source->text = "var count = len([1])\nstruct Point { x; fn move() { } }\nfn f() { }";
  } else {
    long number = strtol(source->name, nullptr, 10);
    snprintf(host->chained, sizeof host->chained, "import '%ld.mt' as next", number - 1);
    source->text = number > 1 ? host->chained : "";
  }
  source->size = strlen(source->text);
  return nullptr;
}

static void keep_first_error(void *user, const mt_diagnostic *diagnostic) {
  Host *host = user;
  if (!diagnostic->is_error || host->first_error[0]) return;
  snprintf(host->first_error, sizeof host->first_error, "%s", diagnostic->message);
}

typedef struct {
  const char *text;
  mt_compile_options options;
  Host host;
  mt_result result;
  mt_bytes bytes;
} Job;

static void *run_job(void *user) {
  Job *job = user;
  mt_source source = {"folder/main.mt", job->text, strlen(job->text)};
  job->options.import = supply_import;
  job->options.report = keep_first_error;
  job->options.user = &job->host;
  job->result = mt_compile(&source, &job->options, &job->bytes);
  return nullptr;
}

static Verdict verify_function(Memory *memory, const Image *image, const FunctionInfo *function) {
  Code code = {};
  Verdict verdict = mt_code_read(memory, image, function, &code);
  if (verdict.result == MT_OK) verdict = mt_verify_operands(image, function, &code);
  if (verdict.result == MT_OK) {
    Liveness liveness = {nullptr, liveness_words(function->register_count)};
    liveness.sets = calloc(code.instructions.count, liveness.words * sizeof(uint64_t));
    verdict = mt_verify_flow(function, &code, liveness);
    free(liveness.sets);
  }
  mt_code_free(memory, &code);
  return verdict;
}

// Frees the bytecode too.
static void expect_verified(Job *job) {
  cr_assert_eq(job->result, MT_OK, "%s in\n%.2000s", job->host.first_error, job->text);
  Memory memory = mt_memory_new((mt_allocator){}, 0);
  Image image;
  Verdict verdict = mt_image_read(&memory, (Text){job->bytes.data, job->bytes.size}, &image);
  for (uint32_t i = 0; verdict.result == MT_OK && i < image.functions.count; i++) {
    verdict = verify_function(&memory, &image, &image.functions.items[i]);
  }
  cr_assert_eq(verdict.result, MT_OK, "%s in\n%.4000s", verdict.problem, job->text);
  mt_image_free(&memory, &image);
  mt_bytes_free(&job->bytes);
}

// ---- The code

static char *listing_of(const char *text) {
  Job job = {.text = text};
  run_job(&job);
  cr_assert_eq(job.result, MT_OK, "%s", job.host.first_error);
  Memory memory = mt_memory_new((mt_allocator){}, 0);
  Buffer out = {.memory = &memory};
  mt_disassemble((Text){job.bytes.data, job.bytes.size}, (SourceFinder){}, &out);
  char *listing = text_printf("%s", mt_buffer_text(&out).bytes);
  mt_buffer_free(&out);
  expect_verified(&job);
  return listing;
}

// The opcodes of the first function that the text declares, and its count of registers.
static char *code_of(const char *text) {
  Job job = {.text = text};
  run_job(&job);
  cr_assert_eq(job.result, MT_OK, "%s", job.host.first_error);
  Memory memory = mt_memory_new((mt_allocator){}, 0);
  Image image;
  Code code = {};
  mt_image_read(&memory, (Text){job.bytes.data, job.bytes.size}, &image);
  const FunctionInfo *function = &image.functions.items[image.globals.items[0].initial];
  mt_code_read(&memory, &image, function, &code);
  char *summary = text_printf("%u:", (unsigned)function->register_count);
  for (uint32_t i = 0; i < code.instructions.count; i++) {
    summary = text_printf("%s %s", summary, mt_opcodes[code.instructions.items[i].op].name);
  }
  mt_code_free(&memory, &code);
  mt_image_free(&memory, &image);
  expect_verified(&job);
  return summary;
}

Test(compiler, operands_are_used_where_they_are) {
  expect_text(code_of("fn f(a, b) { a = a * b + 1 }"), "3: MULTIPLY ADD RETURN");
  expect_text(code_of("fn f(a) => a + g\nvar g"), "2: ADD RETURN");
  expect_text(code_of("fn f(a, b) => P(a, b)\nstruct P { x, y }"), "3: NEW RETURN");
  expect_text(code_of("fn f(a) { a = f(a) }"), "2: MOVE CALL_GLOBAL RETURN");
  expect_text(code_of("fn f(a) { push(a, 1) }"), "2: BUILTIN2 RETURN");
}

Test(compiler, constants_are_folded_but_not_top_level_lets_or_failures) {
  expect_text(code_of("fn f() => -TAU / 4 + (1 << 3) % 5"), "0: RETURN");
  expect_text(code_of("fn f() => 'a' + 'b' == 'ab' && !nil"), "0: RETURN");
  expect_text(code_of("fn f() => N * 2\nlet N = 3"), "1: MOVE MULTIPLY RETURN");
  expect_text(code_of("fn f() => 0.5 | 1"), "1: MOVE BIT_OR RETURN");
}

Test(compiler, conditions_are_branches) {
  expect_text(code_of("fn f(a, b) => a > 0 && !(b <= a)"),
              "2: UNLESS_LESS IF_AT_MOST RETURN RETURN");
  expect_text(code_of("fn f(a) { while a < 9 { if a == 3 { break }; a += 1 } }"),
              "1: JUMP IF_EQUAL ADD IF_LESS RETURN");
}

Test(compiler, an_update_reads_operates_and_writes_in_a_row) {
  expect_text(code_of("fn f(b) { repeat 9 { b.x += b.y; yield } }\nstruct P { x, y }"),
              "4: MOVE REPEAT_START GET_FIELD GET_FIELD ADD SET_FIELD YIELD REPEAT_NEXT RETURN");
  expect_text(code_of("fn f(a) { g += a }\nvar g"), "2: ADD SET_GLOBAL RETURN");
}

Test(compiler, only_a_captured_variable_that_is_assigned_has_a_cell) {
  expect_text(code_of("fn f(a) => fn() => a"), "2: CLOSURE RETURN");
  expect_text(code_of("fn f(a) => fn() { a = 1 }"), "2: CELL CLOSURE RETURN");
  expect_text(code_of("fn f(a) { spawn { print(a) } }"), "2: SPAWN CALL_FUNCTION FINISH RETURN");
}

Test(compiler, globals_and_externs_have_lasting_names) {
  char *listing = listing_of("import './x/../lib.mt'\nimport host\nhost.play(abs)");
  static const char *const names[] = {"lib.mt:count", "lib.mt:Point.move", "host:Ship",
                                      "host.play",    "host:play",         ":abs",
                                      "main.mt:1"};
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    cr_expect_not_null(strstr(listing, names[i]), "no %s in\n%s", names[i], listing);
  }
  cr_expect_null(strstr(listing, "folder"));
}

Test(compiler, sort_in_mt_comes_only_with_programs_that_need_it) {
  cr_expect_null(strstr(listing_of("sort([2, 1])"), ":sort"));
  cr_expect_not_null(strstr(listing_of("sort([2, 1], max)"), ":sort"));
  cr_expect_not_null(strstr(listing_of("spawn sort([2, 1])"), ":sort"));
}

// ---- Size

// Sanitizers make frames larger.
#if defined(__SANITIZE_ADDRESS__) || !defined(NDEBUG)
enum { SMALL_STACK = 2 << 20 };
#else
enum { SMALL_STACK = 256 << 10 };
#endif

// Compiles `head`, `count` of `opening` with each '@' numbered, `middle`, and `count` of `closing`.
static void compile_repeated(const char *head, const char *opening, const char *middle,
                             const char *closing, int count, const char *error) {
  Memory memory = mt_memory_new((mt_allocator){}, 0);
  Buffer text = {.memory = &memory};
  buffer_add_text(&text, text_of(head));
  for (int i = 0; i < count; i++) {
    for (const char *next = opening; *next; next++) {
      *next == '@' ? mt_buffer_printf(&text, "%d", i) : buffer_add_byte(&text, (uint8_t)*next);
    }
  }
  buffer_add_text(&text, text_of(middle));
  for (int i = 0; i < count; i++) buffer_add_text(&text, text_of(closing));

  Job job = {.text = mt_buffer_text(&text).bytes};
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, SMALL_STACK);
  cr_assert_eq(pthread_create(&thread, &attributes, run_job, &job), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  if (error) {
    cr_expect_not_null(strstr(job.host.first_error, error), "%s: '%s'", opening,
                       job.host.first_error);
    mt_bytes_free(&job.bytes);
  } else {
    expect_verified(&job);
  }
  mt_buffer_free(&text);
}

Test(compiler, chains_and_lists_may_be_of_any_length) {
  static const char *const shapes[][3] = {
      {"var a = [", "@, ", "]"},
      {"var a = [", "'k@': @, ", "]"},
      {"var a; a = ", "a + ", "a"},
      {"var a; a = ", "a && ", "a"},
      {"var a; if ", "a < @ || ", "a { }"},
      {"var a; a = ", "a == @ ? @ : ", "a"},
      {"var a; ", "if a == @ { a = 0 } else ", "{ }"},
      {"struct S { f }; var a; a", ".f()[@]", "()"},
      {"var a; a = '", "${a} ", "'"},
      {"var a = ", "'@' + ", "''"},
      {"", "var v@ = [@]\n", ""},
      {"", "defer { }\n", ""},
  };
  for (size_t i = 0; i < COUNT_OF(shapes); i++) {
    compile_repeated(shapes[i][0], shapes[i][1], shapes[i][2], "", 100000, nullptr);
  }
}

Test(compiler, nesting_is_limited) {
  static const char *const shapes[][4] = {
      {"var a; a = ", "(a + ", "a", ")"},    {"var a; a = ", "(", "a", "[0] + a == a && a || a)"},
      {"var a; a = ", "[", "a", "]"},        {"var a; a = ", "[a: ", "a", "]"},
      {"var a; a = ", "a(", "a", ")"},       {"var a; a = ", "a[", "a", "]"},
      {"var a; a = ", "-", "a", ""},         {"var a; a = ", "'${", "a", "}'"},
      {"var a; a = ", "a ? ", "a", " : a"},  {"var a; ", "if a { ", "", "}"},
      {"var a; ", "for i in a { ", "", "}"}, {"", "defer { ", "", "}"},
      {"{ var a } ", "spawn { ", "", "}"},   {"", "fn f(a) { ", "", "}"},
  };
  for (size_t i = 0; i < COUNT_OF(shapes); i++) {
    const char *const *shape = shapes[i];
    compile_repeated(shape[0], shape[1], shape[2], shape[3], MAX_NESTING - 2, nullptr);
    compile_repeated(shape[0], shape[1], shape[2], shape[3], 100000, "nested too deeply");
  }
  compile_repeated("import '200.mt' as first", "", "", "", 0, nullptr);
  compile_repeated("import '201.mt' as first", "", "", "", 0, "nested too deeply");
}

Test(compiler, the_limits_of_bytecode_are_errors) {
  compile_repeated("fn f() { ", "var v@ = @; ", "}", "", MAX_REGISTERS, nullptr);
  compile_repeated("fn f() { ", "var v@ = @; ", "}", "", MAX_REGISTERS + 1, "too many values");
  compile_repeated("print(", "@, ", ")", "", MAX_ARGUMENTS, nullptr);
  compile_repeated("print(", "@, ", ")", "", MAX_ARGUMENTS + 1, "too many arguments");
  compile_repeated("fn f(", "p@, ", ") { }", "", MAX_ARGUMENTS, nullptr);
  compile_repeated("fn f(", "p@, ", ") { }", "", MAX_ARGUMENTS + 1, "too many parameters");
  compile_repeated("struct S { ", "f@, ", "}", "", MAX_FIELDS, nullptr);
  compile_repeated("struct S { ", "f@, ", "}", "", MAX_FIELDS + 1, "too many fields");
  compile_repeated("", "struct S@ { }\n", "", "", MAX_STRUCTS, nullptr);
  compile_repeated("struct S {", "fn m@() { }\n", "}", "", MAX_MEMBERS, nullptr);
  compile_repeated("", "struct S@ { }\n", "", "", MAX_STRUCTS + 1, "too many structs");
  compile_repeated("struct S {", "fn m@() { }\n", "}", "", MAX_MEMBERS + 1, "too many different");
}

// ---- Refusals and damage

static const char every_feature[] =
    "import 'lib.mt'\nimport host\nextern fn beep(n = 1)\nvar total = 'a' + 'b'\n"
    "struct P { x, y = x, fn move(dx) { self.x += dx } }\n"
    "fn f(a, b = [1: 2]) {\n"
    "  defer { total = '${a} ${f(a)}' }\n"
    "  fn again(n) => n > 0 && a ? again(n - 1) : b[0]\n"
    "  for i, p in b { if i { continue } else { p.move(-i) }; a += wait p.z }\n"
    "  for i in 0..9 by 2 { spawn { sleep i frames; yield a } in root() }\n"
    "  while a || b { defer { host.play(lib.count) }; repeat 2 { break }; return P(1) }\n"
    "}\nsort([join spawn f(1)], min)\n";

typedef struct {
  long allowed, live;
} Allowance;

static void *resize_within_allowance(void *user, void *block, size_t old_size, size_t new_size) {
  Allowance *allowance = user;
  if (new_size > 0 && allowance->allowed-- == 0) return nullptr;
  allowance->live += (long)new_size - (long)old_size;
  if (new_size > 0) return realloc(block, new_size);
  free(block);
  return nullptr;
}

// The padding moves the ends of the arena's blocks, so that different requests are refused.
Test(compiler, any_allocation_may_be_refused) {
  for (int padding = 0; padding < 20000; padding += 104) {
    const char *error = padding % 3 ? "" : "f(totl)\nlet 1";
    Job job = {.text = text_printf("%*s%s%s", padding, "", every_feature, error)};
    for (long allowed = 0;; allowed++) {
      Allowance allowance = {allowed, 0};
      job.options.allocator = (mt_allocator){resize_within_allowance, &allowance};
      run_job(&job);
      mt_bytes_free(&job.bytes);
      cr_assert_eq(allowance.live, 0);
      if (allowance.allowed >= 0) break;
      cr_assert_eq(job.result, MT_ERROR_MEMORY);
    }
    cr_assert_eq(job.result, *error ? MT_ERROR_COMPILE : MT_OK);
  }
}

Test(compiler, the_same_text_gives_the_same_bytes) {
  Job first = {.text = every_feature};
  Job second = first;
  pthread_t thread; // Another stack gives the names another hash.
  cr_assert_eq(pthread_create(&thread, nullptr, run_job, &first), 0);
  run_job(&second);
  pthread_join(thread, nullptr);
  cr_expect(text_equals((Text){first.bytes.data, first.bytes.size},
                        (Text){second.bytes.data, second.bytes.size}));
  expect_verified(&first);
  expect_verified(&second);
}

Test(compiler, damaged_text_is_refused_with_a_reason_or_gives_sound_code) {
  uint64_t seed = 1;
  size_t size = sizeof every_feature - 1;
  for (int round = 0; round < 5000; round++) {
    char text[sizeof every_feature];
    memcpy(text, every_feature, sizeof text);
    for (int cuts = 1 + round % 3; cuts > 0; cuts--) {
      size_t length = 1 + seeded_bits(&seed) % 8;
      size_t to = seeded_bits(&seed) % (size - length);
      memcpy(text + to, every_feature + seeded_bits(&seed) % (size - length), length);
    }
    Job job = {.text = text, .options.strip = round % 2};
    run_job(&job);
    if (job.result != MT_ERROR_COMPILE || !job.host.first_error[0]) expect_verified(&job);
  }
}

// ---- Random programs

// In a rule, E is an expression, S a statement and V a variable. L is a statement in a loop, and D
// one in a `defer` block. The first three rules of each kind end the recursion.
static void expand_rule(Buffer *out, uint64_t *seed, const char *rule, int depth) {
  static const char *const variables[] = {"a", "b", "g"};
  static const char *const expressions[] = {"V",
                                            "2",
                                            "'s'",
                                            "(E + E)",
                                            "(E < E)",
                                            "(E != E)",
                                            "(E && E)",
                                            "(E || E)",
                                            "(!E)",
                                            "(E ? E : E)",
                                            "f(E)",
                                            "f(E, E)",
                                            "V(E)",
                                            "V.m(E)",
                                            "V.x",
                                            "V[E]",
                                            "[E, E]",
                                            "[E: E]",
                                            "'${E}${E}'",
                                            "P(E)",
                                            "P(E, E)",
                                            "max(E, E)",
                                            "abs(E)",
                                            "(fn(a, c = E) => E)",
                                            "(spawn f(E) in E)",
                                            "(spawn V.m(E))",
                                            "(spawn V(E))",
                                            "(spawn { V = E })"};
  static const char *const deferred[] = {"V = E",
                                         "V += E",
                                         "f(E)",
                                         "V.x -= E",
                                         "V[E] *= E",
                                         "V[E] = E",
                                         "if true { var a = E; D; D }",
                                         "if E { D } else { D }",
                                         "defer { D }; D",
                                         "repeat E { D; if E { break } }"};
  static const char *const statements[] = {"D",
                                           "yield",
                                           "return E",
                                           "return",
                                           "sleep E",
                                           "V = join V",
                                           "if E { S; S }",
                                           "if E { S } else if E { S } else { S }",
                                           "defer { D }; S; S",
                                           "{ var b = E; S; S }",
                                           "while E { L; L }",
                                           "loop { L; L }",
                                           "for i in 0..E { L; L }",
                                           "for i in E..E by E { L }",
                                           "for k, v in E { L; L }",
                                           "spawn { S; S }",
                                           "{ fn c(b) { S; c(E) }; c(E) }"};
  static const char *const looped[] = {"S", "break", "continue", "if E { L }", "defer { D }; L; L"};

  for (; *rule; rule++) {
    uint64_t choice = seeded_bits(seed) % (depth > 0 ? UINT64_MAX : 3);
#define EXPAND(rules) expand_rule(out, seed, rules[choice % COUNT_OF(rules)], depth - 1)
    switch (*rule) {
    case 'V': EXPAND(variables); break;
    case 'E': EXPAND(expressions); break;
    case 'D': EXPAND(deferred); break;
    case 'S': EXPAND(statements); break;
    case 'L': EXPAND(looped); break;
    default: buffer_add_byte(out, (uint8_t)*rule); break;
    }
  }
}

Test(compiler, random_programs_pass_the_verifier) {
  Memory memory = mt_memory_new((mt_allocator){}, 0);
  Buffer text = {.memory = &memory};
  uint64_t seed = 1;
  for (int round = 0; round < 3000; round++) {
    buffer_clear(&text);
    expand_rule(&text, &seed,
                "var g; var a; var b\nstruct P { x, y = E, fn m(a) { S } }\n"
                "fn f(a, b = E) { S; S; S }\nS; S",
                1 + round % 5);
    Job job = {.text = mt_buffer_text(&text).bytes};
    run_job(&job);
    expect_verified(&job);
  }
  mt_buffer_free(&text);
}
