// The functions that only take strings.
#include "base/utf8.h"
#include "lib/library.h"
#include "runtime/array.h"
#include "runtime/show.h"
#include "runtime/text.h"

#define EXPECT_ALL_STRINGS() \
  for (int i = 0; i < count; i++) EXPECT_STRING(i)

enum { COST_OF_PIECE = 8 };

static Text text_in(Value string) { return string_text(as_string(string)); }

// Where the piece that starts at `from` ends. An empty separator lies between the characters.
static size_t end_of_piece(Text text, Text separator, size_t from) {
  if (separator.size == 0) return from + utf8_size(text.bytes[from]);
  size_t found = mt_library_search(text, separator, from);
  return SMALLER(found, text.size);
}

BUILTIN(split) {
  EXPECT_ALL_STRINGS();
  Text text = text_in(args[0]);
  Text separator = text_in(args[1]);
  Array *pieces = mt_array_new(&vm->heap, 0);
  if (!pieces) return NO_MEMORY;
  for (size_t from = 0; from < text.size + (separator.size > 0);) {
    size_t end = end_of_piece(text, separator, from);
    Value piece = mt_string_new(vm, (Text){text.bytes + from, end - from});
    if (is_interruption(piece) || !array_push(&vm->heap, pieces, piece)) return NO_MEMORY;
    from = end + separator.size;
  }
  charge(&vm->budget, (size_t)array_length(pieces) * COST_OF_PIECE + text.size / 4);
  return tagged_value(TAG_ARRAY, pieces);
}

BUILTIN(concat) {
  EXPECT_ARRAY(0);
  if (count > 1) EXPECT_STRING(1);
  const Array *items = as_array(args[0]);
  return mt_show_as_string(vm, items->items, array_length(items),
                           count > 1 ? text_in(args[1]) : text_of(""));
}

BUILTIN(replace) {
  EXPECT_ALL_STRINGS();
  Text text = text_in(args[0]);
  Text old = text_in(args[1]);
  Buffer *out = &vm->scratch;
  buffer_clear(out);
  // Empty text matches before each character, and at the end.
  if (old.size == 0) buffer_add_text(out, text_in(args[2]));
  for (size_t from = 0; from < text.size && !out->failed;) {
    size_t end = end_of_piece(text, old, from);
    buffer_add(out, text.bytes + from, end - from);
    if (end < text.size || old.size == 0) buffer_add_text(out, text_in(args[2]));
    from = end + old.size;
    charge(&vm->budget, COST_OF_PIECE);
  }
  charge(&vm->budget, text.size / 4);
  Value result = out->failed ? NO_MEMORY : mt_string_new(vm, mt_buffer_text(out));
  mt_show_done(vm);
  return result;
}

BUILTIN(trim) {
  EXPECT_STRING(0);
  Text text = text_in(args[0]);
  Text trimmed = mt_utf8_trim(text);
  charge(&vm->budget, text.size - trimmed.size);
  return trimmed.size == text.size ? args[0] : mt_string_new(vm, trimmed);
}

// Changes the case of the ASCII letters from `a` on.
static Value change_case(mt_vm *vm, const Value *args, char a) {
  EXPECT_STRING(0);
  Text text = text_in(args[0]);
  String *changed = mt_string_blank(&vm->heap, text.size, as_string(args[0])->length);
  if (!changed) return NO_MEMORY;
  char *bytes = string_bytes(changed);
  for (size_t i = 0; i < text.size; i++) {
    bytes[i] = (char)(text.bytes[i] ^ ((uint8_t)(text.bytes[i] - a) < 26 ? 'a' ^ 'A' : 0));
  }
  charge(&vm->budget, text.size / 2);
  return tagged_value(TAG_STRING, changed);
}

BUILTIN(upper) { return change_case(vm, args, 'a'); }
BUILTIN(lower) { return change_case(vm, args, 'A'); }

static Value has_end(mt_vm *vm, const Value *args, int count, bool at_start) {
  EXPECT_ALL_STRINGS();
  Text text = text_in(args[0]);
  Text part = text_in(args[1]);
  if (part.size > text.size) return FALSE_VALUE;
  charge_bytes(&vm->budget, part.size);
  return bool_value(
      text_equals((Text){text.bytes + (at_start ? 0 : text.size - part.size), part.size}, part));
}

BUILTIN(starts_with) { return has_end(vm, args, count, true); }
BUILTIN(ends_with) { return has_end(vm, args, count, false); }

BUILTIN(chr) {
  uint64_t code = as_index(args[0]);
  EXPECT(0, code <= UINT32_MAX && is_code_point((uint32_t)code), "a Unicode code point");
  char bytes[UTF8_MAX_SIZE];
  return mt_string_new(vm, (Text){bytes, mt_utf8_encode((uint32_t)code, bytes)});
}

BUILTIN(ord) {
  EXPECT(0, is_string(args[0]) && as_string(args[0])->length > 0,
         "a string with a character in it");
  return real_value(mt_utf8_decode(text_in(args[0]).bytes));
}
