// Three turrets fire fans at a moving target. The arrow keys push the target about.
import stage

let target = stage.dart(0, 170, 22, stage.CYAN)
target.angle = -PI / 2

fn shot(from, angle, speed) {
  let b = stage.bullet(from.x, from.y, 7, from.color)
  b.angle = angle
  stage.fly(b, speed)
}

fn turret(x, color, delay) {
  let gun = stage.triangle(x, -180, 30, color)
  spawn { loop { gun.angle = stage.aim(gun, target); yield } }
  sleep delay
  loop {
    for speed in 2..4.5 by 0.5 {
      for spread in -3..4 { spawn shot(gun, gun.angle + spread * 0.14, speed) }
    }
    sleep 0.9
  }
}

spawn turret(-200, stage.ORANGE, 0.1)
spawn turret(0, stage.PINK, 0.4)
spawn turret(200, stage.PURPLE, 0.7)

loop {
  target.x += 3 * cos(time())
  if stage.held(stage.LEFT) { target.x -= 5 }
  if stage.held(stage.RIGHT) { target.x += 5 }
  yield
}
