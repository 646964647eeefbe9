// No way of reading a top-level variable gets past its not having been set.
struct Box { x }
let box = Box(1)
let list = [0]
let uses = [
  fn() { late += 1 }, fn() { box.x += box.x * late }, fn() { box.x = late },
  fn() { list[0] = late }, fn() => list[late], fn() => late[0], fn() => [1: 2][late],
  fn() => late == nil, fn() => box.x < late, fn() => late, fn() { push(list, late) },
  fn() { sleep late }, fn() => "${late}", fn() { var c = late; return fn() { c = 1 } },
]
var failed = 0
for use in uses { let t = spawn use(); join t; if status(t) == "failed" { failed += 1 } }
var late = 0
print(failed == len(uses), box, list) // out: true Box(x: 1) [0]
// fails
// err: `late` is used before its declaration has run
