// A world in which one wrong bit, anywhere, changes everything that follows. Every result is
// stirred into `weather`, and `weather` steers the creatures, their sleeps and their deaths.
// The argument, if there is one, is added to the first weather.

let NAN = INF - INF
let ODDITIES = [0, -0, 1, -1, 0.5, -2.5, 5e-324, 2.2e-308, 1e-17, 1e22, 1.7e308, INF, -INF, NAN]

var weather = 0.3 + (len(args()) > 0 ? num(args()[0]) : 0)
var digest = 0
var born = 0
let creatures = [:]
let dawn = signal()
let food = queue()

// A number's text tells it from every other, so none of its bits is lost here.
fn stir(x) {
  for ch in str(x) { digest = ((digest << 5 | digest >> 27) ^ ord(ch)) * 33 & 0xffffffff }
  weather = (3.99 * weather * (1 - weather) + digest / 0x100000000) % 1
  return x
}

fn pick(items) { return items[floor(weather * len(items))] }

// Of any size, from subnormal to huge, and now and then no ordinary number at all.
fn wild() {
  if random() < 0.1 { return pick(ODDITIES) }
  let reach = pick([1, 1, 4, 30, 320])
  return (stir(weather) - 0.5) * pow(10, random(-reach, reach))
}

fn calculate(a, b) {
  for f in [abs, floor, ceil, round, sign, sqrt, sin, cos, tan, asin, acos, exp, log, rad, deg] {
    stir(f(a))
  }
  for f in [atan2, pow, hypot, min, max] { stir(f(a, b)) }
  stir([a % b, a / b, 1 / (a * b), a * b + weather, a < b, a == a, lerp(a, b, weather)])
  stir([clamp(a, -1, 1), fixed(a, random_int(0, 20)), num(str(b)), num("${digest}.${digest}e-315")])
  if abs(a) < INF { stir([~floor(a), floor(a) >> 3, digest << floor(a)]) }
}

struct Creature {
  name, x = random(-1, 1), y = random(), angle = random(TAU), spin = 0, meals = 0, task = nil

  // A kicked rotor, which is chaotic by itself.
  fn move() {
    self.spin = (self.spin + 7 * sin(self.angle) + weather) % TAU
    self.angle = (self.angle + self.spin) % -TAU
    self.x += cos(self.angle) * dt()
    self.y += sin(self.angle) * dt()
    return hypot(self.x, self.y)
  }
}

fn wander(creature) {
  repeat 5 + weather * 30 { yield stir(creature.move()) }
  return "tired"
}

fn hunt(creature) {
  creature.meals += wait food
  return "fed"
}

fn doze() {
  if weather < 0.5 { sleep weather } else { sleep weather * 40 frames }
  return stir(time())
}

fn live(creature) {
  creatures[creature.name] = creature
  defer { stir(remove(creatures, creature.name).meals) }
  loop {
    stir(race(spawn wander(creature), spawn hunt(creature), spawn { return wait dawn }))
    stir(join [spawn doze(), spawn calculate(wild(), wild())])
    if weather < 0.002 { error("on purpose") }
  }
}

fn breed() {
  loop {
    while len(creatures) < 40 {
      born += 1
      let creature = Creature("生物 ${born} ${fixed(weather, 3)}")
      creatures[creature.name] = creature
      creature.task = spawn live(creature) in root()
    }
    sleep 0.11
    emit(food, random(weather, 2))
  }
}

fn stun(task) {
  pause(task)
  defer { resume(task) }
  sleep weather / 2
  stir([status(task), alive(task), value(task)])
}

// The comparison pauses, so snapshots catch the sort half done.
fn judge() {
  loop {
    let ranking = values(creatures)
    sort(ranking, fn(a, b) {
      if random() < 0.05 { yield }
      return a.meals < b.meals
    })
    cancel(ranking[0].task)
    spawn stun(pick(ranking).task)

    let names = keys(creatures)
    sort(names)
    stir(pick(names))
    sleep 3 frames
  }
}

fn take_census() {
  loop {
    let cells = [:]
    for name, creature in creatures {
      let cell = round(creature.x * 4) / 4
      cells[cell] = (cells[cell] || 0) + 1
      yield
    }
    let places = keys(cells)
    sort(places)
    stir([cells, places])
    emit(dawn, weather)
    seed(digest)
  }
}

stir(weather)
for a in ODDITIES { for b in ODDITIES { calculate(a, b) } }
spawn breed()
spawn judge()
spawn take_census()
loop {
  sleep 500 frames
  print("frame ${frame()}: ${born} born, weather ${weather}, digest ${digest}")
}
