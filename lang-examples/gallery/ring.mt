// Rings of bullets. Their speeds rise and fall around the ring, so each opens like a flower.
import stage

fn shot(angle, speed, color) {
  let b = stage.circle(0, 0, 8, color)
  b.angle = angle
  stage.fly(b, speed)
}

loop {
  for i, color in [stage.PINK, stage.ORANGE, stage.PURPLE, stage.CYAN] {
    for angle in 0..TAU by TAU / 96 {
      spawn shot(angle, 1.5 + 0.3 * cos(6 * angle + i * PI), color)
    }
    sleep 0.6
  }
}
