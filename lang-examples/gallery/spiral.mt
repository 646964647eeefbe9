// Five arms that turn as they fire. Each bullet is a task, and its sprite goes when it ends.
import stage

fn shot(angle, color) {
  let b = stage.bullet(0, 0, 8, color)
  b.angle = angle
  stage.fly(b, 2)
}

loop {
  for arm in 0..5 { spawn shot(time() * 2 + arm * TAU / 5, stage.hsv(time() / 4)) }
  sleep 3 frames
}
