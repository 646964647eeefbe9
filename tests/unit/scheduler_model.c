// The rules for tasks, with no thought of speed: one list, searched from its start for every turn,
// and endings that recurse. Each task has clocks of its own, which stand still while it is frozen.
#include "scheduler_model.h"

#include <criterion/criterion.h>
#include <stdlib.h>

enum { MOST_TASKS = 4096, MOST_PENDING = PLAN_ROUTINES * PLAN_LENGTH, NOTHING = 0 };

typedef enum { ALIVE, DONE, CANCELLED, FAILED } Fate;

typedef struct {
  int routine, next;
  int earlier_defers; // those of its callers
  bool in_defer;
} Call;

typedef struct ModelTask {
  struct ModelTask *parent;
  Fate fate;
  int ended_at; // counts endings
  int value, pauses;
  bool started, in_round;
  Call calls[PLAN_ROUTINES];
  int depth;
  int defers[MOST_PENDING], defer_count;

  const Action *paused_in;
  struct ModelTask *awaited[2];
  bool is_due; // Its sleep is over, or its signal has come.
  int received;
  int frames, time, deadline;
  bool last_slept; // in seconds
} ModelTask;

typedef struct {
  const Plan *plan;
  FILE *trace;
  ModelTask *tasks[MOST_TASKS]; // oldest first, from the root
  int count, endings, frame;
  ModelTask *variables[TASK_VARIABLES];
  struct {
    int items[MOST_TASKS], first, end;
  } queues[PLAN_CHANNELS];
} Model;

static void run_task(Model *m, ModelTask *task);

static bool is_within(const ModelTask *task, const ModelTask *top) {
  return task && (task == top || is_within(task->parent, top));
}

static bool is_frozen(const ModelTask *task) {
  return task && (task->pauses > 0 || is_frozen(task->parent));
}

static bool may_pause(const ModelTask *task) {
  return task->fate == ALIVE && !task->calls[task->depth - 1].in_defer;
}

static bool has_children(const Model *m, const ModelTask *task) {
  for (int i = 0; i < m->count; i++) {
    if (m->tasks[i]->parent == task && m->tasks[i]->fate == ALIVE) return true;
  }
  return false;
}

static void enter_routine(ModelTask *task, int routine, bool is_defer) {
  bool in_defer = is_defer || (task->depth > 0 && task->calls[task->depth - 1].in_defer);
  task->calls[task->depth++] = (Call){routine, 0, task->defer_count, in_defer};
}

static ModelTask *spawn_task(Model *m, ModelTask *parent, int routine) {
  cr_assert_lt(m->count, MOST_TASKS);
  ModelTask *task = m->tasks[m->count++] = calloc(1, sizeof *task);
  task->parent = parent;
  if (parent && parent->fate != ALIVE) task->fate = CANCELLED;
  enter_routine(task, routine, false);
  return task;
}

// ---- Ending

static void end_task(Model *m, ModelTask *top, Fate fate, int result) {
  int ending = ++m->endings;
  for (int i = 1; i < m->count; i++) {
    ModelTask *task = m->tasks[i];
    if (task->fate != ALIVE || !is_within(task, top)) continue;
    task->fate = task == top ? fate : CANCELLED;
    task->value = task == top ? result : NOTHING;
    task->ended_at = ending;
    task->paused_in = nullptr;
    if (task->fate != DONE) task->depth = 0;
  }
  for (int i = m->count - 1; i > 0; i--) {
    if (m->tasks[i]->ended_at == ending && m->tasks[i]->fate != DONE) run_task(m, m->tasks[i]);
  }
}

static void cancel_task(Model *m, ModelTask *task) {
  if (task->fate == ALIVE) end_task(m, task, CANCELLED, NOTHING);
}

static void fail_task(Model *m, ModelTask *task) {
  fputs("failed\n", m->trace);
  task->depth = 0;
  if (task->fate == ALIVE) end_task(m, task, FAILED, NOTHING);
}

static bool can_start(const ModelTask *task) {
  return task->fate == ALIVE && !task->started && !is_frozen(task);
}

// A child that is added or thawed during one round of first turns has its own in the next.
static bool give_first_turns(Model *m, const ModelTask *task) {
  bool any = false;
  for (int i = 0; i < m->count; i++) {
    if (m->tasks[i]->parent == task) any |= m->tasks[i]->in_round = can_start(m->tasks[i]);
  }
  for (int i = 0; i < m->count; i++) {
    ModelTask *child = m->tasks[i];
    if (child->parent == task && child->in_round && can_start(child)) run_task(m, child);
  }
  return any;
}

