// Two tasks that wake each other for ever cannot hold up the frame.
// flags: --budget 10000
let ping = queue()
let pong = queue()
let a = spawn { loop { emit(ping, 1); wait pong } }
let b = spawn { loop { wait ping; emit(pong, 1) } }
yield
print(alive(a) && alive(b)) // out: false
cancel(a); cancel(b)
// fails
// err: budget
