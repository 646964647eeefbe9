// Prints the times of frames in which tasks make garbage over a large live heap.
// Arguments: TASKS LIVE_MEGABYTES FRAMES
extern fn clock()
extern fn held()
extern fn collections()

let TASKS = num(args()[0])
let LIVE = num(args()[1]) * 1e6
let FRAMES = num(args()[2])
let COLLECTIONS = 4

struct Vec { x, y }
struct Prop { name, position, loot }

fn make_prop(id) { return Prop("prop ${id}", Vec(id, id), [id, 1, 2, 3]) }

// The world is one long array, and a map that indexes part of it.
let props = []
let landmarks = [:]
while held() < LIVE {
  repeat 1000 {
    let prop = make_prop(len(props))
    if len(props) % 8 == 0 { landmarks[prop.name] = prop.position }
    push(props, prop)
  }
}

fn wander(id) {
  var position = Vec(id, 0)
  for turn in id..INF {
    position = Vec(position.x + 1, position.y + 2)
    if turn % 100 == 0 { props[random_int(0, len(props))] = make_prop(turn) }
    yield
  }
}

for id in 0..TASKS { spawn wander(id) }
repeat 10 { yield }

let times = []
let collections_before = collections()
while len(times) < FRAMES || collections() - collections_before < COLLECTIONS {
  let start = clock()
  yield
  push(times, clock() - start)
}
sort(times)
print("frames", len(times))
print("collections", collections() - collections_before)
print("median", times[floor(len(times) / 2)])
print("99.9th", times[ceil(len(times) * 0.999) - 1])
print("worst", times[len(times) - 1])
cancel(root())
