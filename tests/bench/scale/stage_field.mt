// Keeps this many bullets in view, each a task that ends at the edge, and tests a ship against them.
import stage

let BULLETS = num(args()[0])

fn shot(x, y) {
  let b = stage.bullet(x, y, 6, stage.hsv(random()))
  b.angle = random(TAU)
  b.group = 1
  stage.fly(b, random(1, 2))
}

let ship = stage.dart()
loop {
  repeat BULLETS + 1 - stage.count() { spawn shot(random(-320, 320), random(-240, 240)) }
  ship.color = stage.hit(ship, 1) ? stage.RED : stage.CYAN
  yield
}
