// Tasks are alike if they started on one function, stand at one line and wait for one kind of
// thing. A task joins the group of a sibling or an ancestor that is like it, and the children of a
// group's tasks count as siblings. So the tree grows with the script, and not with its tasks.
#include "cli/tasks.h"

#include "cli/common/tool.h"
#include "cli/report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LINES = 1000, DEEPEST_INDENT = 20 };

typedef struct Group Group;
struct Group {
  Entry entry;      // Its key is the parent's number, a space, and the text.
  const char *text; // within the key
  size_t number, level;
  Group *parent, *first_child, *last_child, *next;
  Group *holder; // Where such tasks are counted: here, or in an ancestor.

  size_t count;
  size_t deepest_nesting;  // the most tasks on a line of descent from one of its own to another
  size_t outermost_depth;  // of the last task to join it that was not nested
  int64_t soonest, latest; // frames until they wake; 0 if no timer is set
  uint64_t awaited;        // by the first task
  bool awaits_others;
};

typedef struct {
  Entry entry; // Its key is a task's id.
  char *text;
} Awaited;

typedef struct {
  const Script *script;
  Group root;
  Table groups, awaited;
  size_t group_count;
  Group **line; // The groups of the last task and its ancestors, by depth.
  size_t line_capacity;
} Tree;

// ---- Folding ----

static char *new_group_key(const Tree *tree, const Group *parent, const mt_task_info *task) {
  char *position = new_position(tree->script, &task->place);
  bool is_in_call = strcmp(task->name, task->place.function) != 0;
  char *key = new_text("%zu %s: %s%s%s%s %swaits for %s", parent->number, position, task->name,
                       is_in_call ? ", in " : "", is_in_call ? task->place.function : "",
                       is_in_call ? "," : "", task->paused ? "is paused, and " : "", task->waiting);
  free(position);
  return key;
}

static void place_group(Tree *tree, Group *group, Group *parent) {
  group->text = strchr(group->entry.key, ' ') + 1;
  for (Group *above = parent; above->parent; above = above->parent) {
    if (strcmp(above->text, group->text) != 0) continue;
    group->holder = above;
    return;
  }
  group->holder = group;
  group->number = ++tree->group_count;
  group->level = parent->level + 1;
  group->parent = parent;
  *(parent->last_child ? &parent->last_child->next : &parent->first_child) = group;
  parent->last_child = group;
}

static void count_in(Group *group, const mt_task_info *task, bool is_nested) {
  if (!is_nested) group->outermost_depth = task->depth;
  size_t nesting = task->depth - group->outermost_depth + 1;
  if (nesting > group->deepest_nesting) group->deepest_nesting = nesting;
  if (task->frames_left > group->latest) group->latest = task->frames_left;
  if (task->frames_left > 0 && (!group->soonest || task->frames_left < group->soonest)) {
    group->soonest = task->frames_left;
  }
  if (group->count++ == 0) group->awaited = task->awaited;
  group->awaits_others |= task->awaited != group->awaited;
}

static void add_task(void *user, const mt_task_info *task) {
  Tree *tree = user;
  if (task->depth == tree->line_capacity) {
    tree->line_capacity = 2 * tree->line_capacity + 16;
    tree->line = need(realloc(tree->line, tree->line_capacity * sizeof(Group *)));
  }
  Group *parent = task->depth > 0 ? tree->line[task->depth - 1] : &tree->root;
  char *key = new_group_key(tree, parent, task);
  Group *group = table_get(&tree->groups, key, sizeof *group);
  free(key);
  if (!group->holder) place_group(tree, group, parent);
  group = group->holder;
  bool is_nested = group->count > 0 && group->outermost_depth < task->depth &&
                   tree->line[group->outermost_depth] == group;
  count_in(group, task, is_nested);
  tree->line[task->depth] = group;
}

// ---- Naming the tasks that are joined ----

typedef struct {
  char text[24];
} IdKey;

static IdKey id_key(uint64_t id) {
  IdKey key;
  snprintf(key.text, sizeof key.text, "%" PRIu64, id);
  return key;
}

static void name_if_awaited(void *user, const mt_task_info *task) {
  Tree *tree = user;
  Awaited *awaited = table_find(&tree->awaited, id_key(task->id).text);
  if (!awaited) return;
  char *position = new_position(tree->script, &task->place);
  awaited->text = new_text("%s at %s", task->name, position);
  free(position);
}

static void name_awaited(Tree *tree, mt_vm *vm) {
  for (const Entry *entry = tree->groups.first; entry; entry = entry->next) {
    uint64_t id = ((const Group *)entry)->awaited;
    if (id) table_get(&tree->awaited, id_key(id).text, sizeof(Awaited));
  }
  if (tree->awaited.first) mt_each_task(vm, name_if_awaited, tree);
}

// ---- Drawing ----

static void say_group(const Tree *tree, const Group *group) {
  int indent = group->level < DEEPEST_INDENT ? (int)group->level : DEEPEST_INDENT;
  say(STYLE_PLAIN, "%*s", 2 * indent, "");
  if (group->level > DEEPEST_INDENT) say(STYLE_PLAIN, "[level %zu] ", group->level);
  say(STYLE_PLAIN, "%s", group->text);

  const Awaited *awaited = table_find(&tree->awaited, id_key(group->awaited).text);
  if (awaited && awaited->text) {
    say(STYLE_PLAIN, "%s %s", group->awaits_others ? ", such as" : ":", awaited->text);
  }
  if (group->latest > 0) {
    say(STYLE_PLAIN, ", due in %" PRId64, group->soonest);
    if (group->latest > group->soonest) say(STYLE_PLAIN, " to %" PRId64, group->latest);
    say(STYLE_PLAIN, " frame%s", group->latest == 1 ? "" : "s");
  }
  if (group->deepest_nesting > 1) {
    say(STYLE_BOLD, " (%zu tasks, nested %zu deep)", group->count, group->deepest_nesting);
  } else if (group->count > 1) {
    say(STYLE_BOLD, " (%zu tasks)", group->count);
  }
  say(STYLE_PLAIN, "\n");
}

static const Group *group_after(const Group *group) {
  if (group->first_child) return group->first_child;
  while (group && !group->next) group = group->parent;
  return group ? group->next : nullptr;
}

void report_task_tree(const Script *script, mt_vm *vm) {
  Tree tree = {.script = script};
  if (mt_each_task(vm, add_task, &tree) != MT_OK) complain("%s", mt_last_error(vm));
  name_awaited(&tree, vm);

  size_t lines = 0, left_out = 0;
  for (const Group *group = tree.root.first_child; group; group = group_after(group)) {
    if (lines++ < MOST_LINES) {
      say_group(&tree, group);
    } else {
      left_out += group->count;
    }
  }
  if (left_out > 0) say(STYLE_PLAIN, "  ... and %zu more\n", left_out);

  for (Entry *entry = tree.awaited.first; entry; entry = entry->next) {
    free(((Awaited *)entry)->text);
  }
  table_free(&tree.awaited);
  table_free(&tree.groups);
  free(tree.line);
}

void report_tasks(const Script *script, mt_vm *vm) {
  size_t count = mt_task_count(vm);
  uint64_t frames = mt_get_stats(vm).frames;
  say(STYLE_BOLD, "%zu %s alive ", count, count == 1 ? "task is" : "tasks are");
  if (frames == 0) {
    say(STYLE_BOLD, "before the first frame");
  } else {
    say(STYLE_BOLD, "in frame %" PRIu64, frames - 1);
  }
  say(STYLE_PLAIN, "\n");
  report_task_tree(script, vm);
}
