// A `defer` block of an ended task goes on after `cancel`, even one that ends its canceller.
let boss = spawn {
  defer { print("boss") }
  let me = current()
  let minion = spawn {
    defer { cancel(me); print("minion goes on", status(me)) }
    sleep INF
  }
  yield
  cancel(minion)
  print("never")
}
// out: boss
// out: minion goes on cancelled
