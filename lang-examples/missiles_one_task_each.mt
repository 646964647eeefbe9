// The game of missiles.mt, with a task for each missile and one more for the reload.

var ready = true
var over = false

fn missile(number, delay) {
  sleep delay
  print("frame ${frame()}: fire ${number}!")
}

spawn {
  sleep 5
  over = true
}

while !over {
  if ready {
    ready = false
    for i in 0..3 { spawn missile(i + 1, i) }
    spawn {
      sleep 3
      ready = true
    }
  }
  yield
}

join
print("frame ${frame()}: game over")

// out: frame 0: fire 1!
// out: frame 60: fire 2!
// out: frame 120: fire 3!
// out: frame 181: fire 1!
// out: frame 241: fire 2!
// out: frame 301: fire 3!
// out: frame 361: game over
