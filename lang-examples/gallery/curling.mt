// Bullets that turn as they fly, half of them each way, weave a lattice.
import stage

fn shot(angle, curl, color) {
  let b = stage.diamond(0, 0, 7, color)
  b.stretch = 2
  b.angle = angle
  while stage.inside(b, 60) {
    b.angle += curl
    curl *= 0.99
    stage.move(b, 1.8)
    yield
  }
}

loop {
  for angle in 0..TAU by TAU / 10 {
    spawn shot(angle + time() / 3, 0.03, stage.GREEN)
    spawn shot(angle + time() / 3, -0.03, stage.BLUE)
  }
  sleep 6 frames
}
