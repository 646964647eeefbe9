// Arithmetic on struct fields: the Sun and the four giant planets, with their energy before and after. Size: steps.
// small: 1000
// out: -0.169075164
// out: -0.169087605
let STEPS = len(args()) > 0 ? num(args()[0]) : 550000
let SOLAR_MASS = 4 * PI * PI
let YEAR = 365.24

struct Body { x, y, z, vx, vy, vz, mass }

fn planet(x, y, z, vx, vy, vz, mass) {
  return Body(x, y, z, vx * YEAR, vy * YEAR, vz * YEAR, mass * SOLAR_MASS)
}

// The Sun moves so that the total momentum is zero.
fn balance(bodies) {
  let sun = bodies[0]
  for i in 1..len(bodies) {
    let b = bodies[i]
    sun.vx -= b.vx * b.mass / sun.mass
    sun.vy -= b.vy * b.mass / sun.mass
    sun.vz -= b.vz * b.mass / sun.mass
  }
}

fn energy(bodies) {
  var e = 0
  for i, a in bodies {
    e += 0.5 * a.mass * (a.vx * a.vx + a.vy * a.vy + a.vz * a.vz)
    for j in i + 1..len(bodies) {
      let b = bodies[j]
      let dx = a.x - b.x
      let dy = a.y - b.y
      let dz = a.z - b.z
      e -= a.mass * b.mass / sqrt(dx * dx + dy * dy + dz * dz)
    }
  }
  return e
}

fn advance(bodies, step) {
  let n = len(bodies)
  for i, a in bodies {
    for j in i + 1..n {
      let b = bodies[j]
      let dx = a.x - b.x
      let dy = a.y - b.y
      let dz = a.z - b.z
      let squared = dx * dx + dy * dy + dz * dz
      let pull = step / (squared * sqrt(squared))
      let on_a = b.mass * pull
      let on_b = a.mass * pull
      a.vx -= dx * on_a
      a.vy -= dy * on_a
      a.vz -= dz * on_a
      b.vx += dx * on_b
      b.vy += dy * on_b
      b.vz += dz * on_b
    }
    a.x += a.vx * step
    a.y += a.vy * step
    a.z += a.vz * step
  }
}

let system = [
  planet(0, 0, 0, 0, 0, 0, 1),
  planet(4.84143144246472082945e+00, -1.16032004402742839362e+00, -1.03622044471123109494e-01,
    1.66007664274403694959e-03, 7.69901118419740425080e-03, -6.90460016972063023554e-05, 9.54791938424326609124e-04),
  planet(8.34336671824457987790e+00, 4.12479856412430479374e+00, -4.03523417114321381099e-01,
    -2.76742510726862411081e-03, 4.99852801234917238946e-03, 2.30417297573763929463e-05, 2.85885980666130812119e-04),
  planet(1.28943695621391310164e+01, -1.51111514016986312525e+01, -2.23307578892655734264e-01,
    2.96460137564761618652e-03, 2.37847173959480950187e-03, -2.96589568540237556131e-05, 4.36624404335156298062e-05),
  planet(1.53796971148509165498e+01, -2.59193146099879641146e+01, 1.79258772950371181757e-01,
    2.68067772490389322511e-03, 1.62824170038242295431e-03, -9.51592254519715870971e-05, 5.15138902046611451304e-05),
]
balance(system)
print(fixed(energy(system), 9))
repeat STEPS { advance(system, 0.01) }
print(fixed(energy(system), 9))
