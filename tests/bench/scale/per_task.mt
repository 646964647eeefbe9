// Prints the seconds that each operation takes for one task among many. Arguments: COUNT
extern fn clock()

let COUNT = num(args()[0])
let STEPS = 4
let alarm = signal()
let handles = array(COUNT, nil)
let best = [:]

fn measure(name, turns, work) {
  let start = clock()
  work()
  best[name] = min(best[name] || INF, (clock() - start) / (COUNT * turns))
}

fn worker(i) {
  repeat STEPS + 1 { yield }
  wait alarm
  sleep 1 + i * 7 % 16 frames
  wait alarm
}

fn spawn_all() {
  for i in 0..COUNT { handles[i] = spawn worker(i) }
  yield
}

repeat clamp(2e6 / COUNT, 3, 100) {
  measure("spawn", 1, spawn_all)
  measure("step", STEPS, fn() { repeat STEPS { yield } })
  yield
  measure("wake from a signal", 1, fn() {
    emit(alarm)
    yield
  })
  measure("wake from a sleep", 1, fn() { sleep 16 frames })
  measure("cancel", 1, fn() { for task in handles { cancel(task) } })

  spawn_all()
  repeat STEPS + 1 { yield }
  // The stride is a prime, so it reaches every task.
  measure("cancel in scattered order", 1, fn() { for i in 0..COUNT { cancel(handles[i * 7919 % COUNT]) } })
}
for name, seconds in best { print(name, seconds) }
