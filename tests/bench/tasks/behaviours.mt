// Many behaviours: eight kinds of enemy in random order, so that no task is like the last. Size: enemies.
// small: 40
// out: 480 48587
let COUNT = len(args()) > 0 ? num(args()[0]) : 8000
let LIFE = 480

var rng = 12345
fn rand(n) {
  rng = rng * 16807 % 2147483647
  return rng % n
}

struct Enemy { x, y, vx, vy, hp = 100 }

let player = Enemy(320, 240, 0, 0)

fn drift(e) {
  repeat LIFE {
    e.x = (e.x + e.vx) % 640
    e.y = (e.y + e.vy) % 480
    yield
  }
}

fn bounce(e) {
  repeat LIFE {
    e.vy += 0.25
    e.y += e.vy
    if e.y > 480 {
      e.y = 480
      e.vy *= -0.75
    }
    yield
  }
}

fn zigzag(e) {
  repeat LIFE / 12 {
    repeat 12 {
      e.x += e.vx
      e.y += 0.5
      yield
    }
    e.vx = -e.vx
  }
}

fn home(e) {
  repeat LIFE {
    let dx = player.x - e.x
    let dy = player.y - e.y
    let distance = sqrt(dx * dx + dy * dy)
    if distance > 4 {
      e.x += dx / distance
      e.y += dy / distance
    }
    yield
  }
}

fn orbit(e) {
  repeat LIFE {
    e.x -= (e.y - player.y) * 0.03
    e.y += (e.x - player.x) * 0.03
    yield
  }
}

fn blink(e) {
  for i in 0..LIFE / 4 {
    e.x = (e.x * 3 + i) % 640
    sleep 4 frames
  }
}

fn regenerate(e) {
  for i in 0..LIFE {
    e.hp = i % 50 == 0 ? max(e.hp - 40, 1) : min(e.hp + 0.5, 100)
    yield
  }
}

fn charge(e) {
  repeat LIFE / 16 {
    sleep 6 frames
    let direction = e.x < player.x ? 1 : -1
    for speed in 0..10 {
      e.x += direction * speed
      yield
    }
  }
}

let BEHAVIOURS = [drift, bounce, zigzag, home, orbit, blink, regenerate, charge]
let enemies = []
repeat COUNT {
  let e = Enemy(rand(640), rand(480), (rand(33) - 16) / 8, (rand(33) - 16) / 8)
  push(enemies, e)
  spawn BEHAVIOURS[rand(8)](e)
}
join

var checksum = 0
for e in enemies { checksum += floor(e.x) + 3 * floor(e.y) + floor(e.hp) }
print(frame(), checksum)
