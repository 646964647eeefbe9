// The tasks are those that the array held at the `join`.
let t = spawn { yield; return 1 }
let list = [t, t]
spawn { clear(list) }
print(join list, join [], frame()) // out: [1, 1] [] 1
