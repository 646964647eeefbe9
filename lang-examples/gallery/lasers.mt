// A laser is a story in four acts: warn, flare, sweep and fade. It reads in that order.
import stage

fn laser(angle, sweep, color) {
  let beam = stage.circle(0, 0, 1, color)
  beam.anchor = -1
  beam.angle = angle
  let widen = fn(size) { beam.size = size; beam.stretch = 440 / size }

  widen(1)
  sleep 0.6
  for size in 1..14 { widen(size); yield }
  repeat 70 {
    beam.angle += sweep
    if frame() % 6 == 0 { for at in 60..300 by 60 { spawn ember(beam, at, -sweep) in root() } }
    yield
  }
  for size in 14..0 by -1 { widen(size); yield }
}

fn ember(beam, distance, drift) {
  let e = stage.star(0, 0, 13, beam.color)
  e.angle = beam.angle
  stage.move(e, distance)
  e.angle += sign(drift) * 1.2
  while e.alpha > 0 {
    stage.move(e, 0.8)
    e.alpha -= 0.015
    yield
  }
}

stage.circle(0, 0, 34, stage.PURPLE).layer = 1
loop {
  for angle in 0..TAU by TAU / 5 { spawn laser(angle + time(), 0.008, stage.CYAN) }
  sleep 1.2
  for angle in 0..TAU by TAU / 5 { spawn laser(angle + time(), -0.008, stage.PINK) }
  sleep 1.2
}
