// Prints the resident bytes of one small task. Arguments: COUNT yielding|sleeping|waiting kept|dropped
extern fn resident()

let COUNT = num(args()[0])
let alarm = signal()

fn yielding(speed) {
  var x = 0
  repeat 1000 {
    x += speed
    yield
  }
}

fn sleeping(speed) {
  var x = 0
  repeat 1000 {
    x += speed
    sleep 10 + speed
  }
}

fn waiting(speed) {
  var x = 0
  repeat 1000 {
    x += speed
    wait alarm
  }
}

let behaviour = ["yielding": yielding, "sleeping": sleeping, "waiting": waiting][args()[1]]
// The array is the script's cost, not the tasks', so it is filled before the first reading.
let handles = args()[2] == "kept" ? array(COUNT, false) : nil
let before = resident()
for i in 0..COUNT {
  if handles { handles[i] = spawn behaviour(i % 100) } else { spawn behaviour(i % 100) }
}
repeat 3 { yield }
print("bytes", (resident() - before) / COUNT)
cancel(root())
