// Maps, which keep insertion order. A key is never nil or NaN: see `is_map_key`.
#ifndef MT_RUNTIME_MAP_H
#define MT_RUNTIME_MAP_H

#include "runtime/heap.h"

static inline uint32_t map_length(const Map *map) { return map->header.count; }

ALWAYS_INLINE bool is_map_key(Value key) {
  return !is_nil(key) && !is_same(key, NAN_VALUE) && !is_unset(key);
}

// A key that costs the budget nothing.
ALWAYS_INLINE bool is_quick_key(Value key) {
  return is_string(key) ? as_object(key)->count < LONG_STRING : is_map_key(key);
}

// Gives null if there is no memory.
Map *mt_map_new(Heap *heap, size_t capacity);
Map *mt_map_copy(Heap *heap, const Map *map);

// Gives null if the key is missing.
MapEntry *mt_map_find(const Heap *heap, const Map *map, Value key);

// Gives nil if it is.
Value mt_map_get(const Heap *heap, const Map *map, Value key);

MapEntry *mt_map_find_text(const Heap *heap, const Map *map, Text key);

bool mt_map_set(Heap *heap, Map *map, Value key, Value item);

// For the interpreter: these two take any value. If it is no quick key, or anything else is amiss,
// they do nothing and give UNSET and false.
Value mt_map_get_quickly(const Heap *heap, const Map *map, const Value *key);
bool mt_map_set_quickly(Heap *heap, Map *map, const Value *key, Value item);

// Gives the item, or nil.
Value mt_map_remove(Heap *heap, Map *map, Value key);

void mt_map_clear(Heap *heap, Map *map);

// The first entry whose serial is at least this one, or null.
MapEntry *mt_map_next(Map *map, uint64_t serial);

void mt_map_release(Heap *heap, Map *map);

#define EACH_ENTRY(entry, map)                                                              \
  for (uint32_t entry##_at = (map)->first; entry##_at < (map)->used; entry##_at++)          \
    for (MapEntry *entry = &(map)->entries[entry##_at]; (entry) && !is_unset((entry)->key); \
         (entry) = nullptr)

#endif
