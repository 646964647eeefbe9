// Methods that pause: knights and archers answer the same calls in their own ways. Size: actors.
// small: 20
// out: 913 26861
let COUNT = len(args()) > 0 ? num(args()[0]) : 5000
let ROUNDS = 80

struct Knight {
  x, stamina = 10, damage = 0

  fn is_near(target) { return abs(target - self.x) <= 2 }
  fn step(target) {
    self.x += target > self.x ? 3 : -3
    yield
  }
  fn attack() {
    repeat 2 { yield }
    self.damage += self.stamina
    self.stamina = self.stamina > 1 ? self.stamina - 1 : 10
  }
}

struct Archer {
  arrows, x, damage = 0

  fn is_near(target) { return abs(target - self.x) <= 8 }
  fn step(target) {
    self.x += target > self.x ? 2 : -2
    yield
  }
  fn restock() {
    while self.arrows < 5 {
      self.arrows += 1
      yield
    }
  }
  fn attack() {
    if self.arrows == 0 { self.restock() }
    self.arrows -= 1
    self.damage += 4
    yield
  }
}

var checksum = 0

fn fight(actor, id) {
  for round in 0..ROUNDS {
    let target = (id * 11 + round * 29) % 60
    while !actor.is_near(target) { actor.step(target) }
    actor.attack()
  }
  checksum += actor.damage + 3 * actor.x + frame()
}

for id in 0..COUNT { spawn fight(id % 3 == 0 ? Archer(5, id % 60) : Knight(id % 60), id) }
join
print(frame(), checksum)
