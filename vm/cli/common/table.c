#include "cli/common/table.h"

#include "cli/common/tool.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

static int compare_entries(const void *a, const void *b) {
  return strcmp(((const Entry *)a)->key, ((const Entry *)b)->key);
}

void *table_find(const Table *table, const char *key) {
  void **found = tfind(&(Entry){.key = (char *)key}, &table->tree, compare_entries);
  return found ? *found : nullptr;
}

void *table_get(Table *table, const char *key, size_t size) {
  Entry *entry = table_find(table, key);
  if (entry) return entry;
  entry = need(calloc(1, size));
  entry->key = new_text("%s", key);
  need(tsearch(entry, &table->tree, compare_entries));
  *(table->last ? &table->last->next : &table->first) = entry;
  table->last = entry;
  return entry;
}

void table_free(Table *table) {
  for (Entry *entry = table->first, *next; entry; entry = next) {
    next = entry->next;
    tdelete(entry, &table->tree, compare_entries);
    free(entry->key);
    free(entry);
  }
  *table = (Table){};
}
