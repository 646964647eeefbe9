// Reading strings: parse a level file of comments, entities and rows of tiles. Size: readings.
// small: 2
// out: 1302 454634
let READINGS = len(args()) > 0 ? num(args()[0]) : 600
let KINDS = ["crate", "slime", "torch", "door"]

var rng = 12345
fn rand(n) {
  rng = rng * 16807 % 2147483647
  return rng % n
}

fn write_level() {
  let lines = []
  for i in 0..400 {
    if i % 10 == 0 {
      push(lines, "# room ${i}")
    } else if i % 4 == 0 {
      var row = "tiles "
      repeat 32 { row += ".#~."[rand(4)] }
      push(lines, row)
    } else {
      push(lines, "  ${KINDS[rand(4)]},${rand(640)},${rand(480)},${rand(100)}.5 ")
    }
  }
  return concat(lines, "\n")
}

struct Entity { kind, x, y, hp }

var walls = 0

fn read_level(text) {
  let entities = []
  for raw in split(text, "\n") {
    let line = trim(raw)
    if starts_with(line, "#") { continue }
    if starts_with(line, "tiles ") {
      for tile in slice(line, 6) {
        if tile == "#" { walls += 1 }
      }
    } else {
      let parts = split(line, ",")
      push(entities, Entity(parts[0], num(parts[1]), num(parts[2]), num(parts[3])))
    }
  }
  return entities
}

let text = write_level()
var checksum = 0
repeat READINGS {
  for e in read_level(text) { checksum += e.kind == "slime" ? e.hp * 2 : e.x + 3 * e.y }
}
print(walls, checksum)
