// Maps with number keys: find touching balls through a spatial hash that is rebuilt at each step. Size: steps.
// small: 2
// out: 3154 3259
let STEPS = len(args()) > 0 ? num(args()[0]) : 150
let BALLS = 2000
let WORLD = 1000
let CELL = 16

var rng = 12345
fn rand(n) {
  rng = rng * 16807 % 2147483647
  return rng % n
}

struct Ball { id, x, y, vx, vy }

fn cell_of(ball) { return floor(ball.x / CELL) * 4096 + floor(ball.y / CELL) }

fn count_touching(ball, bucket) {
  var count = 0
  for other in bucket {
    if other.id > ball.id {
      let dx = other.x - ball.x
      let dy = other.y - ball.y
      if dx * dx + dy * dy < CELL * CELL { count += 1 }
    }
  }
  return count
}

let balls = []
for id in 0..BALLS {
  push(balls, Ball(id, rand(WORLD), rand(WORLD), (rand(33) - 16) / 4, (rand(33) - 16) / 4))
}

var touches = 0
var cells_used = 0
repeat STEPS {
  let cells = [:]
  for ball in balls {
    ball.x = (ball.x + ball.vx) % WORLD
    ball.y = (ball.y + ball.vy) % WORLD
    let key = cell_of(ball)
    let bucket = cells[key]
    if bucket { push(bucket, ball) } else { cells[key] = [ball] }
  }
  cells_used += len(cells)
  for ball in balls {
    let key = cell_of(ball)
    for column in -1..2 {
      for row in -1..2 {
        let bucket = cells[key + column * 4096 + row]
        if bucket { touches += count_touching(ball, bucket) }
      }
    }
  }
}
print(cells_used, touches)
