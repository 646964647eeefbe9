// flags: --budget 100000
let t = spawn {
  defer { print("still runs") }
  defer { loop { } } // error
  sleep INF
}
yield
cancel(t)
print(status(t), frame())
// out: still runs
// out: cancelled 1
