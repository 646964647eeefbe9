// Game-tree search: two players drop discs, and look ahead with alpha-beta pruning. Size: moves.
// small: 3
// out: 0 1734 57
let MOVES = len(args()) > 0 ? num(args()[0]) : 700
let DEPTH = 5
let COLUMNS = 7
let ROWS = 6
let WIN = 1000

// The board is stored by columns, with an empty border all round.
let STRIDE = ROWS + 2
let DIRECTIONS = [1, STRIDE, STRIDE - 1, STRIDE + 1]
let ORDER = [4, 3, 5, 2, 6, 1, 7]
let board = array((COLUMNS + 2) * STRIDE, 0)
let heights = array(COLUMNS + 1, 0)
var nodes = 0

fn run_length(from, step, player) {
  var length = 0
  while board[from + (length + 1) * step] == player { length += 1 }
  return length
}

fn worth(cell, player) {
  var total = 0
  for step in DIRECTIONS {
    let line = run_length(cell, step, player) + run_length(cell, -step, player)
    if line >= 3 { return WIN }
    total += line * line
  }
  return total
}

var choice = 0

fn search(player, depth, lead, alpha, beta) {
  nodes += 1
  var best = -INF
  for column in ORDER {
    if heights[column] == ROWS { continue }
    let cell = column * STRIDE + heights[column] + 1
    let gain = worth(cell, player)
    var score = gain == WIN ? WIN + depth : lead + gain
    if gain != WIN && depth > 1 {
      board[cell] = player
      heights[column] += 1
      score = -search(-player, depth - 1, -score, -beta, -max(alpha, best))
      heights[column] -= 1
      board[cell] = 0
    }
    if score > best {
      best = score
      if depth == DEPTH { choice = column }
      if best >= beta { break }
    }
  }
  return best == -INF ? 0 : best
}

var games = 0
var discs = 0
var checksum = 0
for move in 0..MOVES {
  let player = discs % 2 == 0 ? 1 : -1
  checksum += search(player, DEPTH, 0, -INF, INF)
  // The first discs of a game go by rote, so that games differ.
  let column = discs < 4 ? 1 + (games * (discs + 1) + move) % COLUMNS : choice
  heights[column] += 1
  let cell = column * STRIDE + heights[column]
  board[cell] = player
  discs += 1
  checksum += cell
  if worth(cell, player) == WIN || discs == COLUMNS * ROWS {
    for i in 0..len(board) { board[i] = 0 }
    for i in 0..len(heights) { heights[i] = 0 }
    games += 1
    discs = 0
  }
}
print(games, nodes, checksum)
