// Signals: emitters wake groups of waiters, directly and through a relay, in the same frame. Size: emitters.
// small: 3
// out: 2701 74250 121708250
let CHANNELS = len(args()) > 0 ? num(args()[0]) : 400
let DURATION = 2700
let GROUP = 10

var heard = 0
var checksum = 0

fn waiter(sig, weight) {
  var sum = 0
  var count = 0
  loop {
    let v = wait sig
    if v == nil { break }
    sum += v * weight + frame()
    count += 1
  }
  heard += count
  checksum += sum
}

fn relay(from, to) {
  loop {
    let v = wait from
    if v == nil { break }
    if v % 2 == 0 { emit(to, v + 1) }
  }
  emit(to)
}

fn emitter(sig, id) {
  let period = 1 + id % 4
  for i in 0..floor(DURATION / period) {
    sleep period frames
    emit(sig, (id + i) % 100)
  }
  yield
  emit(sig)
}

for id in 0..CHANNELS {
  let direct = signal()
  let relayed = signal()
  for i in 0..GROUP {
    spawn waiter(direct, i + 1)
    spawn waiter(relayed, i + 2)
  }
  spawn relay(direct, relayed)
  spawn emitter(direct, id)
}
join
print(frame(), heard, checksum)
