// Tasks wake each other near and far, singly and in hundreds, and then yield or sleep. The script
// keeps its own account of who is ready, and each task checks that it is the first of those.
let COUNT = 700
let FRAMES = 24
let ready = array(COUNT, true)
let due = array(COUNT, nil) // a frame, "post" or "bell"
let posts = []
let bell = signal()
var turns = 0

fn wake(id) {
  due[id] = nil
  ready[id] = true
}

fn poke(id) {
  if id < 0 || id >= COUNT || due[id] != "post" { return }
  wake(id)
  emit(posts[id])
}

fn ring() {
  for id, reason in due {
    if reason == "bell" { wake(id) }
  }
  emit(bell)
}

fn member(id) {
  loop {
    assert(find(ready, true) == id, "${id} ran before ${find(ready, true)} in frame ${frame()}")
    turns += 1
    // Quiet frames leave the few that wake a long way down the array.
    let is_quiet = frame() % 4 < 2
    if is_quiet && id % 40 == 0 {
      poke(id + 19)
      poke(random_int(0, COUNT / 10) * 10 + 9)
    }
    if !is_quiet && random() < 0.4 { poke(random_int(0, COUNT)) }
    if !is_quiet && random() < 0.3 { poke(id + random_int(-6, 7)) }
    if !is_quiet && random() < 0.004 { ring() }
    ready[id] = false
    let roll = id % 40 == 0 ? 0 : id % 10 == 9 ? 0.8 : random()
    if roll < 0.7 {
      due[id] = frame() + 1
      yield
    } else if roll < 0.75 {
      due[id] = frame() + 1 + id % 3
      sleep 1 + id % 3 frames
    } else if roll < 0.85 {
      due[id] = "post"
      wait posts[id]
    } else {
      due[id] = "bell"
      wait bell
    }
  }
}

for id in 0..COUNT {
  push(posts, signal())
  spawn member(id)
}
repeat FRAMES {
  yield
  assert(!contains(ready, true), "a ready task did not run")
  for id, reason in due {
    if reason == frame() { wake(id) }
  }
}
print(turns) // out: 12532
cancel(root())
