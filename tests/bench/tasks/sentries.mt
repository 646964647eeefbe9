// States as strings: sentries patrol, chase a thief, search and go home, and share their alarms. Size: sentries.
// small: 12
// out: 13 25 23 6399
let COUNT = len(args()) > 0 ? num(args()[0]) : 4000
let DURATION = 900
let ZONES = 16
let SIGHT = 90
let REACH = 12
let WALK = 1.25
let RUN = 2.5

struct Thief { x, y, vx, vy }
struct Sentry { x, y, post_x, post_y, zone, state = "patrol", heading = 1, timer = 0 }

let thieves = []
let alarm = array(ZONES, 0)
let entered = ["patrol": 0, "chase": 0, "attack": 0, "search": 0, "return": 0]
var blows = 0

fn sneak(thief, zone) {
  repeat DURATION {
    thief.x += thief.vx
    thief.y += thief.vy
    if thief.x < 0 || thief.x > 400 { thief.vx = -thief.vx }
    if thief.y < 0 || thief.y > 300 { thief.vy = -thief.vy }
    if alarm[zone] > 0 { alarm[zone] -= 1 }
    yield
  }
}

fn enter(s, state, timer = 0) {
  s.state = state
  s.timer = timer
  entered[state] += 1
}

// Takes a step towards a point, and gives the distance that there was to go.
fn approach(s, x, y, speed) {
  let dx = x - s.x
  let dy = y - s.y
  let distance = sqrt(dx * dx + dy * dy)
  if distance > speed {
    s.x += dx / distance * speed
    s.y += dy / distance * speed
  }
  return distance
}

fn sees(s, thief) {
  let range = alarm[s.zone] > 0 ? SIGHT * 1.25 : SIGHT
  return abs(thief.x - s.x) + abs(thief.y - s.y) < range
}

fn think(s) {
  let thief = thieves[s.zone]
  while frame() < DURATION {
    if s.state == "patrol" {
      s.x += s.heading * WALK
      if abs(s.x - s.post_x) > 40 { s.heading = -s.heading }
      if sees(s, thief) { enter(s, "chase", 45) }
    } else if s.state == "chase" {
      s.timer -= 1
      if approach(s, thief.x, thief.y, RUN) < REACH {
        enter(s, "attack", 10)
      } else if s.timer == 0 {
        enter(s, "search", 30)
      }
    } else if s.state == "attack" {
      s.timer -= 1
      if s.timer == 0 {
        blows += 1
        alarm[s.zone] = 20
        enter(s, "search", 20)
      }
    } else if s.state == "search" {
      s.timer -= 1
      s.y += s.timer % 8 < 4 ? WALK : -WALK
      if s.timer == 0 { enter(s, "return") }
    } else if approach(s, s.post_x, s.post_y, RUN) <= RUN {
      enter(s, "patrol")
    }
    yield
  }
}

for zone in 0..ZONES {
  let thief = Thief(20 * zone, 15 * zone, 1.5 + zone % 3, 2 - zone % 5 * 0.75)
  push(thieves, thief)
  spawn sneak(thief, zone)
}
let sentries = []
for id in 0..COUNT {
  let x = id * 37 % 397
  let y = id * 91 % 293
  let s = Sentry(x, y, x, y, id % ZONES)
  push(sentries, s)
  spawn think(s)
}
join

var checksum = 0
for s in sentries { checksum += floor(s.x) + 3 * floor(s.y) + len(s.state) }
print(blows, entered["chase"], entered["patrol"], checksum)
