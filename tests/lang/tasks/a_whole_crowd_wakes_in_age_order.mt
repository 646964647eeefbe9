// They start to wait in a shuffled order, and there are too many to sort in the room that is spare.
// skip: stress
let COUNT = 1500
let bell = signal()
var next = 0
for id in 0..COUNT {
  spawn {
    sleep 1 + id * 7 % 16 frames
    wait bell
    assert(id == next)
    next += 1
  }
}
sleep 20 frames
emit(bell)
join
print(next) // out: 1500
