// Reads a snapshot's tasks, and puts each with what it waits for. Only those that are ready or
// asleep are left for the scheduler, which still has the old ones.
#include "runtime/array.h"
#include "runtime/map.h"
#include "runtime/restorer.h"
#include "runtime/waiting.h"

static const char impossible_stack[] = "a task's stack is not one that its code could make";
static const char impossible_wait[] = "a task waits in a way that its code could not";

static bool is_child_call(const Slot *slot) {
  return slot->position > 0 && mt_opcodes[slot_opcode(slot - 1)].flow == FLOW_SPAWN;
}

// Reads where each call stands, and gives the size of the stack.
static size_t restore_calls(Restorer *r, bool *is_launched) {
  uint64_t header = read_count(&r->in);
  *is_launched = header & 1;
  r->frames.count = 0;
  size_t base = *is_launched;
  size_t size = 0;
  restorer_finds(r, header > 1, impossible_stack);
  for (uint64_t left = header / 2; left > 0; left--) {
    Function *function = mt_restore_function(r);
    if (!function) return 0;
    Slot *pc = &function->slots[read_below(&r->in, function->length)];
    bool is_bottom = base == 0;
    bool fits = is_bottom == is_child_call(pc) && (left == 1 || is_call(slot_opcode(pc)));
    if (!restorer_finds(r, fits && base < LARGEST_STACK / 2, impossible_stack) ||
        !restorer_has(r, LIST_PUSH(&r->vm->memory, &r->frames, pc))) {
      return 0;
    }
    size = LARGER(size, is_bottom   ? pc->b + 1U
                        : base == 1 ? function->stack_hint
                                    : base + function->register_count);
    base += pc->a + 1U;
  }
  return size;
}

static void restore_registers(Restorer *r, Task *task, bool is_launched) {
  if (is_launched) *task->base++ = address_value(&r->vm->launcher->slots[LAUNCHER_FINISH]);
  for (uint32_t i = 0; i < r->frames.count; i++) {
    Frame frame = {r->frames.items[i], task->base};
    const Function *function = function_at(frame.pc);
    bool is_innermost = i + 1 == r->frames.count;
    EACH_LIVE_REGISTER(reg, frame, is_innermost) {
      Value value = frame.base[reg] = restore_value(r);
      if (UNLIKELY(function->is_closure) && reg == function->most &&
          frame.base != stack_bottom(task)) {
        restorer_finds(r, is_closure(value) && as_closure(value)->function == function,
                       impossible_stack);
      }
    }
    task->pc = frame.pc;
    if (is_innermost) return;
    task->base += frame.pc->a + 1;
    task->base[-1] = address_value(frame.pc + 1);
  }
}

static Watcher *restore_ticket(Restorer *r, Handle *handle) {
  Host *host = &r->vm->host;
  uint64_t number = read_count(&r->in);
  Value key = real_value((double)number);
  Task *task = handle->task;
  bool fits = task->wait == WAIT_HOST && task->due++ == 0 && number > 0 &&
              number <= host->last_ticket && !mt_map_find(&r->vm->heap, host->tickets, key);
  Ticket *ticket =
      restorer_finds(r, fits, impossible_wait) ? new_ticket(&r->vm->heap, handle, number) : nullptr;
  bool is_entered =
      ticket && mt_map_set(&r->vm->heap, host->tickets, key, tagged_value(TAG_OTHER, ticket));
  return restorer_has(r, is_entered) && ticket ? &ticket->watcher : nullptr;
}

static Watcher *restore_owned(Restorer *r) {
  Value object = mt_restore_object(r, SAVED_HOST_OBJECT);
  bool is_free = restorer_ok(r) && !as_host_object(object)->owner.link.back;
  return restorer_finds(r, is_free, "an object has two owners") ? &as_host_object(object)->owner
                                                                : nullptr;
}

static void restore_extras(Restorer *r, uint32_t number) {
  Handle *handle = mt_restore_handle_of(r, number);
  if (!handle) return;
  handle->header.count = read_below(&r->in, (uint64_t)UINT32_MAX + 1);
  if (handle->header.count > 0) task_set(handle->task, TASK_FROZEN);
  handle->value = restore_value(r);
  for (Link **end = &handle->watchers;;) {
    uint32_t kind = read_below(&r->in, SAVED_OWNED + 1);
    Watcher *watcher = kind == SAVED_TICKET  ? restore_ticket(r, handle)
                       : kind == SAVED_OWNED ? restore_owned(r)
                                             : nullptr;
    if (!watcher) return;
    link_push(end, &watcher->link);
    end = &watcher->link.next;
  }
}

