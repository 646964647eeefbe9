// The next sleep counts from the last deadline, though a loser's `defer` block froze the racer.
// flags: --fps 10
let racer = spawn {
  let me = current()
  let done = spawn { }
  let trap = spawn { defer { pause(me) }; sleep INF }
  sleep 0.95
  race(done, trap)
  sleep 0.15
  print(frame()) // out: 16
}
sleep 15 frames
resume(racer)
