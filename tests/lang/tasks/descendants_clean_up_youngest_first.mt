// The order is by age across the whole tree, not branch by branch.
fn node(name) { defer { print(name) }; sleep INF }
let top = spawn node("top")
let left = spawn node("left") in top
let right = spawn node("right") in top
spawn node("under right") in right
spawn node("under left") in left
yield
cancel(top)
// out: under left
// out: under right
// out: right
// out: left
// out: top
