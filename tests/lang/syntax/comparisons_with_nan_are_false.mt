// Every ordering of NaN is false, as a value, as a condition and under `!`.
fn check(x) {
  print(x < 1, x <= 1, x > 1, x >= 1, x == x, x != x) // out: false false false false false true
  if !(x < 1) && !(x >= 1) { print("neither") } // out: neither
  while x >= 1 || x < 1 { error("never") }
  return !(x > 1) ? "unordered" : "greater"
}
print(check(0 / 0)) // out: unordered
