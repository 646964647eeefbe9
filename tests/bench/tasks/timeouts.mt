// Races: hunters chase their prey, and give up when a time-out comes first. Size: hunters.
// small: 10
// out: 1418 1278 49190
let COUNT = len(args()) > 0 ? num(args()[0]) : 3000
let HUNTS = 200

struct Hunter { id, speed, walked = 0 }

var caught = 0
var checksum = 0

fn chase(hunter, distance) {
  var gap = distance
  while gap > 0 {
    gap -= hunter.speed
    hunter.walked += hunter.speed
    yield
  }
  return true
}

fn time_out(limit) {
  sleep limit frames
  return false
}

fn hunt(hunter) {
  for i in 0..HUNTS {
    let distance = 1 + (hunter.id * 7 + i * 13) % 40
    if race(spawn chase(hunter, distance), spawn time_out(6 + i % 7)) { caught += 1 }
  }
  checksum += hunter.walked + frame()
}

for id in 0..COUNT { spawn hunt(Hunter(id, 2 + id % 3)) }
join
print(frame(), caught, checksum)
