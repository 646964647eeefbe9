// A task frozen by a `defer` block that it set off runs on to its next pause.
let t = spawn {
  let me = current()
  let trap = spawn { defer { pause(me) }; sleep INF }
  yield
  cancel(trap)
  print(status(me), frame()) // out: paused 1
  yield
  print(status(me), frame()) // out: running 6
}
sleep 5 frames
resume(t)
