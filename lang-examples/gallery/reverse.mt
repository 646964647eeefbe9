// Bullets slow to a stop and hang there, until one signal sends them all back past the middle.
import stage

let go = signal()

fn shot(angle, speed, twist) {
  let b = stage.bullet(0, 0, 7, stage.CYAN)
  b.angle = angle
  for left in 1..0 by -1 / 50 {
    stage.move(b, speed * left)
    yield
  }
  wait go
  b.color = twist > 0 ? stage.PINK : stage.ORANGE
  b.angle += PI + twist
  stage.fly(b, 2.2)
}

loop {
  for ring in 0..6 {
    for angle in 0..TAU by TAU / 48 { spawn shot(angle, 9 - ring, ring % 2 == 0 ? 0.5 : -0.5) }
    sleep 0.1
  }
  sleep 1.1
  emit(go)
  sleep 1
}
