import "case.mt" as case

extern struct Thing { hp }
extern fn thing(id)
extern fn release(id)

fn same(x) { return x }
fn nothing() { }
fn yielder() { loop { yield } }
fn sleeper() { sleep random(100, 200) }
fn waiter(source) { loop { wait source } }

// Gives tasks that have all had their first turn.
fn started(size, start) {
  let tasks = case.list(size, start)
  yield
  return tasks
}

fn waiters_on(source, size) { return started(size, fn(i) => spawn waiter(source)) }
fn sleepers(size) { return started(size, fn(i) => spawn sleeper()) }

let CROWDS = [
  "unstarted": fn(size) => case.list(size, fn(i) => spawn sleeper()),
  "yielding": fn(size) => started(size, fn(i) => spawn yielder()),
  "sleeping": sleepers,
  "sleeping to one frame": fn(size) => started(size, fn(i) => spawn { sleep 1000 frames }),
  "on a signal": fn(size) => waiters_on(signal(), size),
  "on a queue": fn(size) => waiters_on(queue(), size),
  "joining one task": fn(size) {
    let target = spawn sleeper()
    return started(size, fn(i) => spawn { join target })
  },
]
for state, crowd in CROWDS {
  case.each("cancel, oldest first: ${state}", crowd, fn(tasks, i) => cancel(tasks[i]))
  case.each("cancel, youngest first: ${state}", crowd, fn(tasks, i) => cancel(tasks[len(tasks) - 1 - i]))
  case.each("cancel, scattered: ${state}", crowd, fn(tasks, i) => cancel(tasks[case.scatter(i, len(tasks))]))
  case.whole("pause and resume each: ${state}", crowd, fn(tasks) {
    for i in 0..len(tasks) { pause(tasks[case.scatter(i, len(tasks))]) }
    yield
    for i in 0..len(tasks) { resume(tasks[case.scatter(i, len(tasks))]) }
    yield
  })
}

for f in [alive, status, value] { case.each(slice(str(f), 4, -1), sleepers, fn(tasks, i) => f(tasks[i])) }
for f in [current, root, frame, time, dt, signal, queue] {
  case.each(slice(str(f), 4, -1), sleepers, fn(tasks, i) => f())
}

// Spawning, sleeping and joining.
case.whole("spawn", same, sleepers)
case.each("spawn in another task", sleepers, fn(tasks, i) => spawn sleeper() in tasks[i])
case.each("spawn and join, among sleepers", sleepers, fn(tasks, i) => join spawn nothing())
case.each("yield, among sleepers", fn(size) => started(size, fn(i) => spawn { sleep 1e6 + i }), fn(tasks, i) { yield i })
case.each("sleep, among sleepers", fn(size) => started(size, fn(i) => spawn { sleep 1e6 + i }), fn(tasks, i) { sleep 0.02 })
case.whole("sleep to different frames", same, fn(size) {
  for i in 0..size { spawn { sleep 1 + case.scatter(i, size) frames } }
  join
})
case.whole("fail", same, fn(size) {
  repeat size { spawn error("on purpose") }
  join
})

fn ending_in_turn(size) { return started(size, fn(i) => spawn { sleep 2 + i frames }) }
fn ending_in_reverse(size) { return started(size, fn(i) => spawn { sleep 2 + size - i frames }) }

case.whole("join: children", ending_in_turn, fn(tasks) { join })
case.whole("join: an array, ending in turn", ending_in_turn, fn(tasks) => join tasks)
case.whole("join: an array, ending in reverse", ending_in_reverse, fn(tasks) => join tasks)
case.whole("join: many on one task", same, fn(size) {
  let target = spawn { yield }
  repeat size { spawn { join target } }
  join
})
case.whole("race: an array", ending_in_reverse, race)
case.each("race: two, among sleepers", sleepers, fn(tasks, i) => race(spawn nothing(), spawn sleeper()))
case.whole("race: many against one task", same, fn(size) {
  let target = spawn { yield }
  repeat size { spawn race(target, spawn sleeper()) }
  yield
  yield
})

// Signals and queues.
fn with_waiters(source, size) {
  waiters_on(source, size)
  return source
}

