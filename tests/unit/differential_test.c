// Random programs must do the same fused and unfused, under a stressed collector, and saved and
// restored at every frame. MT_SEEDS=N runs more of them.
#include "base/common.h"
#include "tests/unit/replay.h"
#include "tests/unit/seeded.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// In a rule, a backquote and a letter stand for one of that letter's rules. The first `leaves` of
// each end the recursion. Programs are nearly well typed, so that most run far and some fail.
typedef struct {
  char letter;
  size_t leaves;
  const char *rules[48];
} Rules;

// clang-format off
static const Rules grammar[] = {
  {'v', 8, {"x", "y", "z", "g", "p.x", "p.y", "q.x", "q.y"}}, // can be assigned a number
  {'o', 6, {"+", "+", "-", "*", "/", "%"}},
  {'c', 6, {"<", "<=", ">", ">=", "==", "!="}},
  {'n', 8, {"`v", "`v", "`v", "`v", "2", "0.25", "K", "n", "(`n `o `n)", "(`n `o `n)", "(`n `o `n)",
            "(`v * `v + `v)", "(-`n)", "floor(`n)", "abs(`n)", "sin(`n)", "min(`n, `n)",
            "max(`n, 1)", "sqrt(`n)", "(`b ? `n : `n)", "a[`i]", "len(`s)", "len(a)", "frame()",
            "(`v * dt())", "random(9)", "twice(`n)", "p.size()", "q.size(`n)", "(m[`k] || 0)", "((`i << 3) ^ 5)",
            "(fn() => `n)()", "(`b && `b && `b ? `a : `n)"}},
  {'i', 4, {"0", "1", "2", "n % 3", "random_int(0, len(a))"}},
  {'k', 4, {"1", "'k'", "p", "n", "`i", "`s"}},
  {'s', 2, {"s", "'é'", "(`s + `s)", "'${`a}'", "slice(`s, -3)", "upper(`s)"}},
  {'b', 2, {"`v `c `v", "`v `c 2", "`n `c `n", "`n `c `n", "(`b || `b)", "(`b && `b)", "!(`b)",
            "`s `c `s", "`a == nil", "alive(t)"}},
  {'a', 4, {"nil", "q", "t", "s", "`n", "`s", "[`a, `a]", "[`k: `a]", "A(`n, `n)", "status(t)", "value(t)"}},
  {'t', 2, {"t", "spawn work(`n)", "spawn { `S; `S; return `a }", "spawn { `S; `S; `S } in root()"}},
  {'D', 5, {"`v = `v `o `v", "`v `o= `v", "`v `o= 3", "print(x, y, z, g)", "print(p, q)", // cannot pause
            "`v += `v * dt(); `v += `v * dt()", "`v `o= dt()", "`v += K * time()",
            "`v = `n", "`v `o= `n", "`v `o= `n", "print(`a)", "a[`i] `o= `n", "push(a, `n)",
            "m[`k] = `n", "remove(m, `k)", "s = slice(`s, -200)", "s += '0123456789' + s",
            "q = `b ? A(`n, 1) : B(2, `n)", "t = `t", "t = `t", "cancel(t)", "pause(t)", "resume(t)",
            "emit(bell, `n)", "emit(box, `n)", "if `b { `D; `D } else { `D }",
            "repeat 3 { `D; if `b { break }; `D }", "{ defer { `D }; `D }",
            "{ let f = fn() { `D; `D }; f(); push(kept, f) }", "if len(kept) > 0 { pop(kept)() }"}},
  {'S', 3, {"`D", "yield", "`D", "`D; `D", "`D; `D; `D", "yield `a", "sleep 0.03", "sleep `i frames",
            "if `b { `S; `S } else { `S }", "defer { `D }; `S", "defer { `D; `D }; `S; `S",
            "repeat 3 { `S; `S; yield }", "for n in 0..3 { `S; if `b { continue }; `S }",
            "for n in 5..1 by -2 { `S; `S }", "for k, n in copy(m) { `S }", "for n in slice(a, 1, 4) { `S }",
            "{ var n = 0; while n < 2 { `S; n += 1 } }", "print(join `t)", "print(join [`t, `t])",
            "print(race(`t, `t))", "print(race(spawn { return wait bell }, spawn work(2)))",
            "print(race(spawn { x = wait box }, spawn work(3)))", "`v += work(`n)",
            "if `b && `b { return `n }"}},
};
// clang-format on

