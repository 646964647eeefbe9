// A* with a binary heap, over a flat grid of rough ground and walls. Size: searches.
// small: 3
// out: 4239 353
let SEARCHES = len(args()) > 0 ? num(args()[0]) : 250
let SIDE = 96
let STEPS = [1, -1, SIDE, -SIDE]

var rng = 12345
fn rand(n) {
  rng = rng * 16807 % 2147483647
  return rng % n
}

struct Node { cell, cost, estimate }

fn heap_push(heap, node) {
  var i = len(heap)
  push(heap, node)
  while i > 0 {
    let parent = floor((i - 1) / 2)
    if heap[parent].estimate <= node.estimate { break }
    heap[i] = heap[parent]
    i = parent
  }
  heap[i] = node
}

fn heap_pop(heap) {
  let top = heap[0]
  let last = pop(heap)
  let count = len(heap)
  if count == 0 { return top }
  var i = 0
  loop {
    var child = 2 * i + 1
    if child >= count { break }
    if child + 1 < count && heap[child + 1].estimate < heap[child].estimate { child += 1 }
    if last.estimate <= heap[child].estimate { break }
    heap[i] = heap[child]
    i = child
  }
  heap[i] = last
  return top
}

// The cost of entering each cell; 0 is a wall.
let ground = []
for y in 0..SIDE {
  for x in 0..SIDE {
    let is_edge = x == 0 || y == 0 || x == SIDE - 1 || y == SIDE - 1
    push(ground, is_edge ? 0 : rand(6))
  }
}

fn distance(a, b) { return abs(a % SIDE - b % SIDE) + abs(floor(a / SIDE) - floor(b / SIDE)) }

var visited = 0

fn path_cost(start, goal) {
  let best = array(SIDE * SIDE, INF)
  let open = [Node(start, 0, 0)]
  best[start] = 0
  while len(open) > 0 {
    let node = heap_pop(open)
    if node.cell == goal { return node.cost }
    if node.cost > best[node.cell] { continue }
    visited += 1
    for step in STEPS {
      let next = node.cell + step
      let cost = node.cost + ground[next]
      if ground[next] > 0 && cost < best[next] {
        best[next] = cost
        heap_push(open, Node(next, cost, cost + distance(next, goal)))
      }
    }
  }
  return -1
}

fn open_cell() {
  loop {
    let cell = rand(SIDE * SIDE)
    if ground[cell] > 0 { return cell }
  }
}

var checksum = 0
repeat SEARCHES { checksum += path_cost(open_cell(), open_cell()) }
print(visited, checksum)
