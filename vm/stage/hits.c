// Scripts move sprites without telling the stage, so no index could follow them through a frame.
// The grid is built as each frame begins, and holds its own copy of where everything was.
#include "stage/hits.h"

#include <math.h>
#include <stdlib.h>

// All that lies within `radius` of a box, which may have shrunk to a line or a point.
typedef struct {
  Box core;
  double radius;
  double reach_x, reach_y;
} Body;

static bool body_of(const Sprite *sprite, Body *body) {
  Box *core = &body->core;
  if (!sprite_box(sprite, core)) return false;
  bool is_square = sprite->text || sprite->shape == SHAPE_RECT;
  body->radius = is_square ? 0 : box_round_off(core);
  body->reach_x = box_reach_x(core) + body->radius;
  body->reach_y = box_reach_y(core) + body->radius;
  return true;
}

// The box as it looks from the middle of another, along that one's axes.
static Box seen_from(const Box *viewer, const Box *box) {
  double dx = box->x - viewer->x, dy = box->y - viewer->y;
  return (Box){dx * viewer->cos + dy * viewer->sin,
               dy * viewer->cos - dx * viewer->sin,
               box->cos * viewer->cos + box->sin * viewer->sin,
               box->sin * viewer->cos - box->cos * viewer->sin,
               box->half_length,
               box->half_height};
}

static bool overlaps_on_both_axes(const Box *viewer, const Box *seen) {
  return fabs(seen->x) <= viewer->half_length + box_reach_x(seen) &&
         fabs(seen->y) <= viewer->half_height + box_reach_y(seen);
}

static bool has_corner_within(const Box *viewer, const Box *seen, double distance) {
  for (int corner = 0; corner < 4; corner++) {
    double along = corner & 1 ? seen->half_length : -seen->half_length;
    double across = corner & 2 ? seen->half_height : -seen->half_height;
    double x = fabs(seen->x + along * seen->cos - across * seen->sin) - viewer->half_length;
    double y = fabs(seen->y + along * seen->sin + across * seen->cos) - viewer->half_height;
    if ((x > 0 ? x * x : 0) + (y > 0 ? y * y : 0) <= distance * distance) return true;
  }
  return false;
}

// Two boxes cross unless an axis of one parts them, and if apart they are nearest at a corner.
static bool bodies_touch(const Body *a, const Body *b) {
  if (fabs(a->core.x - b->core.x) > a->reach_x + b->reach_x ||
      fabs(a->core.y - b->core.y) > a->reach_y + b->reach_y) {
    return false;
  }
  Box b_seen = seen_from(&a->core, &b->core), a_seen = seen_from(&b->core, &a->core);
  double distance = a->radius + b->radius;
  return (overlaps_on_both_axes(&a->core, &b_seen) && overlaps_on_both_axes(&b->core, &a_seen)) ||
         has_corner_within(&a->core, &b_seen, distance) ||
         has_corner_within(&b->core, &a_seen, distance);
}

bool sprites_touch(const Sprite *a, const Sprite *b) {
  Body first, second;
  return body_of(a, &first) && body_of(b, &second) && bodies_touch(&first, &second);
}

// ---- The grid ----

// The cells cover the stage and a border; the outermost ones take all that lies beyond. A body is
// listed in the cell of its middle, unless it is so large that every search had better try it.
enum { CELL_SIZE = 8, COLUMNS = 112, ROWS = 96, LARGE_LIST = COLUMNS * ROWS, LARGE_REACH = 48 };

typedef struct {
  Body body;
  Sprite *sprite;
  uint32_t *list;
  uint32_t next[2]; // In that list, and in its group. Entries count from 1, and 0 ends a list.
} GridEntry;

enum { IN_LIST, IN_GROUP };

typedef struct {
  uint32_t first, count;
  double reach; // The most that a body sticks out of its cell.
} GridGroup;

struct HitGrid {
  GridEntry *entries;
  size_t count, capacity;
  size_t comparisons;
  GridGroup groups[LAST_GROUP + 1];
  uint32_t lists[LAST_GROUP + 1][LARGE_LIST + 1];
};

static int cell_of(double place, int cells) {
  return (int)bounded(place / CELL_SIZE + cells / 2.0, 0, cells - 1);
}