static const char outline[] =
    "// flags: --frames 30 --budget 200000\n"
    "struct A { x, y; fn size(k = 2) => self.x * k }\n"
    "struct B { y, x; fn size(k = 1) { self.y += k; return self.y } }\n"
    "let K = 3; var g = 1; var s = 'ab'; var t = spawn { sleep 1 }\n"
    "let a = [1, 2, 3]; let m = [:]; let kept = []; let bell = signal(); let box = queue()\n"
    "fn twice(n) => n + n\n"
    "fn work(n) { defer { g += 1 }; repeat n % 4 { yield }; return n }\n"
    "fn actor(p, q, n) {\n"
    "  var x = n; var y = 0.5; var z = -2\n"
    "  `S\n  `S\n  `S\n  `S\n  `S\n  print(x, y, z, p, q)\n"
    "}\n"
    "for n in 0..4 { spawn actor(A(n, 2), n % 2 == 0 ? A(1, n) : B(3, n), n) }\n";

static void expand(FILE *out, uint64_t *seed, const char *rule, int depth) {
  for (; *rule; rule++) {
    if (*rule != '`') {
      fputc(*rule, out);
      continue;
    }
    const Rules *rules = grammar;
    for (rule++; rules->letter != *rule;) rules++;
    size_t count = rules->leaves;
    while (depth > 0 && rules->rules[count]) count++;
    expand(out, seed, rules->rules[seeded_bits(seed) % count], depth - 1);
  }
}

Test(differential, every_way_of_running_agrees) {
  const char *wanted = getenv("MT_SEEDS");
  uint64_t programs = wanted ? strtoull(wanted, nullptr, 10) : 150;
  uint64_t lines = 0;
  for (uint64_t number = 0; number < programs; number++) {
    char *text = nullptr;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    expand(out, &(uint64_t){number}, outline, 3 + (int)(number % 3));
    fclose(out);

    const char *expected = log_of_run("random.mt", text, PLAIN);
    cr_assert_null(strstr(expected, "not loaded"), "%s\n%s", text, expected);
    lines += (uint64_t)count_matches(expected, "\n");
    for (Way way = UNFUSED; way < WAY_COUNT; way++) {
      cr_assert_str_eq(log_of_run("random.mt", text, way), expected, "way %d differs on:\n%s", way,
                       text);
    }
    free(text);
  }
  cr_expect_gt(lines, programs * 10, "the programs do too little to show anything");
}

static const char *const targets[] = {"x", "p.x", "g"};
static const char *const operands[] = {"x", "p.x", "g", "y", "p.y", "q.x", "3", "dt()", "nil"};
static const char operators[] = "+-*/%";

// The update is written twice, so that a routine's copy runs too. `run` repeats it, since a chain
// runs only once its fields are cached.
static void write_update(FILE *out, const char *update) {
  fprintf(out, "run(fn(p, q, x, y) { %s; %s; print(x, p) })\n", update, update);
}

// With every right side of one operand or two.
static void write_updates(FILE *out, const char *target, char assigning) {
  char update[32];
  for (size_t a = 0; a < COUNT_OF(operands); a++) {
    int length = snprintf(update, sizeof update, "%s %c= %s", target, assigning, operands[a]);
    write_update(out, update);
    for (const char *between = operators; *between; between++) {
      for (size_t b = 0; b < COUNT_OF(operands); b++) {
        snprintf(update + length, sizeof update - (size_t)length, " %c %s", *between, operands[b]);
        write_update(out, update);
      }
    }
  }
}

Test(differential, every_short_update_agrees_fused_and_unfused) {
  for (size_t t = 0; t < COUNT_OF(targets); t++) {
    for (const char *assigning = operators; *assigning; assigning++) {
      char *text = nullptr;
      size_t size = 0;
      FILE *out = open_memstream(&text, &size);
      fputs(
          "struct A { x, y }\nvar g = 0\nfn run(update) {\n"
          "  for n in 1..3 { g = 13; join spawn update(A(n, 5), A(7, 0), 11, 17); print(g) }\n}\n",
          out);
      write_updates(out, targets[t], *assigning);
      fputs("print('all ran')\n", out);
      fclose(out);

      const char *expected = log_of_run("updates.mt", text, UNFUSED);
      cr_assert_not_null(strstr(expected, "all ran"), "%s", expected);
      cr_assert_str_eq(log_of_run("updates.mt", text, PLAIN), expected);
      free(text);
    }
  }
}
