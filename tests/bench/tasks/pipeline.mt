// Queues: in each factory a mine feeds three smelters, which feed a store. Size: factories.
// small: 3
// out: 1202 143494017
let COUNT = len(args()) > 0 ? num(args()[0]) : 1000
let BATCHES = 400
let BATCH = 4

var checksum = 0

fn mine(id, ore) {
  for batch in 0..BATCHES {
    for i in 0..BATCH { emit(ore, (id + batch * 5 + i * 3) % 50) }
    sleep 2 + batch % 3 frames
  }
}

fn smelter(ore, bars) {
  loop {
    let lump = wait ore
    sleep 1 + lump % 3 frames
    emit(bars, lump * 2 + 1)
  }
}

fn factory(id) {
  let ore = queue()
  let bars = queue()
  spawn mine(id, ore)
  repeat 3 { spawn smelter(ore, bars) }
  var stock = 0
  repeat BATCHES * BATCH {
    let bar = wait bars
    stock += bar * frame()
  }
  checksum += stock
}

for id in 0..COUNT { spawn factory(id) }
join
print(frame(), checksum)
