// A built-in keeps its optional arguments when it is a value or is spawned.
let functions = [max, slice, sort]
print(functions[0](1, 5, 3), functions[1]("hello", 3), functions) // out: 5 lo [<fn max>, <fn slice>, <fn sort>]
let items = [2, 1, 3]
functions[2](items)
print(items) // out: [1, 2, 3]
join spawn sort(items, fn(a, b) => b < a)
struct Pair { a, b = a + 1 }
print(items, join spawn abs(-1), join spawn Pair(1)) // out: [3, 2, 1] 1 Pair(a: 1, b: 2)
