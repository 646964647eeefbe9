// Arrays, maps and interpolated strings, which may be of any length.
#include "compiler/generator.h"

// How many items are in registers at once.
enum { LITERAL_BATCH = 16 };

static uint32_t literal_batch_length(const Node *list) {
  uint32_t length = 0;
  for (; list && length < LITERAL_BATCH; list = list->next) length++;
  return length;
}

static Node *after_literal_batch(Node *list) {
  for (uint32_t i = 0; list && i < LITERAL_BATCH; i++) list = list->next;
  return list;
}

void mt_generate_array(Generator *g, Node *node, uint32_t destination) {
  uint32_t array = g->top;
  Node *rest = after_literal_batch(node->left);
  uint32_t count = literal_batch_length(node->left);
  uint32_t first = mt_generate_window(g, node->left, count);
  EMIT(g, node->at, OP_ARRAY, rest ? array : destination, first, count);
  if (!rest) return;

  for (; rest; rest = after_literal_batch(rest)) {
    g->top = array + 1;
    count = literal_batch_length(rest);
    first = mt_generate_window(g, rest, count);
    EMIT(g, rest->at, OP_APPEND, array, first, count);
  }
  mt_emit_move(g, node->at, destination, register_source(array));
}

void mt_generate_map(Generator *g, Node *node, uint32_t destination) {
  uint32_t map = node->left ? g->top : destination;
  uint32_t count = node_list_length(node->left) / 2;
  EMIT(g, node->at, OP_MAP, map, SMALLER(count, UINT16_MAX));
  for (Node *key = node->left; key; key = key->next->next) {
    g->top = map + 1;
    Source pair[2] = {mt_generate_source(g, key)};
    mt_generate_pair(g, key->at, pair, key->next);
    EMIT(g, key->at, OP_SET_INDEX, register_source(map), pair[0], pair[1]);
  }
  mt_emit_move(g, node->at, destination, register_source(map));
}

// A part becomes text at once if a later one might change what it holds.
static void generate_format_batch(Generator *g, uint32_t at, Node *parts, uint32_t destination) {
  uint32_t count = literal_batch_length(parts);
  uint32_t at_risk = 0;
  Node *part = parts;
  for (uint32_t i = 0; i < count; i++, part = part->next) {
    if (node_disturbs(part)) at_risk = i;
  }

  uint32_t first = at_risk > 0 ? g->top : mt_generate_window(g, parts, count);
  part = parts;
  for (uint32_t i = 0; at_risk > 0 && i < count; i++, part = part->next) {
    if (i >= at_risk || node_is_constant(part)) {
      mt_generate_push(g, part);
      continue;
    }
    uint32_t value = mt_generate_register(g, part);
    EMIT(g, part->at, OP_FORMAT, first + i, value, 1);
    g->top = first + i + 1;
  }
  EMIT(g, at, OP_FORMAT, destination, first, count);
}

// The batches of a long one are joined at the end, so that no text is copied more than twice.
void mt_generate_format(Generator *g, Node *node, uint32_t destination) {
  if (!after_literal_batch(node->left)) {
    generate_format_batch(g, node->at, node->left, destination);
    return;
  }
  uint32_t pieces = g->top;
  EMIT(g, node->at, OP_ARRAY, pieces);
  for (Node *parts = node->left; parts; parts = after_literal_batch(parts)) {
    g->top = pieces + 1;
    generate_format_batch(g, node->at, parts, pieces + 1);
    EMIT(g, node->at, OP_APPEND, pieces, pieces + 1, 1);
  }
  Name *concat = mt_name_intern(g->compiler, text_of(mt_builtins[BUILTIN_concat].name));
  EMIT(g, node->at, OP_BUILTIN, destination, mt_emit_string(g, concat), pieces, 1);
}