static void return_from_task(Model *m, ModelTask *task) {
  while (give_first_turns(m, task)) continue;
  if (task->fate == ALIVE) end_task(m, task, DONE, task->calls[0].routine + 1);
}

// ---- Actions

static bool is_over(const Model *m, const ModelTask *task, const Action *action) {
  ModelTask *const *awaited = task->awaited;
  switch (action->verb) {
  case DO_JOIN_CHILDREN: return !has_children(m, task);
  case DO_JOIN: return awaited[0]->fate != ALIVE;
  case DO_JOIN_BOTH: return awaited[0]->fate != ALIVE && awaited[1]->fate != ALIVE;
  case DO_RACE: return awaited[0]->fate != ALIVE || awaited[1]->fate != ALIVE;
  case DO_WAIT_QUEUE: return m->queues[action->channel].first < m->queues[action->channel].end;
  default: return task->is_due;
  }
}

static ModelTask *named_task(const Model *m, ModelTask *task, int name) {
  return name == THE_ROOT ? m->tasks[0] : name == THE_CURRENT_TASK ? task : m->variables[name];
}

// Sets the action going. False if that is an error.
static bool begin_action(Model *m, ModelTask *task, const Action *action) {
  ModelTask *named = task->awaited[0] = named_task(m, task, action->task);
  ModelTask *other = task->awaited[1] = named_task(m, task, action->other);
  task->is_due = true;
  switch (action->verb) {
  case DO_SPAWN:
    for (named = task; named->fate != ALIVE;) named = named->parent;
    [[fallthrough]];
  case DO_SPAWN_IN: m->variables[action->variable] = spawn_task(m, named, action->routine); break;
  case DO_CALL: enter_routine(task, action->routine, false); break;
  case DO_DEFER: task->defers[task->defer_count++] = action->routine; break;
  case DO_YIELD:
  case DO_PUBLISH:
  case DO_WAIT_SIGNAL: task->is_due = false; break;
  case DO_SLEEP_FRAMES:
  case DO_SLEEP: task->is_due = action->amount == 0; break;
  case DO_JOIN: other = named; [[fallthrough]];
  case DO_JOIN_BOTH:
  case DO_RACE:
    return !(named->fate == ALIVE && is_within(task, named)) &&
           !(other->fate == ALIVE && is_within(task, other));
  case DO_EMIT_SIGNAL:
    for (int i = 0; i < m->count; i++) {
      ModelTask *waiter = m->tasks[i];
      const Action *wait = waiter->paused_in;
      if (!wait || wait->verb != DO_WAIT_SIGNAL || wait->channel != action->channel) continue;
      if (!waiter->is_due) waiter->received = action->id;
      waiter->is_due = true;
    }
    break;
  case DO_EMIT_QUEUE:
    cr_assert_lt(m->queues[action->channel].end, MOST_TASKS);
    m->queues[action->channel].items[m->queues[action->channel].end++] = action->id;
    break;
  case DO_PAUSE: named->pauses += named->fate == ALIVE; break;
  case DO_RESUME: named->pauses -= named->pauses > 0; break;
  case DO_CANCEL: cancel_task(m, named); break;
  default: break;
  }
  return action->verb != DO_FAIL;
}

static void pause_in(ModelTask *task, const Action *action) {
  task->paused_in = action;
  if (action->verb == DO_SLEEP) {
    task->deadline = (task->last_slept ? task->deadline : task->time) + action->amount;
    if (task->deadline < task->time) task->deadline = task->time;
  } else {
    task->deadline = task->frames + (action->verb == DO_SLEEP_FRAMES ? action->amount : 1);
  }
  task->last_slept = action->verb == DO_SLEEP;
  if (action->verb == DO_PUBLISH) task->value = action->id;
}

static int race_result(Model *m, const ModelTask *task, bool paused) {
  ModelTask *left = task->awaited[0], *right = task->awaited[1];
  bool right_wins = left->fate == ALIVE;
  if (paused && left->fate != ALIVE && right->fate != ALIVE) {
    // Of two that end together, the one that took the other with it is the first.
    right_wins = left->ended_at == right->ended_at ? is_within(left, right)
                                                   : right->ended_at < left->ended_at;
  }
  cancel_task(m, right_wins ? left : right);
  return (right_wins ? right : left)->value;
}