fn filled_queue(size) {
  let items = queue()
  for i in 0..size { emit(items, i) }
  return items
}

case.whole("signal: wake all", fn(size) => with_waiters(signal(), size), fn(alarm) {
  emit(alarm)
  yield
})
case.whole("signal: one each, scattered", fn(size) => case.list(size, fn(i) {
  let alarm = signal()
  spawn waiter(alarm)
  if i == size - 1 { yield }
  return alarm
}), fn(alarms) {
  for i in 0..len(alarms) { emit(alarms[case.scatter(i, len(alarms))]) }
  yield
})
case.each("signal: emit again and again", fn(size) => with_waiters(signal(), size), fn(alarm, i) => emit(alarm))
case.whole("queue: fill", same, filled_queue)
case.each("queue: drain", filled_queue, fn(items, i) => wait items)
case.each("queue: len", filled_queue, fn(items, i) => len(items))
case.each("queue: take and put back", filled_queue, fn(items, i) => emit(items, wait items))
case.each("queue: an item a frame, many waiters", fn(size) => with_waiters(queue(), size), fn(items, i) {
  emit(items, i)
  yield
})
case.whole("queue: a burst, many waiters", fn(size) => [with_waiters(queue(), size), size], fn(both) {
  for i in 0..both[1] { emit(both[0], i) }
  yield
})
case.whole("queue: waiters arrive in scattered order", same, fn(size) {
  let items = queue()
  for i in 0..size {
    spawn {
      sleep case.scatter(i, size) frames
      wait items
    }
  }
  sleep size frames
  for i in 0..size { emit(items, i) }
  join
})

// Wide and deep families.
fn tidy_sleeper() {
  defer { nothing() }
  sleeper()
}

fn family(size) {
  let parent = spawn {
    repeat size { spawn tidy_sleeper() }
    join
  }
  yield
  return parent
}

// Each is the parent of the next.
fn lineage(size) {
  let tasks = [spawn tidy_sleeper()]
  for i in 0..size - 1 { push(tasks, spawn tidy_sleeper() in tasks[i]) }
  yield
  return tasks
}

fn hand_down(depth) { return depth == 0 ? 0 : join spawn hand_down(depth - 1) }

fn nest(depth, innermost) {
  defer { nothing() }
  if depth == 0 { innermost() } else { nest(depth - 1, innermost) }
}

fn freeze_and_thaw(task) {
  pause(task)
  yield
  resume(task)
  yield
}

case.whole("wide family: cancel", family, cancel)
case.whole("wide family: pause and resume", family, freeze_and_thaw)
case.whole("deep family: spawn", same, lineage)
case.whole("deep family: join each child", same, hand_down)
case.whole("deep family: cancel", lineage, fn(tasks) => cancel(tasks[0]))
case.whole("deep family: pause and resume", lineage, fn(tasks) => freeze_and_thaw(tasks[0]))
case.each("deep family: status", lineage, fn(tasks, i) => status(tasks[i]))
case.each("deep family: cancel from the youngest", lineage, fn(tasks, i) => cancel(tasks[len(tasks) - 1 - i]))
case.whole("deep family: join from the youngest", lineage, fn(tasks) {
  let size = len(tasks)
  join spawn { repeat size { join spawn nothing() } } in tasks[size - 1]
})
case.whole("deep calls: defer", same, fn(size) => nest(size, nothing))
case.whole("deep calls: yield", same, fn(size) => nest(size, fn() { repeat size { yield } }))
case.whole("deep calls: cancel", fn(size) => started(1, fn(i) => spawn nest(size, sleeper))[0], cancel)

// Host objects.
fn bound(id) {
  bind(thing(id))
  sleeper()
}

case.each("bind: release one object each", fn(size) => started(size, fn(i) => spawn bound(i)), fn(tasks, i) => release(i))
case.whole("bind: many to one object", same, fn(size) {
  started(size, fn(i) => spawn bound(0))
  release(0)
})
case.each("bind: cancel those of one object", fn(size) => started(size, fn(i) => spawn bound(0)), fn(tasks, i) => cancel(tasks[i]))
case.each("bind: one task to many objects", same, fn(size, i) => bind(thing(i)))
