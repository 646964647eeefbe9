// The array spends the last of the budget. Whether the struct after it needs more memory from the
// heap, as it always does under stress, must not move the failure.
// flags: --budget 1002
struct Point { x, y }
var made = 0
spawn {
  loop {
    let items = [1, 2]
    made += 1 // error
    let point = Point(items, 2)
  }
}
yield
print(made) // out: 196
// fails
