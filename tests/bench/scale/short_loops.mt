// Prints the seconds that one task's turn takes in each of some short loops. Arguments: FRAMES
//
// A loop that takes twice as long as its like is being mispredicted: see UPDATES in fusion_rules.h.
extern fn clock()

let FRAMES = num(args()[0])
let COUNT = 1000
let PULL = 0.1
let DRAG = 0.99

struct Body { x = 0, y = 0, vx = 1, vy = 2 }

fn measure(name, behaviour) {
  let start = clock()
  repeat COUNT { spawn behaviour(Body(), 3, 4) }
  join
  print(name, (clock() - start) / (COUNT * FRAMES))
}

measure("nothing", fn(b, u, v) { repeat FRAMES { yield } })
measure("b.x += u", fn(b, u, v) {
  repeat FRAMES { b.x += u; b.y += v; yield }
})
measure("b.x += b.vx", fn(b, u, v) {
  repeat FRAMES { b.x += b.vx; b.y += b.vy; yield }
})
measure("b.x += b.vx * u", fn(b, u, v) {
  for i in 0..FRAMES { b.x += b.vx * u; b.y += b.vy * u; yield }
})
measure("b.x += b.vx * DRAG", fn(b, u, v) {
  while b.x < FRAMES * DRAG { b.x += b.vx * DRAG; b.y += b.vy * DRAG; yield }
})
measure("b.x += b.vx * dt()", fn(b, u, v) {
  repeat FRAMES { b.x += b.vx * dt(); b.y += b.vy * dt(); yield }
})
measure("x += u * dt()", fn(b, u, v) {
  var x = 0
  var y = 0
  repeat FRAMES { x += u * dt(); y += v * dt(); yield }
})
measure("b.x += (u - b.x) * PULL", fn(b, u, v) {
  repeat FRAMES { b.x += (u - b.x) * PULL; b.y += (v - b.y) * PULL; yield }
})
measure("b.x = u + v * i", fn(b, u, v) {
  for i in 0..FRAMES { b.x = u + v * i; b.y = v + u * i; yield }
})
measure("b.x = lerp(u, v, i / FRAMES)", fn(b, u, v) {
  for i in 0..FRAMES { b.x = lerp(u, v, i / FRAMES); b.y = lerp(v, u, i / FRAMES); yield }
})
measure("b.x += cos(u) * v", fn(b, u, v) {
  repeat FRAMES { b.x += cos(u) * v; b.y += sin(u) * v; yield }
})