static void print_value(const Model *m, const char *before, int value) {
  fprintf(m->trace, value == NOTHING ? "%snil" : "%s%d", before, value);
}

static void finish_action(Model *m, ModelTask *task, const Action *action, bool paused) {
  static const char *const statuses[] = {"running", "done", "cancelled", "failed"};
  const ModelTask *named = task->awaited[0];
  int given = NOTHING;
  if (action->verb == DO_JOIN || action->verb == DO_LOOK) given = named->value;
  if (action->verb == DO_RACE) given = race_result(m, task, paused);
  if (action->verb == DO_WAIT_SIGNAL) given = task->received;
  if (action->verb == DO_WAIT_QUEUE)
    given = m->queues[action->channel].items[m->queues[action->channel].first++];
  if (!action->traced || task->depth == 0) return;

  fprintf(m->trace, "%d", action->id);
  if (action->verb == DO_JOIN_BOTH) {
    print_value(m, " [", named->value);
    print_value(m, ", ", task->awaited[1]->value);
    fputs("]", m->trace);
  } else {
    print_value(m, " ", given);
  }
  if (action->verb == DO_LOOK) {
    bool is_paused = named->fate == ALIVE && is_frozen(named);
    fprintf(m->trace, " %s", is_paused ? "paused" : statuses[named->fate]);
  }
  fprintf(m->trace, " %d\n", m->frame);
}

static void do_action(Model *m, ModelTask *task, const Action *action) {
  if (!begin_action(m, task, action)) {
    fail_task(m, task);
    return;
  }
  if (task->depth == 0) return;
  if (action->verb == DO_PAUSE && is_within(task, task->awaited[0]) && may_pause(task)) {
    task->paused_in = action;
  } else if (is_over(m, task, action)) {
    finish_action(m, task, action, false);
  } else if (may_pause(task)) {
    pause_in(task, action);
  } else {
    fail_task(m, task);
  }
}

// Until it pauses, or has nothing left to do.
static void run_task(Model *m, ModelTask *task) {
  const Action *resumed = task->paused_in;
  task->started = true;
  task->paused_in = nullptr;
  if (resumed) finish_action(m, task, resumed, true);
  while (!task->paused_in && (task->depth > 0 || task->defer_count > 0)) {
    Call *call = task->depth > 0 ? &task->calls[task->depth - 1] : nullptr;
    if (call && call->next < m->plan->routines[call->routine].length) {
      do_action(m, task, &m->plan->routines[call->routine].actions[call->next++]);
    } else if (task->depth == 1 && task->fate == ALIVE) {
      return_from_task(m, task);
    } else if (task->defer_count > (call ? call->earlier_defers : 0)) {
      enter_routine(task, task->defers[--task->defer_count], true);
    } else {
      task->depth--;
    }
  }
}

// ---- Frames

static void pass_time(ModelTask *task, int parts) {
  task->frames++;
  task->time += parts;
  Verb verb = task->paused_in ? task->paused_in->verb : DO_LOOK;
  if (verb >= DO_YIELD && verb <= DO_SLEEP)
    task->is_due = (verb == DO_SLEEP ? task->time : task->frames) >= task->deadline;
}

static ModelTask *oldest_ready(const Model *m) {
  for (int i = 1; i < m->count; i++) {
    ModelTask *task = m->tasks[i];
    if (task->fate != ALIVE || is_frozen(task)) continue;
    if (!task->paused_in || is_over(m, task, task->paused_in)) return task;
  }
  return nullptr;
}

int model_run(const Plan *plan, FILE *trace) {
  Model *m = calloc(1, sizeof *m);
  m->plan = plan;
  m->trace = trace;
  ModelTask *root = spawn_task(m, nullptr, 0);
  for (int i = 0; i < TASK_VARIABLES; i++) {
    m->variables[i] = i < PLAN_STARTERS ? spawn_task(m, root, i) : m->variables[0];
  }
  for (; m->frame < PLAN_FRAMES; m->frame++) {
    for (int i = 1; i < m->count; i++) {
      if (!is_frozen(m->tasks[i])) pass_time(m->tasks[i], plan->steps[m->frame]);
    }
    for (ModelTask *task; (task = oldest_ready(m));) run_task(m, task);
  }
  int alive = 0;
  for (int i = 0; i < m->count; i++) {
    alive += i > 0 && m->tasks[i]->fate == ALIVE;
    free(m->tasks[i]);
  }
  free(m);
  return alive;
}
