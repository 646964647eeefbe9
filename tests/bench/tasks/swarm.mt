// Very many live tasks, all awake in every frame, with their state in local variables. Size: tasks.
// small: 500
// out: 40 991410
let COUNT = len(args()) > 0 ? num(args()[0]) : 200000
let STEPS = 40

var rng = 12345
fn rand(n) {
  rng = rng * 16807 % 2147483647
  return rng % n
}

var checksum = 0

fn bee(start_x, start_y) {
  var x = start_x
  var y = start_y
  var vx = 0
  var vy = 0
  repeat STEPS {
    vx += (500 - x) * 0.01
    vy += (500 - y) * 0.02
    x += vx
    y += vy
    yield
  }
  checksum += floor(x) + 3 * floor(y)
}

repeat COUNT {
  let x = rand(1000)
  let y = rand(1000)
  spawn bee(x, y)
}
join
print(frame(), checksum)
