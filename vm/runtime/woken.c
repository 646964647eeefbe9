#include "runtime/woken.h"

#include "base/hash.h"

enum { FEW_ENOUGH_TO_INSERT = 12, ENOUGH_FOR_RADIX = 32, MOST_DIGIT_BITS = 10, MOST_PASSES = 4 };

static void swap_woken(Woken *a, Woken *b) {
  Woken held = *a;
  *a = *b;
  *b = held;
}

static void insertion_sort(Woken *items, size_t count) {
  for (size_t i = 1; i < count; i++) {
    Woken held = items[i];
    size_t at = i;
    for (; at > 0 && items[at - 1].age < held.age; at--) items[at] = items[at - 1];
    items[at] = held;
  }
}

static int bit_length(uint64_t number) {
  int bits = 0;
  for (; number > 0; number >>= 1) bits++;
  return bits;
}

// Moves the items in order of one digit of their distance from `youngest`.
static NEVER_INLINE void radix_pass(const Woken *from, Woken *to, size_t count, uint64_t youngest,
                                    int shift, int digit_bits) {
  uint32_t mask = (1U << digit_bits) - 1;
  uint32_t starts[1 << MOST_DIGIT_BITS];
  memset(starts, 0, (mask + 1) * sizeof *starts);
  for (size_t i = 0; i < count; i++) starts[(youngest - from[i].age) >> shift & mask]++;
  for (uint32_t digit = 0, total = 0; digit <= mask; digit++) {
    uint32_t alike = starts[digit];
    starts[digit] = total;
    total += alike;
  }
  for (size_t i = 0; i < count; i++)
    to[starts[(youngest - from[i].age) >> shift & mask]++] = from[i];
}

// Gives false, having done nothing, if the ages are too far apart for so few.
static bool radix_sort(Woken *items, size_t count, Woken *spare) {
  uint64_t oldest = UINT64_MAX;
  uint64_t youngest = 0;
  for (size_t i = 0; i < count; i++) {
    oldest = SMALLER(oldest, items[i].age);
    youngest = LARGER(youngest, items[i].age);
  }
  int bits = bit_length(youngest - oldest);
  int widest = SMALLER(bit_length(count), MOST_DIGIT_BITS);
  if (bits > widest * MOST_PASSES) return false;
  int passes = (bits + widest - 1) / widest;
  int digit_bits = (bits + passes - 1) / passes;
  Woken *places[] = {items, spare};
  for (int i = 0; i < passes; i++)
    radix_pass(places[i % 2], places[1 - i % 2], count, youngest, i * digit_bits, digit_bits);
  if (passes % 2 == 1) memcpy(items, spare, count * sizeof *items);
  return true;
}

// Gives where the pivot ends up, with the younger before it. There is no branch to mispredict.
static size_t partition(Woken *items, size_t count) {
  swap_woken(&items[(hash_word((uintptr_t)items, count) >> 32) * count >> 32], &items[count - 1]);
  uint64_t pivot = items[count - 1].age;
  size_t younger = 0;
  for (size_t i = 0; i < count - 1; i++) {
    bool is_younger = items[i].age > pivot;
    swap_woken(&items[i], &items[younger]);
    younger += is_younger;
  }
  swap_woken(&items[younger], &items[count - 1]);
  return younger;
}

// A quicksort, until a part suits one of the other two. Ages all differ, and only the smaller side
// recurses.
static void sort_part(const WokenList *woken, Woken *items, size_t count) {
  while (count > FEW_ENOUGH_TO_INSERT) {
    if (count >= ENOUGH_FOR_RADIX && count <= woken->capacity - woken->count &&
        radix_sort(items, count, woken->items + woken->count))
      return;
    size_t younger = partition(items, count);
    size_t older = count - younger - 1;
    if (younger < older) {
      sort_part(woken, items, younger);
      items += younger + 1;
      count = older;
    } else {
      sort_part(woken, items + younger + 1, older);
      count = younger;
    }
  }
  insertion_sort(items, count);
}

void mt_woken_sort(WokenList *woken) {
  Woken *items = woken->items + woken->heap_count;
  size_t count = woken->count - woken->heap_count;
  // They often come in one order or the other.
  bool rises = count > 1 && items[0].age < items[1].age;
  size_t in_order = 1;
  while (in_order < count && (items[in_order - 1].age < items[in_order].age) == rises) in_order++;
  if (in_order < count) {
    sort_part(woken, items, count);
  } else if (rises) {
    mt_woken_reverse(woken);
  }
}

static void sift_up(Woken *items, size_t at, Woken held) {
  for (; at > 0 && items[(at - 1) / 2].age > held.age; at = (at - 1) / 2) {
    items[at] = items[(at - 1) / 2];
  }
  items[at] = held;
}

void mt_woken_reverse(WokenList *woken) {
  for (uint32_t i = woken->heap_count, last = woken->count - 1; i < last; i++, last--)
    swap_woken(&woken->items[i], &woken->items[last]);
}

void mt_woken_add_to_heap(WokenList *woken) {
  mt_woken_reverse(woken); // so that few have far to rise
  for (; woken->heap_count < woken->count; woken->heap_count++)
    sift_up(woken->items, woken->heap_count, woken->items[woken->heap_count]);
}

Task *mt_woken_take(WokenList *woken) {
  Woken *items = woken->items;
  Task *oldest = items[0].task;
  size_t count = --woken->heap_count;
  size_t hole = 0;
  for (size_t child = 1; child < count; hole = child, child = hole * 2 + 1) {
    child += items[child + 1].age < items[child].age && child + 1 < count;
    items[hole] = items[child];
  }
  sift_up(items, hole, items[count]);
  items[count] = items[--woken->count];
  return oldest;
}
