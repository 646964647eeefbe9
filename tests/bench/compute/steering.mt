// Methods and short-lived structs: boats steer for waypoints with a vector type. Size: steps.
// small: 10
// out: 2 302640
let STEPS = len(args()) > 0 ? num(args()[0]) : 1200
let BOATS = 300

var rng = 12345
fn rand(n) {
  rng = rng * 16807 % 2147483647
  return rng % n
}

struct Vec {
  x, y

  fn plus(other) { return Vec(self.x + other.x, self.y + other.y) }
  fn minus(other) { return Vec(self.x - other.x, self.y - other.y) }
  fn times(k) { return Vec(self.x * k, self.y * k) }
  fn length() { return sqrt(self.x * self.x + self.y * self.y) }
  fn limit(most) {
    let length = self.length()
    return length > most ? self.times(most / length) : self
  }
}

fn random_point() { return Vec(rand(640), rand(480)) }

struct Boat {
  position, velocity, goal, arrivals = 0

  fn update() {
    let offset = self.goal.minus(self.position)
    if offset.length() < 12 {
      self.goal = random_point()
      self.arrivals += 1
    }
    let force = offset.limit(4).minus(self.velocity).limit(0.5)
    self.velocity = self.velocity.plus(force)
    self.position = self.position.plus(self.velocity)
  }
}

let boats = []
repeat BOATS { push(boats, Boat(random_point(), Vec(0, 0), random_point())) }
repeat STEPS {
  for boat in boats { boat.update() }
}

var arrivals = 0
var checksum = 0
for boat in boats {
  arrivals += boat.arrivals
  checksum += floor(boat.position.x) + 3 * floor(boat.position.y)
}
print(arrivals, checksum)
