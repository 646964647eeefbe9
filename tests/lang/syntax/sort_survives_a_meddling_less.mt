// `less` may change the array; the sorted copy is what it ends up holding.
let items = [3, 1, 2]
sort(items, fn(a, b) { clear(items); return a < b })
print(items) // out: [1, 2, 3]
sort(items, fn(a, b) { push(items, 0); return a > b })
print(items) // out: [3, 2, 1]
sort(items, nil)
print(items) // out: [1, 2, 3]
spawn { sort("text", max) } // error
spawn { sort(items, 1) } // error
// err: sort needs an array, not string
// err: sort needs a function to compare with, not number
