// Top-level code sees a built-in up to the declaration that hides it; `sort` is not fooled.
let len = len([1, 2, 3])
let copy = nil
fn min() { }
let items = [2, 3, 1]
sort(items, fn(a, b) => a > b)
print(len, items) // out: 3 [3, 2, 1]
