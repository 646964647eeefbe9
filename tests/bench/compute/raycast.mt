// Ray casting: step rays through rows of tiles, to find the wall in each column of a turning view. Size: views.
// small: 4
// out: 150811 313
let VIEWS = len(args()) > 0 ? num(args()[0]) : 3500
let SIZE = 32
let COLUMNS = 160
let HEIGHT = 200

struct Hit { distance, wall, side }

let tiles = []
for y in 0..SIZE {
  let row = []
  for x in 0..SIZE {
    let edge = x == 0 || y == 0 || x == SIZE - 1 || y == SIZE - 1
    let pillar = y != 16 && (x * x * 7 + y * 13 + x * y) % 17 == 0
    push(row, edge || pillar ? 1 + (x + y) % 4 : 0)
  }
  push(tiles, row)
}

fn cast(x, y, dx, dy) {
  var column = floor(x)
  var row = floor(y)
  let step_x = dx < 0 ? -1 : 1
  let step_y = dy < 0 ? -1 : 1
  let span_x = abs(1 / dx)
  let span_y = abs(1 / dy)
  var next_x = (dx < 0 ? x - column : column + 1 - x) * span_x
  var next_y = (dy < 0 ? y - row : row + 1 - y) * span_y
  loop {
    let side = next_x < next_y
    if side {
      next_x += span_x
      column += step_x
    } else {
      next_y += span_y
      row += step_y
    }
    let wall = tiles[row][column]
    if wall != 0 { return Hit(side ? next_x - span_x : next_y - span_y, wall, side) }
  }
}

let heights = array(COLUMNS, 0)
var face_x = 0.6
var face_y = 0.8
var light = 0
var outline = 0
for view in 0..VIEWS {
  let x = 1.3 + view * 3 % 116 / 4
  for column in 0..COLUMNS {
    let across = (2 * column / COLUMNS - 1) * 0.66
    let hit = cast(x, 16.4, face_x - face_y * across, face_y + face_x * across)
    heights[column] = min(floor(HEIGHT / hit.distance), HEIGHT)
    light += floor(clamp(255 - hit.distance * 12, 20, 255) * (hit.side ? 1 : 0.75)) * hit.wall
  }
  for column in 1..COLUMNS { outline += abs(heights[column] - heights[column - 1]) }
  let turned = face_x * 0.96 - face_y * 0.28
  face_y = face_x * 0.28 + face_y * 0.96
  face_x = turned
}
print(light, outline)
