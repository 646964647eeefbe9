// Adding to a string never changes it, or any other made from it.
var base = ""
repeat 100 { base += "é日" }
let a = base + "a"
let b = base + "b"
let twice = a + a
print(len(base), a[200], b[200], a == b, a < b, base < a, twice[401]) // out: 200 a b false true true a
let m = [base: 1, a: 2]
print(m[slice(b, 0, -1)], m[slice(twice, 201)], m[b]) // out: 1 2 nil
