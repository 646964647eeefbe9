// Neither `pause` nor `cancel` is limited by the depth of the tree.
// skip: stress
var cleaned = 0
var last
fn link(n) { defer { cleaned += 1 }; if n > 1 { last = spawn link(n - 1) }; sleep INF }
let top = spawn link(100000)
yield
pause(top)
print(status(last)) // out: paused
cancel(top)
print(status(last), cleaned) // out: cancelled 100000
