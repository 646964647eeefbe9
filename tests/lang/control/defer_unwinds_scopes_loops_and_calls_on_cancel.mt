// Cancelling runs the pending blocks of every scope and call, innermost first, and only those.
fn inner(i) {
  defer { print("inner", i) }
  yield
}
let t = spawn {
  defer { print("task") }
  for i in 0..5 {
    defer { print("turn", i) }
    if i == 0 { defer { print("branch") } }
    inner(i)
  }
}
sleep 2 frames
cancel(t)
// out: branch
// out: inner 0
// out: turn 0
// out: inner 1
// out: turn 1
// out: task
