// The right side of an assignment sees the old value throughout.
fn twice(x) { return x * 2 }
fn main() {
  var a = 1
  a = [a, [a: a]]
  print(a) // out: [1, [1: 1]]
  a = 2
  a = ["k": a, "again": a]
  print(a) // out: ["k": 2, "again": 2]
  a = 3
  a = nil || a
  a = a > 2 && a
  a = twice(a) + a
  a = twice(twice(a))
  print(a) // out: 36
  a = [a, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, a]
  print(len(a), a[18]) // out: 19 36
  a = 1
  a = "${a}a${a}b${a}c${a}d${a}e${a}f${a}g${a}h${a}i${a}"
  print(a) // out: 1a1b1c1d1e1f1g1h1i1
}
main()
