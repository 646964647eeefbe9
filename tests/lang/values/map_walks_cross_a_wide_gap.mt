// Walks step over removed entries at once, however many there are.
// skip: stress
let m = [:]
for i in 0..30000 { m[i] = i }
for i in 1..20000 { remove(m, i) }
var total = 0
for turn in 0..5000 {
  for key in m { if key > 0 { total += key - turn; remove(m, key); break } }
}
print(total, len(m)) // out: 100000000 5001
