// As with JavaScript's Map, a walk meets what is added and misses what is removed.
let m = ["a": 1, "b": 2, "c": 3]
var seen = ""
for key in m {
  seen += str(key)
  if key == "a" { remove(m, "a"); remove(m, "b"); m["b"] = 0 }
  if key == "b" { clear(m); for i in 0..100 { m[i] = i } }
  if key == 1 { for i in 0..98 { remove(m, i) } }
}
print(seen) // out: acb019899
