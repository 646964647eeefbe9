// A result is fixed before the `defer` blocks run, whatever scopes and loops they stand in.
fn find_first(items) {
  var seen = 0
  defer { seen = -1; print("outer", seen) }
  for item in items {
    let label = "item ${item}"
    defer {
      defer { print("inner of", label) }
      for i in 0..9 { if i == 1 { break }; print(label) }
    }
    seen += 1
    if item > 1 { return seen }
  }
}
print(find_first([1, 2, 3]))
// out: item 1
// out: inner of item 1
// out: item 2
// out: inner of item 2
// out: outer -1
// out: 2
print(find_first([]))
// out: outer -1
// out: nil
