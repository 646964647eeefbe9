// A bullet-hell stage: emitters fire rings, aimed fans and curving spirals, one task per bullet. Size: emitters.
// small: 2
// out: 874 980 114102 1358613
let EMITTERS = len(args()) > 0 ? num(args()[0]) : 100
let ROUNDS = 5
let WIDTH = 480
let HEIGHT = 640

var rng = 12345
fn rand(n) {
  rng = rng * 16807 % 2147483647
  return rng % n
}

struct Bullet { x, y, angle, speed }

var fired = 0
var flown = 0
var checksum = 0

// The angle from a point to the player, who sways along the bottom of the screen.
fn aim(x, y) {
  let player_x = 240 + 180 * sin(frame() * 0.013)
  return atan2(580 - y, player_x - x)
}

fn on_screen(b) {
  return b.x > 0 && b.x < WIDTH && b.y > 0 && b.y < HEIGHT
}

fn curve(b, turn, steps) {
  repeat steps {
    b.angle += turn
    b.x += cos(b.angle) * b.speed
    b.y += sin(b.angle) * b.speed
    yield
  }
}

fn brake(b, steps) {
  let dx = cos(b.angle)
  let dy = sin(b.angle)
  repeat steps {
    b.speed *= 0.95
    b.x += dx * b.speed
    b.y += dy * b.speed
    yield
  }
}

fn fly_out(b) {
  let vx = cos(b.angle) * b.speed
  let vy = sin(b.angle) * b.speed
  while on_screen(b) {
    b.x += vx
    b.y += vy
    yield
  }
}

fn straight(b) {
  fly_out(b)
}

fn curving(b) {
  curve(b, 0.035, 45)
  curve(b, -0.02, 30)
  fly_out(b)
}

fn ambush(b) {
  brake(b, 25)
  sleep 15 frames
  b.angle = aim(b.x, b.y)
  b.speed = 4.3
  fly_out(b)
}

fn bullet(behaviour, b) {
  let born = frame()
  behaviour(b)
  flown += frame() - born
  checksum += floor(b.x) + 3 * floor(b.y)
}

fn fire(behaviour, x, y, angle, speed) {
  fired += 1
  spawn bullet(behaviour, Bullet(x, y, angle, speed))
}

fn ring(behaviour, x, y, count, phase, speed) {
  for i in 0..count { fire(behaviour, x, y, phase + TAU * i / count, speed) }
  sleep 20 frames
}

fn fans(x, y, volleys) {
  for volley in 0..volleys {
    let angle = aim(x, y)
    for i in -2..3 { fire(straight, x, y, angle + i * 0.15, 3.7 + volley * 0.3) }
    sleep 6 frames
  }
}

fn spiral(x, y, count, phase) {
  for i in 0..count {
    fire(curving, x, y, phase + i * 0.41, 2.9)
    sleep 2 frames
  }
}

fn emitter(x, y, delay) {
  sleep delay frames
  for turn in 0..ROUNDS {
    let phase = 0.1 + turn * 0.37 + delay * 0.05
    ring(straight, x, y, 32, phase, 2.7)
    fans(x, y, 4)
    spiral(x, y, 30, phase)
    ring(ambush, x, y, 16, phase, 3.1)
  }
  join
}

repeat EMITTERS {
  let x = 90.37 + rand(300)
  let y = 90.61 + rand(160)
  let delay = 1 + rand(120)
  spawn emitter(x, y, delay)
}
join
print(frame(), fired, flown, checksum)