static void restore_watch(Restorer *r, Task *task) {
  uint32_t count = read_length(&r->in);
  Watch *watch = new_watch(&r->vm->heap, task, count);
  if (!restorer_has(r, watch)) return;
  bool is_blocked = task_is(task, TASK_BLOCKED);
  for (uint32_t i = 0; i < count; i++) {
    Value watched = restore_value(r);
    if (!restorer_finds(r, is_handle(watched), impossible_wait)) return;
    watch->awaited += watch_add(watch, as_handle(watched), is_blocked);
  }
  task->watch = watch;
  restorer_finds(r, !is_blocked || watch->awaited > 0, impossible_wait);
  if (task->wait != WAIT_RACE) return;
  watch->awaited = 1;
  uint32_t winner = is_blocked ? 0 : read_below(&r->in, count);
  if (restorer_ok(r)) watch->winner = watch->watched[winner].handle;
}

// Whether the task is at this instruction, with an operand of this kind.
static bool stands_at(const Task *task, Routine routine, ObjectKind kind) {
  return task->pc->plain == routine && is_other(task->base[task->pc->b], kind);
}

static void restore_timer(Restorer *r, Task *task) {
  bool in_frames = task->wait == WAIT_FRAMES;
  int64_t present = in_frames ? r->clock.frame : r->clock.now;
  int64_t left = read_signed(&r->in);
  bool fits = in_frames ? left > 0 && left <= LAST_FRAME + 1 && task_is(task, TASK_BLOCKED)
                        : left >= -present && left <= LAST_TICK;
  if (restorer_finds(r, fits, impossible_wait))
    task->due = left + (task_is(task, TASK_FROZEN) ? 0 : present);
}

// Gives false if the wait does not fit the task.
static bool restore_wait(Restorer *r, Task *task) {
  bool is_blocked = task_is(task, TASK_BLOCKED);
  const Value *operand = task->base + (task->wait >= WAIT_TASK ? task->pc->b : 0);
  switch (task->wait) {
  case WAIT_NONE:
  case WAIT_START: return !is_blocked;
  case WAIT_FRAMES:
  case WAIT_SECONDS: restore_timer(r, task); return true;
  case WAIT_FOREVER:
  case WAIT_CHILDREN: return is_blocked;
  case WAIT_TASK:
    if (!is_blocked || !stands_at(task, RUN_JOIN, OBJECT_HANDLE)) return false;
    link_push(&as_handle(*operand)->joiners, &task->link);
    return true;
  case WAIT_SIGNAL:
    return is_blocked && stands_at(task, RUN_WAIT, OBJECT_SIGNAL) &&
           restorer_has(r, roster_add(&r->vm->heap, &as_signal(*operand)->waiters, task,
                                      FIRST_SIGNAL_BATCH));
  case WAIT_QUEUE:
    if (!stands_at(task, RUN_WAIT, OBJECT_QUEUE) || task_is(task, TASK_FROZEN)) return false;
    if (is_blocked) age_heap_add(&as_queue(*operand)->waiters, task);
    return true;
  case WAIT_ALL:
  case WAIT_RACE: restore_watch(r, task); return true;
  case WAIT_HOST:
    return is_blocked && task->pc->plain == RUN_CALL_EXTERN && task->due == 1; // one ticket
  default: return false;
  }
}

static void restore_task(Restorer *r, uint32_t number) {
  Handle *parent = mt_restore_handle_of(r, read_below(&r->in, number));
  uint32_t state = read_below(&r->in, SAVED_EXTRAS * 2);
  bool is_launched = false;
  size_t size = restore_calls(r, &is_launched);
  if (!restorer_ok(r)) return;
  Task *task = mt_task_new(&r->vm->heap, stack_capacity_for(size));
  if (!restorer_has(r, task)) return;

  RestoredTask *restored = &r->tasks.items[number];
  restored->task = task;
  task->kin = parent;
  task->due = 0;
  if (restored->handle) {
    restored->handle->parent = parent;
    attach_handle(task, restored->handle, STATUS_ALIVE);
  }
  link_push(&parent->children, &task->sibling);
  task->age = r->vm->scheduler.next_age + number - 1;
  task->wait = state & SAVED_WAIT_MASK;
  task_set(task, (state & SAVED_BLOCKED ? TASK_BLOCKED : 0) | (parent->task->flags & TASK_FROZEN));
  restore_registers(r, task, is_launched);
  if (state & SAVED_EXTRAS) restore_extras(r, number);
  if (restorer_ok(r)) restorer_finds(r, restore_wait(r, task), impossible_wait);
}

void mt_restore_tasks(Restorer *r) {
  uint32_t count = read_length(&r->in) + 1;
  if (!restorer_has(r, LIST_RESERVE(&r->vm->memory, &r->tasks, count))) return;
  for (r->tasks.count = 0; r->tasks.count < count;)
    r->tasks.items[r->tasks.count++] = (RestoredTask){};
  r->tasks.items[0].task = mt_scheduler_new_root(r->vm);
  if (!restorer_has(r, r->tasks.items[0].task)) return;
  restore_extras(r, 0);
  for (uint32_t i = 1; i < count && restorer_ok(r); i++) restore_task(r, i);
}
