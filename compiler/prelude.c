// The built-in that calls script code. It is written in MT so that `less` can pause.
#include "compiler/resolver.h"

// A merge sort from the bottom up. It works on copies, so `less` may change the array.
static const char sort_in_mt[] =
    "fn sort(a, less = nil) {\n"
    "  if less == nil { return sort(a) }\n"
    "  if type(a) != 'array' { error('sort needs an array, not ${type(a)}') }\n"
    "  if type(less) != 'function' { error('sort needs a function to compare with, not '\n"
    "    + type(less)) }\n"
    "  let n = len(a)\n"
    "  var from = copy(a)\n"
    "  var to = copy(a)\n"
    "  var width = 1\n"
    "  while width < n {\n"
    "    var k = 0\n"
    "    while k < n {\n"
    "      let middle = min(k + width, n)\n"
    "      let end = min(middle + width, n)\n"
    "      var i = k\n"
    "      var j = middle\n"
    "      while k < end {\n"
    "        if j < end && (i == middle || less(from[j], from[i])) {\n"
    "          to[k] = from[j]\n"
    "          j += 1\n"
    "        } else {\n"
    "          to[k] = from[i]\n"
    "          i += 1\n"
    "        }\n"
    "        k += 1\n"
    "      }\n"
    "    }\n"
    "    let merged = to\n"
    "    to = from\n"
    "    from = merged\n"
    "    width *= 2\n"
    "  }\n"
    "  while len(a) > n { pop(a) }\n"
    "  while len(a) < n { push(a, nil) }\n"
    "  for i, item in from { a[i] = item }\n"
    "}\n";

FunctionTree *mt_prelude_sort(Compiler *c) {
  const File *file = mt_file_parse(c, c->empty_name, text_of(sort_in_mt));
  return file ? file->top_level->body->left->symbol->function : nullptr;
}
