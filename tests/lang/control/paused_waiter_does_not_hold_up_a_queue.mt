// An item goes to the oldest waiter that can run, even if an older one is frozen after the `emit`.
let q = queue()
let old = spawn { print("old", wait q, frame()) }
spawn { print("young", wait q, frame()) }
yield
emit(q, 1)
pause(old)
yield
emit(q, 2)
yield
print(len(q))
resume(old)
// out: young 1 1
// out: 1
// out: old 2 3
