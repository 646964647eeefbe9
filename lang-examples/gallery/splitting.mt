// A bullet slows down and bursts into smaller ones, which do the same: one function, recursive.
import stage

let COLORS = [stage.YELLOW, stage.ORANGE, stage.PINK, stage.PURPLE]

fn shell(x, y, angle, depth) {
  let b = stage.star(x, y, 34 - 7 * depth, COLORS[depth])
  b.angle = angle
  for speed in 5.5 - depth..0 by -0.12 {
    stage.move(b, speed)
    yield
  }
  if depth + 1 < len(COLORS) {
    for i in 0..5 { spawn shell(b.x, b.y, angle + (i - 2) * 0.9, depth + 1) in root() }
  } else {
    while b.alpha > 0 { b.alpha -= 0.03; yield }
  }
}

loop {
  for angle in 0..TAU by TAU / 6 { spawn shell(0, 0, angle + time(), 0) }
  sleep 0.75
}
