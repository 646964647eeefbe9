// The index has twice as many places as there are entries, and is probed linearly. A place holds
// an entry's position plus one in its low bits, and the top of the key's hash in the rest.
#include "runtime/map.h"

#include "runtime/text.h"

enum : uint32_t { PLACE_EMPTY = 0, PLACE_VACATED = UINT32_MAX };

enum { FIRST_MAP_CAPACITY = 4 };

#define MAP_BYTES_PER_ENTRY (sizeof(MapEntry) + 2 * sizeof(uint32_t))
#define MAX_MAP_CAPACITY SMALLER((size_t)1 << 29, SIZE_MAX / 4 / MAP_BYTES_PER_ENTRY)

static uint32_t *map_index(const Map *map) { return (uint32_t *)(map->entries + map->capacity); }
static uint32_t index_mask(const Map *map) { return map->capacity * 2 - 1; }

// 0 and -0 are one key.
static Value normal_key(Value key) { return is_same(key, real_value(-0.0)) ? real_value(0) : key; }

static inline uint32_t key_hash(const Heap *heap, Value key) {
  if (is_string(key)) return string_hash(heap, as_string(key));
  return (uint32_t)hash_word(heap->hash_seed, key.bits);
}

// Looks for `key` or, if `text` is not null, for a string that holds that.
ALWAYS_INLINE uint32_t *find_place_of(const Map *map, Value key, const Text *text, uint32_t hash) {
  if (map_length(map) == 0) return nullptr;
  uint32_t *index = map_index(map);
  uint32_t mask = index_mask(map);
  for (uint32_t at = hash & mask; index[at] != PLACE_EMPTY; at = (at + 1) & mask) {
    if (((index[at] ^ hash) & ~mask) != 0 || index[at] == PLACE_VACATED) continue;
    Value other = map->entries[(index[at] & mask) - 1].key;
    if (text ? is_string(other) && text_equals(*text, string_text(as_string(other)))
             : is_same(key, other) || (is_string(key) && values_equal(key, other))) {
      return &index[at];
    }
  }
  return nullptr;
}

ALWAYS_INLINE uint32_t *find_place(const Map *map, Value key, uint32_t hash) {
  return find_place_of(map, key, nullptr, hash);
}

static MapEntry *entry_at(const Map *map, const uint32_t *place) {
  return place ? &map->entries[(*place & index_mask(map)) - 1] : nullptr;
}

// Keys are often ids, entered as they were counted. Then the key gives the entry's position.
ALWAYS_INLINE MapEntry *guess_entry(const Map *map, Value key) {
  uint64_t at = (uint64_t)whole_part(as_number(key) - map->origin);
  return at < map->used && is_same(map->entries[at].key, key) ? &map->entries[at] : nullptr;
}

static NEVER_INLINE MapEntry *search_for_entry(const Heap *heap, const Map *map, Value key) {
  key = normal_key(key);
  return entry_at(map, find_place(map, key, key_hash(heap, key)));
}

// A string is often the very one that the map holds, in the first place that it could be.
ALWAYS_INLINE MapEntry *guess_named_entry(const Map *map, Value key) {
  if (map_length(map) == 0) return nullptr;
  uint32_t at = (map_index(map)[as_string(key)->hash & index_mask(map)] & index_mask(map)) - 1;
  return at < map->used && is_same(map->entries[at].key, key) ? &map->entries[at] : nullptr;
}

ALWAYS_INLINE MapEntry *find_entry(const Heap *heap, const Map *map, Value key) {
  MapEntry *entry = is_string(key) ? guess_named_entry(map, key) : guess_entry(map, key);
  return entry ? entry : search_for_entry(heap, map, key);
}

MapEntry *mt_map_find(const Heap *heap, const Map *map, Value key) {
  return find_entry(heap, map, key);
}

Value mt_map_get(const Heap *heap, const Map *map, Value key) {
  const MapEntry *entry = find_entry(heap, map, key);
  return entry ? entry->item : NIL;
}

MapEntry *mt_map_find_text(const Heap *heap, const Map *map, Text key) {
  return entry_at(map, find_place_of(map, NIL, &key, text_hash(heap, key)));
}

// There must be room, and the key must be new.
static inline void add_entry(Map *map, MapEntry entry, uint32_t hash) {
  uint32_t *index = map_index(map);
  uint32_t mask = index_mask(map);
  uint32_t at = hash & mask;
  while (index[at] != PLACE_EMPTY && index[at] != PLACE_VACATED) at = (at + 1) & mask;
  if (map->used == 0) map->origin = as_number(entry.key);
  if (map->origin + map->used != as_number(entry.key)) map->origin = NAN;
  map->entries[map->used++] = entry;
  index[at] = (hash & ~mask) | map->used;
  map->header.count++;
}

void mt_map_release(Heap *heap, Map *map) {
  free_block(heap, map->entries, map->capacity * MAP_BYTES_PER_ENTRY);
}

