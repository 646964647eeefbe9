// Bullets that fly for ever, for rollback.c to save and restore. Argument: how many.
struct Bullet { x, y, vx, vy }

fn fly(b) {
  loop {
    repeat 100 {
      b.x += b.vx
      b.y += b.vy
      yield
    }
    b.vx = -b.vx
    b.vy = -b.vy
  }
}

repeat num(args()[0]) { spawn fly(Bullet(random(640), random(480), random(-2, 2), random(-2, 2))) }
