// Rockets rise, burst and fall. A rocket's task waits for its sparks, and then all of it is gone.
import stage

fn spark(x, y, angle, speed, hue) {
  let s = stage.bullet(x, y, 4, stage.hsv(hue))
  var vx = cos(angle) * speed
  var vy = sin(angle) * speed
  for life in 1..0 by -1 / random(70, 120) {
    vx *= 0.97
    vy = vy * 0.97 + 0.02
    s.x += vx
    s.y += vy
    s.angle = atan2(vy, vx)
    s.stretch = 1 + 2.5 * hypot(vx, vy)
    s.alpha = 2 * life
    yield
  }
}

fn rocket(x, hue) {
  let r = stage.circle(x, 240, 4, stage.ORANGE)
  r.angle = -PI / 2 - x / 2000
  for speed in random(8, 11)..1 by -0.15 {
    r.stretch = speed
    stage.move(r, speed)
    yield
  }
  repeat 220 {
    let depth = random(-1, 1) // Sparks on a sphere, seen from the side.
    spawn spark(r.x, r.y, random(TAU), 3.6 * sqrt(1 - depth * depth), hue + random(0.1))
  }
  stage.remove(r)
  join
}

loop {
  spawn rocket(random(-280, 280), random())
  sleep random(0.2, 0.6)
}
