// An item leaves a queue only when its taker runs.
let q = queue()
let first = spawn { print("never", wait q) }
spawn { print("second", wait q) }
yield
emit(q, "item")
cancel(first)
print(len(q))
// out: 1
// out: second item
