// Calls that pause: scouts explore a tree of rooms, and pause up to ten calls deep. Size: scouts.
// small: 20
// out: 895 58150
let COUNT = len(args()) > 0 ? num(args()[0]) : 5000
let DEPTH = 8

struct Scout { id, x = 0, rooms = 0 }

var checksum = 0

fn advance(scout, distance) {
  scout.x += distance
  yield
}

fn search_room(scout) {
  scout.rooms += 1
  let steps = 1 + (scout.id + scout.rooms) % 4
  repeat steps { advance(scout, 2) }
  return steps
}

fn explore(scout, depth) {
  if depth == 0 { return search_room(scout) }
  let left = explore(scout, depth - 1)
  advance(scout, -depth)
  return left + explore(scout, depth - 1)
}

for id in 0..COUNT {
  spawn {
    let scout = Scout(id)
    let found = explore(scout, DEPTH - id % 2)
    checksum += found + 3 * scout.x + frame()
  }
}
join
print(frame(), checksum)
