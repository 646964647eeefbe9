// Guesses at what the author of a mistake meant.
#ifndef MT_COMPILER_HINTS_H
#define MT_COMPILER_HINTS_H

#include "compiler/compiler.h"

// How MT says what another language says with this word, or null.
const char *mt_hint_for_word(const Name *word);

// The built-in that does the job of another language's function or method, or null.
const char *mt_hint_builtin_for(const Name *foreign);

// The search for the name nearest to a misspelt one. It starts with `typed` alone set.
typedef struct {
  const Name *typed;
  const char *nearest;
  uint32_t distance;
} Spelling;

// Gives false once the compile has spent its allowance of comparisons.
bool mt_spelling_consider(Compiler *c, Spelling *spelling, Text candidate);
void mt_spelling_consider_keywords(Compiler *c, Spelling *spelling);

// Adds "did you mean", if a candidate was near enough.
void mt_spelling_suggest(Compiler *c, const Spelling *spelling, Diagnostic *diagnostic);

#endif
