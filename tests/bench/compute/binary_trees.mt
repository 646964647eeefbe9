// Allocation and collection: many short-lived binary trees beside one long-lived tree. Size: the greatest depth.
// small: 8
// out: 1023 24240 511
let DEPTH = len(args()) > 0 ? num(args()[0]) : 15

struct Node { left, right }

fn build(depth) {
  if depth == 0 { return Node(nil, nil) }
  return Node(build(depth - 1), build(depth - 1))
}

fn count(node) {
  if node.left == nil { return 1 }
  return 1 + count(node.left) + count(node.right)
}

let stretched = count(build(DEPTH + 1))
let kept = build(DEPTH)
var total = 0
for depth in 4..DEPTH + 1 by 2 {
  repeat 1 << (DEPTH - depth + 4) { total += count(build(depth)) }
}
print(stretched, total, count(kept))
