#include "compiler/hints.h"

#include "compiler/lexer.h"

// ---- Habits from other languages

typedef struct {
  const char *words; // with a space after each
  const char *advice;
} Habit;

static const Habit foreign_word_habits[] = {
    {"function def func fun sub void lambda ",
     "a function starts with 'fn': fn name(a, b) { ... }"},
    {"local auto mut int float double bool string ",
     "declare a variable with 'var', or with 'let' if it never changes"},
    {"const val final ", "declare a constant with 'let'"},
    {"global static public private export ",
     "top-level names need no marking: every function and every importer sees them"},
    {"and ", "write '&&' for 'and'"},
    {"or ", "write '||' for 'or'"},
    {"not ", "write '!' for 'not'"},
    {"then begin end endif ", "a block stands in braces: if ready { ... }"},
    {"do until ", "a loop is 'while cond { ... }', or 'loop { ... }' with a 'break'"},
    {"elseif elif elsif ", "write 'else if'"},
    {"foreach of pairs ipairs enumerate ",
     "write 'for item in items { ... }' or 'for key, item in items { ... }'"},
    {"range ", "count with 'for i in 0..n { ... }'"},
    {"switch match case ", "choose with 'if ... else if ...'"},
    {"null NULL nullptr None undefined Nil ", "write 'nil'"},
    {"True TRUE ", "write 'true'"},
    {"False FALSE ", "write 'false'"},
    {"this ", "a method calls its object 'self'"},
    {"self ", "only a method of a struct has 'self'"},
    {"class ", "declare a type with 'struct Name { x, y }'"},
    {"new ", "make a struct by calling its name: Bullet(1, 2)"},
    {"require include use using from ", "load another file with: import \"file.mt\""},
    {"async await coroutine go ", "start a task with 'spawn f()', and wait for it with 'join'"},
    {"try catch finally pcall ",
     "a failure ends only its own task: 'spawn' the work, and clean up with 'defer'"},
    {"throw raise ", "fail with error(\"why\")"},
    {"pass ", "an empty block is '{ }'"},
    {"math Math Mathf ", "mathematical functions need no prefix: sin(x), floor(x), PI"},
    {"table ", "array functions need no prefix: push(a, x), remove(a, i)"},
    {"console io System Debug ", "show a value with print(x)"},
};

static const Habit foreign_function_habits[] = {
    {"length size count Length Count strlen ", "len"},
    {"append add Add push_back ", "push"},
    {"tostring toString ToString to_string String ", "str"},
    {"tonumber parseInt parseFloat Number ", "num"},
    {"typeof ", "type"},
    {"println printf puts echo ", "print"},
    {"includes has Contains ", "contains"},
    {"indexOf index_of ", "find"},
    {"substring substr ", "slice"},
    {"join ", "concat"},
    {"delete erase splice ", "remove"},
    {"toUpperCase ", "upper"},
    {"toLowerCase ", "lower"},
    {"toFixed ", "fixed"},
    {"strip ", "trim"},
    {"rand ", "random"},
};

static const char *advice_for_habit(const Habit *habits, size_t count, const Name *name) {
  for (size_t i = 0; i < count; i++) {
    for (const char *word = habits[i].words; *word;) {
      size_t size = strcspn(word, " ");
      if (text_equals((Text){word, size}, name_text(name))) return habits[i].advice;
      word += size + 1;
    }
  }
  return nullptr;
}

const char *mt_hint_for_word(const Name *word) {
  return advice_for_habit(foreign_word_habits, COUNT_OF(foreign_word_habits), word);
}

const char *mt_hint_builtin_for(const Name *foreign) {
  return advice_for_habit(foreign_function_habits, COUNT_OF(foreign_function_habits), foreign);
}

// ---- Spelling

enum { LONGEST_SPELLING = 64, MAX_SPELLINGS_COMPARED = 300000 };

static char ascii_lower_case(char byte) {
  return (char)(byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte);
}

// How many bytes must be added, dropped, changed or swapped with a neighbour, whatever their case.
// The answer is exact up to `most`.
static uint32_t spelling_distance(Text a, Text b, uint32_t most) {
  uint8_t rows[3][LONGEST_SPELLING + 1] = {{}};
  for (size_t j = 0; j <= b.size; j++) rows[0][j] = (uint8_t)j;
  for (size_t i = 1; i <= a.size; i++) {
    uint8_t *row = rows[i % 3];
    const uint8_t *above = rows[(i + 2) % 3];
    const uint8_t *two_above = rows[(i + 1) % 3];
    uint32_t least = row[0] = (uint8_t)i;
    for (size_t j = 1; j <= b.size; j++) {
      bool differs = ascii_lower_case(a.bytes[i - 1]) != ascii_lower_case(b.bytes[j - 1]);
      int cost = SMALLER(above[j], row[j - 1]) + 1;
      cost = SMALLER(cost, above[j - 1] + differs);
      if (i > 1 && j > 1 && a.bytes[i - 1] == b.bytes[j - 2] && a.bytes[i - 2] == b.bytes[j - 1]) {
        cost = SMALLER(cost, two_above[j - 2] + 1);
      }
      row[j] = (uint8_t)cost;
      least = SMALLER(least, row[j]);
    }
    if (least > most) return least;
  }
  return rows[a.size % 3][b.size];
}

bool mt_spelling_consider(Compiler *c, Spelling *spelling, Text candidate) {
  if (c->spellings_compared >= MAX_SPELLINGS_COMPARED) return false;
  c->spellings_compared++;

  Text typed = name_text(spelling->typed);
  size_t longer = LARGER(typed.size, candidate.size);
  uint32_t most = (uint32_t)SMALLER(longer / 3, 3);
  if (longer > LONGEST_SPELLING || longer - SMALLER(typed.size, candidate.size) > most) return true;
  uint32_t distance = spelling_distance(typed, candidate, most);
  if (distance <= most && (!spelling->nearest || distance < spelling->distance)) {
    spelling->nearest = candidate.bytes;
    spelling->distance = distance;
  }
  return true;
}

void mt_spelling_consider_keywords(Compiler *c, Spelling *spelling) {
#define X(kind, word) mt_spelling_consider(c, spelling, text_of(word));
  KEYWORDS(X)
#undef X
}

void mt_spelling_suggest(Compiler *c, const Spelling *spelling, Diagnostic *diagnostic) {
  if (spelling->nearest) mt_diagnostic_hint(c, diagnostic, "did you mean '%s'?", spelling->nearest);
}
