// Closures: making them, calling them, and reading and writing the variables they share. Size: rounds.
// small: 1500
// out: 931320
let ROUNDS = len(args()) > 0 ? num(args()[0]) : 900000

fn counter(start) {
  var count = start
  return fn(step) {
    count += step
    return count
  }
}

fn adder(n) { return fn(x) => x + n }

fn compose(f, g) { return fn(x) => g(f(x)) }

fn each(items, visit) {
  for item in items { visit(item) }
}

fn play(items, i) {
  let advance = compose(adder(i % 7), counter(i % 100))
  var sum = 0
  each(items, fn(item) { sum += advance(item) })
  return sum
}

let digits = [3, 1, 4, 1, 5, 9, 2, 6]
var checksum = 0
for i in 0..ROUNDS { checksum += play(digits, i) }
print(checksum)
