// A child that arrives after the last one ended, but before the parent has run, is waited for.
var parent
let s = signal()
spawn { wait s; spawn { sleep 2 frames } in parent }
parent = spawn {
  spawn { yield; emit(s) }
  join
  print(frame()) // out: 3
}
