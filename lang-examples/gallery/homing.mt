// Missiles chase a target until they catch it. Each leaves a trail of short-lived tasks.
import stage

let target = stage.ring(0, 0, 30, stage.WHITE)

fn spark(x, y, color) {
  let s = stage.circle(x, y, 5, color)
  s.layer = -1
  repeat 40 {
    s.size *= 0.97
    s.alpha -= 1 / 40
    yield
  }
}

fn missile(angle, color) {
  let m = stage.dart(0, 200, 14, color)
  m.angle = angle
  for age in 0..300 {
    if stage.touches(m, target) { return }
    stage.turn(m, stage.aim(m, target), age * 0.0011)
    stage.move(m, 4)
    spawn spark(m.x, m.y, color) in root() // The trail outlives the missile.
    yield
  }
}

spawn {
  loop {
    target.x = 200 * sin(time())
    target.y = 60 * sin(2 * time()) - 120
    yield
  }
}

loop {
  for i in 0..9 { spawn missile(-PI + i * PI / 8, stage.hsv(0.5 + i * 0.05)) }
  sleep 0.7
}
