// flags: --fps 4
struct Body { x, y, vx, vy, life }
let GRAVITY = 8

fn fall(b) {
  var run = 0
  repeat 3 {
    b.vy += GRAVITY * dt()
    b.x += b.vx * dt()
    b.y += b.vy * dt()
    run += b.vx * dt()
    b.life -= dt()
    yield
  }
  print(b.x, b.y, b.vy, b.life, run)
}

fall(Body(1, 0, 2, 0, 1))
// out: 2.5 3 6 0.25 1.5

let broken = Body(0, 0, 1, 0, 1)
spawn {
  repeat 3 {
    broken.x += broken.vx * dt() // error
    yield
  }
}
sleep 1 frames
broken.vx = "fast"
join
print(broken.x)
// out: 0.25
// err: `*` needs two numbers

// A reading that the product does not use takes no part in it.
fn scaled(b, factor) {
  let speed = b.vx
  let unused = dt()
  return speed * factor
}
repeat 2 { print(scaled(Body(0, 0, 2, 0, 1), 5)) }
// out: 10
// out: 10
