#include "runtime/text.h"

#include "base/utf8.h"
#include "runtime/vm.h"

enum { CODE_POINTS_PER_STOP = 32 };

int mt_string_compare(const String *a, const String *b) {
  // In UTF-8 the order of the bytes is that of the code points.
  int order = memcmp(string_bytes(a), string_bytes(b), SMALLER(string_size(a), string_size(b)));
  return order ? order : (string_size(a) > string_size(b)) - (string_size(a) < string_size(b));
}

static Store *new_store(Heap *heap, size_t size, size_t capacity) {
  Store *store = new_object(heap, sizeof(Store) + capacity + 1, OBJECT_STORE, 0, (uint32_t)size);
  if (!store) return nullptr;
  *store = (Store){store->header, .capacity = (uint32_t)capacity};
  store->bytes[size] = '\0';
  return store;
}

void mt_store_release(Heap *heap, Store *store) {
  free_block(heap, store->stops, store->stop_capacity * sizeof(uint32_t));
}

static String *new_long_string(Heap *heap, Store *store, size_t size, size_t length) {
  if (!store) return nullptr;
  LongString *string = new_object(heap, sizeof(LongString), OBJECT_STRING, 0, (uint32_t)size);
  if (!string) return nullptr;
  *string = (LongString){{string->string.header, 0, (uint32_t)length}, store};
  return &string->string;
}

static inline String *new_short_string(Heap *heap, size_t size, size_t length) {
  String *string = new_object(heap, sizeof(String) + size + 1, OBJECT_STRING, 0, (uint32_t)size);
  if (!string) return nullptr;
  string->hash = 0;
  string->length = (uint32_t)length;
  ((char *)(string + 1))[size] = '\0';
  return string;
}

String *mt_string_blank(Heap *heap, size_t size, size_t length) {
  if (size < LONG_STRING) return new_short_string(heap, size, length);
  if (size > MAX_STRING_SIZE) return nullptr;
  return new_long_string(heap, new_store(heap, size, size), size, length);
}

// Text that is not ASCII pays ahead for being walked, should it be indexed.
static void charge_for_text(mt_vm *vm, const String *string, size_t size) {
  charge_bytes(&vm->budget, string->length == string_size(string) ? size : size * 4);
}

static Value copy_text(mt_vm *vm, Text text, size_t length) {
  // Walking a string makes one for each character, so those of ASCII are shared.
  Value *shared = text.size == 1 ? &vm->characters[(uint8_t)text.bytes[0]] : nullptr;
  if (shared && is_string(*shared)) return *shared;
  String *string = mt_string_blank(&vm->heap, text.size, length);
  if (!string) return NO_MEMORY;
  if (text.size > 0) memcpy(string_bytes(string), text.bytes, text.size);
  charge_for_text(vm, string, text.size);
  if (shared) *shared = tagged_value(TAG_STRING, string);
  return tagged_value(TAG_STRING, string);
}

Value mt_string_new(mt_vm *vm, Text text) { return copy_text(vm, text, mt_utf8_length(text)); }

// The store of `left + right`, with `left` already in it; or null.
static Store *store_for_sum(Heap *heap, String *left, size_t size) {
  Store *store = string_is_long(left) ? ((LongString *)left)->store : nullptr;
  bool is_growing = store && store->header.count == string_size(left);
  if (is_growing && size <= store->capacity) return store;
  // Room to spare is only for a string that is being built up from smaller pieces.
  size_t room = is_growing && size < (size_t)string_size(left) * 2 ? size / 2 : 0;
  store = new_store(heap, string_size(left), SMALLER(size + room, MAX_STRING_SIZE));
  if (store) memcpy(store->bytes, string_bytes(left), string_size(left));
  return store;
}

