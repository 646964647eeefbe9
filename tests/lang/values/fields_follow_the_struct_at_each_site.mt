// A miss at one field refills the next ones, which may be missing, methods, or another value's.
struct Ship { x, y, vx, vy, fn act() { return "ship" } }
struct Rock { vy, vx, spin, y, x, act }
struct Dot { y, x }

fn move(thing) {
  thing.x += thing.vx
  thing.y += thing.vy
  return [thing.x, thing.y, thing.act()]
}

fn sum(thing, other) {
  var total = thing.x
  if type(thing) == "Rock" { total += thing.spin }
  thing = other
  return total + thing.x + thing.y
}

let ship = Ship(1, 2, 10, 20)
let rock = Rock(200, 100, 7, 4, 3, fn() => "rock")
repeat 2 { print(move(ship), move(rock)) }
// out: [11, 22, "ship"] [103, 204, "rock"]
// out: [21, 42, "ship"] [203, 404, "rock"]
repeat 2 { print(sum(ship, rock), sum(rock, Dot(1, 2)), sum(Dot(1, 2), ship)) }
// out: 628 213 65
// out: 628 213 65