static bool add_to_grid(HitGrid *grid, Sprite *sprite) {
  if (grid->count == grid->capacity) {
    size_t capacity = grid->capacity ? 2 * grid->capacity : 64;
    GridEntry *entries = realloc(grid->entries, capacity * sizeof *entries);
    if (!entries) return false;
    grid->entries = entries;
    grid->capacity = capacity;
  }
  GridEntry *entry = &grid->entries[grid->count];
  const Body *body = &entry->body;
  if (!body_of(sprite, &entry->body)) return true;

  GridGroup *group = &grid->groups[sprite->group];
  int list = LARGE_LIST;
  double reach = body->reach_x > body->reach_y ? body->reach_x : body->reach_y;
  if (reach < LARGE_REACH) {
    list = cell_of(body->core.y, ROWS) * COLUMNS + cell_of(body->core.x, COLUMNS);
    if (reach > group->reach) group->reach = reach;
  }
  entry->sprite = sprite;
  entry->list = &grid->lists[sprite->group][list];
  entry->next[IN_LIST] = *entry->list;
  entry->next[IN_GROUP] = group->first;
  *entry->list = group->first = (uint32_t)++grid->count;
  group->count++;
  return true;
}

static void empty_grid(HitGrid *grid) {
  for (size_t i = 0; i < grid->count; i++) *grid->entries[i].list = 0;
  memset(grid->groups, 0, sizeof grid->groups);
  grid->count = grid->comparisons = 0;
}

bool hits_prepare(Stage *stage) {
  if (stage->grid) empty_grid(stage->grid);
  for (size_t i = 0; i < stage->scene.count; i++) {
    Sprite *sprite = scene_at(&stage->scene, i);
    if (sprite->gone_in || sprite->group < 1 || sprite->group > LAST_GROUP) continue;
    if (!stage->grid) stage->grid = calloc(1, sizeof *stage->grid);
    if (!stage->grid || !add_to_grid(stage->grid, sprite)) return false;
  }
  return true;
}

void hits_free(Stage *stage) {
  if (stage->grid) free(stage->grid->entries);
  free(stage->grid);
  stage->grid = nullptr;
}

typedef struct {
  const Sprite *sprite;
  Body body;
  int group;
  bool (*visit)(void *user, Sprite *found);
  void *user;
} Search;

// Gives false to end the search.
static bool search_list(HitGrid *grid, const Search *search, uint32_t first, int link) {
  for (uint32_t at = first; at; at = grid->entries[at - 1].next[link]) {
    Sprite *other = grid->entries[at - 1].sprite;
    grid->comparisons++;
    if (bodies_touch(&search->body, &grid->entries[at - 1].body) && other != search->sprite &&
        !other->gone_in && other->group == search->group && !search->visit(search->user, other)) {
      return false;
    }
  }
  return true;
}

bool hits_search(Stage *stage, const Sprite *sprite, int group,
                 bool (*visit)(void *user, Sprite *found), void *user) {
  HitGrid *grid = stage->grid;
  Search search = {.sprite = sprite, .group = group, .visit = visit, .user = user};
  if (!grid || !body_of(sprite, &search.body)) return true;
  if (grid->comparisons > MOST_COMPARISONS) return false;

  const Box *core = &search.body.core;
  double reach_x = search.body.reach_x + grid->groups[group].reach;
  double reach_y = search.body.reach_y + grid->groups[group].reach;
  int left = cell_of(core->x - reach_x, COLUMNS), right = cell_of(core->x + reach_x, COLUMNS);
  int top = cell_of(core->y - reach_y, ROWS), bottom = cell_of(core->y + reach_y, ROWS);
  uint32_t cells = (uint32_t)((right - left + 1) * (bottom - top + 1));
  if (cells > grid->groups[group].count) {
    search_list(grid, &search, grid->groups[group].first, IN_GROUP);
    return true;
  }

  grid->comparisons += cells;
  const uint32_t *lists = grid->lists[group];
  if (!search_list(grid, &search, lists[LARGE_LIST], IN_LIST)) return true;
  for (int row = top; row <= bottom; row++) {
    for (int column = left; column <= right; column++) {
      if (!search_list(grid, &search, lists[row * COLUMNS + column], IN_LIST)) return true;
    }
  }
  return true;
}
