// Prints the seconds in a frame of 100 running tasks, spread among others that are idle.
// Arguments: IDLE_COUNT sleeping|waiting
extern fn clock()

let IDLE = num(args()[0])
let RUNNING = 100
let FRAMES = 5000
let alarm = signal()

struct Bullet { x, y, vx, vy }

fn fly(b) {
  loop {
    b.x += b.vx
    b.y += b.vy
    yield
  }
}

fn sleeping() { sleep random(1e4, 2e4) }
fn waiting() { wait alarm }

let idle = ["sleeping": sleeping, "waiting": waiting][args()[1]]
for i in 0..RUNNING {
  spawn fly(Bullet(i, i, 1, 2))
  repeat IDLE / RUNNING { spawn idle() }
}
yield

var best = INF
repeat 30 {
  let start = clock()
  repeat FRAMES { yield }
  best = min(best, (clock() - start) / FRAMES)
}
print("frame", best)
cancel(root())
