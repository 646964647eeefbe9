// Records found by a string, and walked in the order they were added.
#ifndef MT_CLI_TABLE_H
#define MT_CLI_TABLE_H

#include <stddef.h>

// The first field of every record.
typedef struct Entry {
  char *key;
  struct Entry *next;
} Entry;

// Empty when all zero.
typedef struct {
  Entry *first, *last;
  void *tree;
} Table;

// Gives null if there is none.
void *table_find(const Table *table, const char *key);

// Finds the record, or adds one of `size` zero bytes.
void *table_get(Table *table, const char *key, size_t size);

void table_free(Table *table);

#endif
