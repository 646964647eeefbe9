// A bullet rests for 100 frames, flies for 100, and then reverses for good. It is written twice.

struct Bullet { x, vx }

// As a task, it reads like that sentence.
fn fly(b) {
  sleep 100 frames
  repeat 100 {
    b.x += b.vx
    yield
  }
  b.vx = -b.vx
  loop {
    b.x += b.vx
    yield
  }
}

// As a state machine, it must write down where it has got to, and look that up in every frame.
struct Machine {
  x, vx
  state = "resting", timer = 0

  fn update() {
    if self.state == "resting" && self.timer == 100 {
      self.state = "flying"
      self.timer = 0
    } else if self.state == "flying" && self.timer == 100 {
      self.state = "returning"
      self.vx = -self.vx
    }
    if self.state != "resting" { self.x += self.vx }
    self.timer += 1
  }
}

let bullet = Bullet(0, 2)
let machine = Machine(0, 2)
let flight = spawn fly(bullet)

// Tasks run oldest first, so this one sees the bullet after it has moved.
join spawn {
  repeat 400 {
    machine.update()
    assert(bullet.x == machine.x, "they differ in frame ${frame()}")
    if frame() % 100 == 99 { print("frame ${frame()}: both are at ${bullet.x}") }
    yield
  }
}
cancel(flight)

// out: frame 99: both are at 0
// out: frame 199: both are at 200
// out: frame 299: both are at 0
// out: frame 399: both are at -200
