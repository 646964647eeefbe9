// Particles: grinders throw sparks that blow in the wind, bounce, cool and scorch the floor. Size: grinders.
// small: 2
// out: 1571 235278
let COUNT = len(args()) > 0 ? num(args()[0]) : 130
let BURSTS = 80
let WIDTH = 640
let FLOOR = 200
let TILE = 16
let GRAVITY = 0.35
let DRAG = 0.98
let TOP_SPEED = 7

var rng = 12345
fn rand(n) {
  rng = rng * 16807 % 2147483647
  return rng % n
}

struct Spark { x, y, vx, vy, heat, size = 1, alpha = 1 }

let scorch = array(WIDTH / TILE, 0)
var wind = 0
var bounces = 0
var checksum = 0

fn weather() {
  for i in 0..BURSTS {
    wind = (i * 7 % 11 - 5) / 50
    sleep 5 frames
  }
}

fn fly(p) {
  while p.heat > 0 {
    p.vx = (p.vx + wind) * DRAG
    p.vy = min(p.vy + GRAVITY, TOP_SPEED)
    p.x = clamp(p.x + p.vx, 0, WIDTH - 1)
    p.y += p.vy
    if p.y > FLOOR && p.vy > 0 {
      p.y = FLOOR
      p.vy *= -0.6
      p.heat -= 6
      scorch[floor(p.x / TILE)] += 1
      bounces += 1
    }
    p.heat -= 1
    p.size = max(p.heat / 20, 0.5)
    p.alpha = p.heat < 16 ? p.heat / 16 : 1
    yield
  }
  checksum += floor(p.x + p.y + 8 * p.size + 16 * p.alpha)
}

fn grind(x, y) {
  repeat BURSTS {
    repeat 4 + rand(5) {
      spawn fly(Spark(x, y, (rand(65) - 32) / 8, -rand(49) / 8, 40 + rand(50)))
    }
    sleep 4 frames
  }
  join
}

spawn weather()
for id in 0..COUNT { spawn grind(id * 53 % WIDTH, 100 + id * 17 % 90) }
join

for tile, marks in scorch { checksum += tile * marks }
print(bounces, checksum)
