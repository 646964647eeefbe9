// Through a value, the count is checked in the task that makes the call.
let f = fn(a) => a
let t = spawn f(1, 2) // error
print(join t, status(t)) // out: nil failed
// err: takes 1 argument, but was given 2
