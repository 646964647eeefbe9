// Timers: many tasks that sleep for different numbers of frames, few of them awake in any one. Size: tasks.
// small: 2000
// out: 2000 27532 244996945
let COUNT = len(args()) > 0 ? num(args()[0]) : 100000
let DURATION = 2000

var rng = 12345
fn rand(n) {
  rng = rng * 16807 % 2147483647
  return rng % n
}

var wakes = 0
var checksum = 0

fn sleeper(period, weight) {
  repeat floor(DURATION / period) {
    sleep period frames
    wakes += 1
    checksum += frame() * weight
  }
}

repeat COUNT {
  let period = 10 + rand(591)
  let weight = 1 + rand(16)
  spawn sleeper(period, weight)
}
join
print(frame(), wakes, checksum)
