// The deepest call may pause, and past the limit only that task fails.
// skip: stress
fn depth(n) { if n == 0 { yield; return 0 }; return depth(n - 1) + 1 }
fn endless() { return endless() + 1 } // error
let t = spawn endless()
print(depth(100000), status(t)) // out: 100000 failed
// err: stack overflow
