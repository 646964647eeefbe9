// A task that had not ended does not come back from cancelling itself, even in a `defer` block.
spawn {
  defer { print("outer", status(current())) }
  if true {
    defer { cancel(current()); print("never") }
  }
  print("never")
}
// out: outer cancelled
