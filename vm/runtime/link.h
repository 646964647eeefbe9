// Lists whose links lie inside their members, so that joining and leaving never allocate.
// A list is a `Link *`, newest member first, and must not move while it has any.
#ifndef MT_RUNTIME_LINK_H
#define MT_RUNTIME_LINK_H

#include "base/common.h"

typedef struct Link {
  struct Link *next;
  struct Link **back; // what points here, or null when in no list
} Link;

static inline void link_push(Link **list, Link *link) {
  *link = (Link){*list, list};
  if (*list) (*list)->back = &link->next;
  *list = link;
}

static inline void link_remove(Link *link) {
  assert(link->back);
  *link->back = link->next;
  if (link->next) link->next->back = link->back;
  link->back = nullptr;
}

// What `to` held is forgotten.
static inline void link_move_all(Link **from, Link **to) {
  *to = *from;
  *from = nullptr;
  if (*to) (*to)->back = to;
}

#endif
