// A failure runs the pending blocks of every call, and they see their variables as they were left.
fn descend(n) {
  var state = "entered"
  defer { print(n, state) }
  state = "calling"
  if n == 0 { error("bottom") } // error
  descend(n - 1)
  state = "never"
}
descend(2)
// out: 0 calling
// out: 1 calling
// out: 2 calling
