// Grids: grow caves with a cellular automaton, and measure their rooms by flood fill. Size: levels.
// small: 1
// out: 10 218040
let LEVELS = len(args()) > 0 ? num(args()[0]) : 70
let WIDTH = 96
let HEIGHT = 64

var rng = 12345
fn rand(n) {
  rng = rng * 16807 % 2147483647
  return rng % n
}

fn solid_grid() {
  let grid = []
  repeat HEIGHT { push(grid, array(WIDTH, true)) }
  return grid
}

fn walls_around(grid, x, y) {
  var count = 0
  for dy in -1..2 {
    let row = grid[y + dy]
    for dx in -1..2 {
      if row[x + dx] { count += 1 }
    }
  }
  return count
}

fn smooth(grid) {
  let next = solid_grid()
  for y in 1..HEIGHT - 1 {
    for x in 1..WIDTH - 1 { next[y][x] = walls_around(grid, x, y) >= 5 }
  }
  return next
}

fn fill(grid, x, y) {
  if grid[y][x] { return 0 }
  grid[y][x] = true
  return 1 + fill(grid, x + 1, y) + fill(grid, x - 1, y) + fill(grid, x, y + 1) + fill(grid, x, y - 1)
}

var rooms = 0
var checksum = 0
repeat LEVELS {
  var grid = solid_grid()
  for y in 1..HEIGHT - 1 {
    for x in 1..WIDTH - 1 { grid[y][x] = rand(100) < 48 }
  }
  repeat 5 { grid = smooth(grid) }
  for y in 0..HEIGHT {
    for x in 0..WIDTH {
      let area = fill(grid, x, y)
      if area > 0 {
        rooms += 1
        checksum += area * (x + y)
      }
    }
  }
}
print(rooms, checksum)
