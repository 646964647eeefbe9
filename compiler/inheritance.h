// What a console's input takes over from the program before it: globals, structs and imports. Its
// own image lists again all that it does not replace, so the next input needs only that one.
#ifndef MT_COMPILER_INHERITANCE_H
#define MT_COMPILER_INHERITANCE_H

#include "compiler/generator.h"

typedef struct {
  Name *name;     // as the image has it
  Symbol *symbol; // Its name is the part after the last colon.
} InheritedGlobal;

struct Inheritance {
  Image image;
  LIST(InheritedGlobal) globals; // beside the image's
  LIST(Symbol *) modules;        // beside its imports
  LIST(Symbol *) visible;        // to the input, by their own names
  // It stands for every inherited function. They can be replaced, so calls are checked as they run.
  FunctionTree any_function;
};

// Before any file is loaded, so that an import finds one that the program already has.
void mt_inheritance_read(Compiler *c, Text bytecode);

// Fills in `visible`, once the input has been parsed.
void mt_inheritance_choose(Compiler *c);

// Adds to the image, which has the input's own declarations, all that those have not replaced.
void mt_inheritance_pass_on(Generator *g);

void mt_inheritance_free(Compiler *c);

#endif