// Gives `map` new storage that holds the entries of `from`, which may be the same map. They only
// move to lower positions, as the collector's slices require.
static bool rebuild(Heap *heap, Map *map, const Map *from, size_t room) {
  if (room > MAX_MAP_CAPACITY) return false;
  uint32_t capacity = FIRST_MAP_CAPACITY;
  while (capacity < room) capacity *= 2;
  Map built = {.header = map->header, .capacity = capacity, .next_serial = from->next_serial};
  built.entries = new_block(heap, capacity * MAP_BYTES_PER_ENTRY);
  if (!built.entries) return false;
  built.header.count = 0;
  memset(map_index(&built), 0, (size_t)capacity * 2 * sizeof(uint32_t));
  EACH_ENTRY(entry, from) add_entry(&built, *entry, key_hash(heap, entry->key));
  mt_map_release(heap, map);
  *map = built;
  return true;
}

Map *mt_map_new(Heap *heap, size_t capacity) {
  Map *map = new_object(heap, sizeof(Map), OBJECT_MAP, 0, 0);
  if (!map) return nullptr;
  *map = (Map){.header = map->header};
  return capacity == 0 || rebuild(heap, map, map, capacity) ? map : nullptr;
}

Map *mt_map_copy(Heap *heap, const Map *map) {
  Map *copy = mt_map_new(heap, 0);
  return copy && rebuild(heap, copy, map, map_length(map)) ? copy : nullptr;
}

bool mt_map_set(Heap *heap, Map *map, Value key, Value item) {
  MapEntry *entry = find_entry(heap, map, key);
  if (entry) {
    overwrite(heap, &entry->item, item);
    return true;
  }
  size_t length = map_length(map);
  if (map->used == map->capacity && !rebuild(heap, map, map, length + length / 2 + 1)) return false;
  key = normal_key(key);
  add_entry(map, (MapEntry){key, item, map->next_serial++}, key_hash(heap, key));
  return true;
}

Value mt_map_get_quickly(const Heap *heap, const Map *map, const Value *key) {
  return LIKELY(is_quick_key(*key)) ? mt_map_get(heap, map, *key) : UNSET;
}

bool mt_map_set_quickly(Heap *heap, Map *map, const Value *key, Value item) {
  return LIKELY(is_quick_key(*key) && heap->debt <= 0) && mt_map_set(heap, map, *key, item);
}

Value mt_map_remove(Heap *heap, Map *map, Value key) {
  key = normal_key(key);
  uint32_t *place = find_place(map, key, key_hash(heap, key));
  if (!place) return NIL;
  MapEntry *entry = entry_at(map, place);
  Value item = entry->item;
  *place = PLACE_VACATED;
  overwrite(heap, &entry->key, UNSET);
  overwrite(heap, &entry->item, (Value){(uint64_t)(entry - map->entries) + 1});
  map->header.count--;
  while (map->first < map->used && is_unset(map->entries[map->first].key)) map->first++;
  // A walk must not cost more than the entries that are left. If this is refused, it is only
  // slower.
  if (map->used / 4 > map_length(map) + 8) rebuild(heap, map, map, (size_t)map_length(map) * 2);
  return item;
}

void mt_map_clear(Heap *heap, Map *map) {
  if (heap->phase == COLLECTOR_MARKING) {
    EACH_ENTRY(entry, map) {
      shade_value(heap, entry->key);
      shade_value(heap, entry->item);
    }
  }
  // A map that was well filled is likely to be filled again.
  if (map->used > map->capacity / 4) {
    memset(map_index(map), 0, (size_t)map->capacity * 2 * sizeof(uint32_t));
  } else {
    mt_map_release(heap, map);
    map->entries = nullptr;
    map->capacity = 0;
  }
  map->header.count = map->used = map->first = map->walked = 0;
}

static uint32_t position_of_serial(const Map *map, uint64_t serial) {
  uint32_t guess = map->walked;
  if (guess > 0 && guess <= map->used && map->entries[guess - 1].serial + 1 == serial) return guess;
  uint32_t low = map->first;
  uint32_t high = serial == 0 ? low : map->used;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (map->entries[middle].serial < serial) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

// The first position from `at` whose entry has not been removed, or `used`. A removed entry's item
// says where to look next. Each search shortens the way, so no walk crosses a long gap twice.
static uint32_t skip_removed(Map *map, uint32_t at) {
  uint32_t end = at;
  while (end < map->used && is_unset(map->entries[end].key)) {
    end = (uint32_t)map->entries[end].item.bits;
  }
  while (at < end) {
    Value *onward = &map->entries[at].item;
    at = (uint32_t)onward->bits;
    onward->bits = end;
  }
  return end;
}

MapEntry *mt_map_next(Map *map, uint64_t serial) {
  uint32_t at = skip_removed(map, position_of_serial(map, serial));
  if (at == map->used) return nullptr;
  map->walked = at + 1;
  return &map->entries[at];
}