Value mt_string_add(mt_vm *vm, String *left, String *right) {
  size_t size = (size_t)string_size(left) + string_size(right);
  size_t length = (size_t)left->length + right->length;
  charge(&vm->budget, COST_OF_OBJECT);
  if (size < LONG_STRING) {
    String *sum = new_short_string(&vm->heap, size, length);
    if (!sum) return NO_MEMORY;
    memcpy(sum + 1, left + 1, string_size(left));
    memcpy((char *)(sum + 1) + string_size(left), right + 1, string_size(right));
    return tagged_value(TAG_STRING, sum);
  }
  if (size > MAX_STRING_SIZE) return NO_MEMORY;
  Store *store = store_for_sum(&vm->heap, left, size);
  String *sum = new_long_string(&vm->heap, store, size, length);
  if (!sum) return NO_MEMORY;
  memcpy(store->bytes + string_size(left), string_bytes(right), string_size(right));
  store->bytes[size] = '\0';
  store->header.count = (uint32_t)size;
  charge_for_text(vm, sum, store->bytes == string_bytes(left) ? string_size(right) : size);
  return tagged_value(TAG_STRING, sum);
}

static uint32_t skip_code_points(const char *bytes, uint32_t offset, uint32_t count) {
  while (count-- > 0) offset += (uint32_t)utf8_size(bytes[offset]);
  return offset;
}

static bool find_stops(Heap *heap, Store *store, uint32_t needed) {
  if (needed > store->stop_capacity) {
    uint32_t capacity = LARGER(needed, store->stop_capacity * 2);
    uint32_t *stops = mt_heap_grow_block(heap, store->stops, store->stop_capacity * sizeof *stops,
                                         capacity * sizeof *stops);
    if (!stops) return false;
    store->stops = stops;
    store->stop_capacity = capacity;
  }
  for (uint32_t i = store->stop_count; i < needed; i++) {
    store->stops[i] =
        i ? skip_code_points(store->bytes, store->stops[i - 1], CODE_POINTS_PER_STOP) : 0;
  }
  store->stop_count = LARGER(store->stop_count, needed);
  return true;
}

// A long string must have its stops as far as `index`.
static uint32_t offset_of(const String *string, uint32_t index) {
  if (!string_is_long(string)) return skip_code_points(string_bytes(string), 0, index);
  const Store *store = ((const LongString *)string)->store;
  return skip_code_points(store->bytes, store->stops[index / CODE_POINTS_PER_STOP],
                          index % CODE_POINTS_PER_STOP);
}

Value mt_string_slice(mt_vm *vm, String *string, uint32_t from, uint32_t to) {
  uint32_t length = to - from;
  charge(&vm->budget, length > 1 ? COST_OF_OBJECT : 1);
  if (length == string->length) return tagged_value(TAG_STRING, string);
  if (string->length != string_size(string)) {
    bool to_end = to == string->length;
    uint32_t stops = (to_end ? from : to) / CODE_POINTS_PER_STOP + 1;
    if (string_is_long(string) && !find_stops(&vm->heap, ((LongString *)string)->store, stops)) {
      return NO_MEMORY;
    }
    from = offset_of(string, from);
    to = to_end                          ? string_size(string)
         : length < CODE_POINTS_PER_STOP ? skip_code_points(string_bytes(string), from, length)
                                         : offset_of(string, to);
  }
  return copy_text(vm, (Text){string_bytes(string) + from, to - from}, length);
}

const char *mt_string_terminated(Heap *heap, String *string) {
  LongString *long_string = (LongString *)string;
  if (string_is_long(string) && long_string->store->header.count != string_size(string)) {
    Store *own = new_store(heap, string_size(string), string_size(string));
    if (!own) return nullptr;
    memcpy(own->bytes, string_bytes(string), string_size(string));
    keep_for_cycle(heap, tagged_value(TAG_OTHER, long_string->store));
    long_string->store = own;
  }
  // Adding to it in place would overwrite the NUL.
  if (string_is_long(string)) long_string->store->capacity = string_size(string);
  return string_bytes(string);
}
