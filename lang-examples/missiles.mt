// One press of the button fires three missiles, a second apart, and then reloads.
// Here the player holds the button down, and a timer ends the game after five seconds.

var ready = true
var over = false

fn volley() {
  for missile in 1..4 {
    print("frame ${frame()}: fire ${missile}!")
    sleep 1
  }
  ready = true
}

spawn {
  sleep 5
  over = true
}

// The game loop goes round once a frame, whatever the volley is doing.
while !over {
  if ready {
    ready = false
    spawn volley()
  }
  yield
}

join // The last volley is still in the air.
print("frame ${frame()}: game over")

// out: frame 0: fire 1!
// out: frame 60: fire 2!
// out: frame 120: fire 3!
// out: frame 181: fire 1!
// out: frame 241: fire 2!
// out: frame 301: fire 3!
// out: frame 361: game over
