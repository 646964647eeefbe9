// In an expression of several lines, a failure is on the line of the operator or member at fault.
struct Point { x }
fn sum(a, b) {
  return a
    + 1
    + b // error
    + 2
}
spawn sum(1, "two") // error
spawn { // error
  print(Point(nil)
    .x
    .x) // error
}
