// Task switching: each task moves a struct, still for 100 frames, straight for 100, then reversed. Size: tasks.
// small: 40
// out: 2200 981882
let COUNT = len(args()) > 0 ? num(args()[0]) : 10000
let LEGS = 11

var rng = 12345
fn rand(n) {
  rng = rng * 16807 % 2147483647
  return rng % n
}

struct Bullet { x, y, vx, vy }

var checksum = 0

fn fly(b) {
  repeat LEGS {
    sleep 100 frames
    repeat 100 {
      b.x += b.vx
      b.y += b.vy
      yield
    }
    b.vx = -b.vx
    b.vy = -b.vy
    checksum += floor(b.x) + 3 * floor(b.y) + frame()
  }
}

repeat COUNT {
  let x = rand(640)
  let y = rand(480)
  let vx = (rand(65) - 32) / 16
  let vy = (rand(65) - 32) / 16
  spawn fly(Bullet(x, y, vx, vy))
}
join
print(frame(), checksum)
