// `sort(a)`, for numbers or strings: a stable merge sort. With `less` it is written in MT.
#include "lib/library.h"
#include "runtime/array.h"
#include "runtime/text.h"

// NaN has no order, so it goes last.
ALWAYS_INLINE bool sorts_before(Value a, Value b, bool are_strings) {
  if (are_strings) return mt_string_compare(as_string(a), as_string(b)) < 0;
  return !(as_number(a) >= as_number(b)) && !is_same(a, NAN_VALUE);
}

ALWAYS_INLINE void merge_runs(Value *to, const Value *left, const Value *right, const Value *end,
                              bool are_strings) {
  const Value *middle = right;
  while (left < middle && right < end) {
    bool takes_right = sorts_before(*right, *left, are_strings);
    *to++ = *(takes_right ? right : left);
    right += takes_right;
    left += !takes_right;
  }
  while (left < middle) *to++ = *left++;
  while (right < end) *to++ = *right++;
}

// Gives whichever of the two holds the result.
ALWAYS_INLINE Value *merge_sort(Value *items, Value *spare, size_t length, bool are_strings) {
  for (size_t run = 1; run < length; run *= 2) {
    for (size_t at = 0; at < length; at += 2 * run) {
      merge_runs(spare + at, items + at, items + SMALLER(at + run, length),
                 items + SMALLER(at + 2 * run, length), are_strings);
    }
    Value *merged = spare;
    spare = items;
    items = merged;
  }
  return items;
}

BUILTIN(sort) {
  EXPECT_ARRAY(0);
  Value *items = as_array(args[0])->items;
  size_t length = array_length(as_array(args[0]));
  if (length < 2) return NIL;
  bool are_strings = is_string(items[0]);
  uint64_t cost_of_pass = length;
  for (size_t i = 0; i < length; i++) {
    if (are_strings ? !is_string(items[i]) : !is_number(items[i])) {
      return mt_fail(
          vm, "`sort` needs all numbers or all strings, or else a `less` function, not %v and %v",
          items[0], items[LARGER(i, 1)]);
    }
    if (are_strings) cost_of_pass += 4 + string_size(as_string(items[i])) / BYTES_PER_UNIT;
  }
  for (size_t run = 1; run < length; run *= 2) {
    if (!spend(&vm->budget, (size_t)SMALLER(cost_of_pass, INT32_MAX)))
      return mt_fail_for_budget(vm);
  }

  Value *spare = new_block(&vm->heap, length * sizeof(Value));
  if (!spare) return NO_MEMORY;
  keep_all_for_cycle(&vm->heap, items, length);
  Value *sorted = are_strings ? merge_sort(items, spare, length, true)
                              : merge_sort(items, spare, length, false);
  if (sorted != items) memcpy(items, sorted, length * sizeof(Value));
  free_block(&vm->heap, spare, length * sizeof(Value));
  return NIL;
}
