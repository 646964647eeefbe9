// A local function sees itself, and a variable reaches a closure through any number of others.
fn main(start, step = fn() { start += 1; return start }) {
  fn count(n) { return n == 0 ? start : (fn() => count(n - 1))() }
  step()
  print(count(3)) // out: 11
  join spawn { join spawn { (fn() { start *= 2 })() } }
  print(step(), count, fn() { }) // out: 23 <fn count> <fn anonymous>
}
main(10)
