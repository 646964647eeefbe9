// Interning: the one hash table of the compiler.
#include "base/hash.h"
#include "compiler/compiler.h"

enum { FIRST_NAME_CAPACITY = 512 };

void mt_name_table_free(Compiler *c) {
  memory_give(&c->memory, c->names, c->name_capacity * sizeof(Name *));
}

static bool grow_name_table(Compiler *c) {
  if (c->name_capacity > UINT32_MAX / 2 / sizeof(Name *)) return false;
  uint32_t capacity = c->names ? c->name_capacity * 2 : FIRST_NAME_CAPACITY;
  Name **names = memory_take(&c->memory, capacity * sizeof(Name *));
  if (!names) return false;
  memset(names, 0, capacity * sizeof(Name *));
  for (uint32_t i = 0; c->names && i < c->name_capacity; i++) {
    if (!c->names[i]) continue;
    uint32_t slot = c->names[i]->hash & (capacity - 1);
    while (names[slot]) slot = (slot + 1) & (capacity - 1);
    names[slot] = c->names[i];
  }
  mt_name_table_free(c);
  c->names = names;
  c->name_capacity = capacity;
  return true;
}

Name *mt_name_intern(Compiler *c, Text text) {
  if (UNLIKELY(c->name_count >= c->name_capacity / 2) && !grow_name_table(c)) {
    c->out_of_memory = true;
    return c->empty_name;
  }
  // An address serves as the seed, since no output depends on the table's order.
  uint32_t hash = (uint32_t)hash_text((uintptr_t)c | 1, text);
  uint32_t slot = hash & (c->name_capacity - 1);
  for (; c->names[slot]; slot = (slot + 1) & (c->name_capacity - 1)) {
    Name *name = c->names[slot];
    if (name->hash == hash && text_equals(name_text(name), text)) return name;
  }

  Name *name = compiler_take(c, sizeof(Name) + text.size + 1);
  if (!name) return c->empty_name;
  name->hash = hash;
  name->size = (uint32_t)text.size;
  memcpy(name->bytes, text.bytes, text.size);
  c->names[slot] = name;
  c->name_count++;
  return name;
}

Name *mt_name_from_scratch(Compiler *c) {
  if (c->scratch.failed) c->out_of_memory = true;
  Name *name = mt_name_intern(c, mt_buffer_text(&c->scratch));
  buffer_clear(&c->scratch);
  return name;
}

Name *mt_name_join(Compiler *c, const Name *first, const char *between, const Name *second) {
  buffer_add_text(&c->scratch, name_text(first));
  buffer_add_text(&c->scratch, text_of(between));
  buffer_add_text(&c->scratch, name_text(second));
  return mt_name_from_scratch(c);
}
