// Making and ending tasks: short-lived parents that each spawn and join three children. Size: parents per frame.
// small: 5
// out: 6000 21588000
let WAVE = len(args()) > 0 ? num(args()[0]) : 500
let WAVES = 1200

var finished = 0
var checksum = 0

fn child(id) {
  repeat id % 4 { yield }
  return id % 1000
}

fn parent(id) {
  let a = spawn child(id)
  let b = spawn child(id * 3)
  let first = join a
  let second = join b
  let third = join spawn child(first + second + 1)
  finished += 1
  checksum += first + 2 * second + 3 * third + frame()
}

for wave in 0..WAVES {
  for i in 0..WAVE { spawn parent(wave * WAVE + i) }
  yield
}
join
print(finished, checksum)
