// A task that is cancelled in the pause just before a `defer` has not reached it.
let go = signal()
let tasks = [
  spawn { yield; defer { print("never: yield") }; sleep INF },
  spawn { sleep 1; defer { print("never: sleep") }; sleep INF },
  spawn { wait go; defer { print("never: woken, but has not run") }; sleep INF },
  spawn { cancel(current()); defer { print("never: cancel") }; sleep INF },
  spawn { pause(current()); defer { print("never: pause") }; sleep INF },
  spawn { if true { defer { print("reached") }; yield }; print("never") },
]
spawn { emit(go); for t in tasks { cancel(t) } }
// out: reached
