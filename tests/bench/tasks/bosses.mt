// States as functions: each move of a boss races a signal that staggers it, and cleans up. Size: arenas.
// small: 4
// out: 1307 51 7732
let COUNT = len(args()) > 0 ? num(args()[0]) : 2800
let HEALTH = 700
let POISE = 40

struct Boss { id, staggered, hp = HEALTH, poise = POISE, armour = 0, x = 0, drones = 0, dealt = 0 }

var staggers = 0
var checksum = 0

fn hero(boss) {
  var swing = boss.id
  loop {
    sleep 5 + swing % 7 frames
    swing += 1
    let damage = max(1, 4 + swing % 5 - boss.armour - boss.drones)
    boss.hp -= damage
    boss.poise -= damage
    if boss.poise <= 0 {
      boss.poise = POISE
      emit(boss.staggered)
    }
  }
}

fn dash(boss) {
  boss.armour += 2
  defer { boss.armour -= 2 }
  let direction = boss.x > 0 ? -1 : 1
  for speed in 18..0 by -1 {
    boss.x += direction * speed
    yield
  }
  return true
}

fn volley(boss) {
  var shots = 0
  defer { boss.dealt += shots * shots }
  repeat 6 {
    shots += 1
    sleep 3 frames
  }
  return true
}

fn drone(boss, power) {
  boss.drones += 1
  defer { boss.drones -= 1 }
  var charge = 0
  loop {
    charge += power
    if charge >= 10 {
      charge -= 10
      boss.dealt += 1
    }
    yield
  }
}

fn summon(boss) {
  for power in 2..5 { spawn drone(boss, power) }
  sleep 24 frames
  return true
}

// Gives whether the move was carried through.
fn attempt(boss, move) {
  return race(spawn move(boss), spawn { wait boss.staggered; return false })
}

// A state gives the state that comes next.
fn stalking(boss) {
  sleep 4 frames
  if boss.hp <= 0 { return nil }
  return boss.hp < HEALTH / 2 ? raging : attacking
}

fn attacking(boss) {
  return attempt(boss, abs(boss.x) < 100 ? dash : volley) && attempt(boss, dash)
    ? stalking
    : reeling
}

fn raging(boss) {
  return attempt(boss, summon) && attempt(boss, volley) ? stalking : reeling
}

fn reeling(boss) {
  staggers += 1
  repeat 8 {
    boss.x *= 0.875
    yield
  }
  return stalking
}

fn fight(boss) {
  var state = stalking
  while state { state = state(boss) }
}

fn arena(id) {
  let boss = Boss(id, signal())
  spawn hero(boss)
  join spawn fight(boss)
  checksum += boss.dealt + floor(boss.x) - boss.hp + frame()
}

for id in 0..COUNT { spawn arena(id) }
join
print(frame(), staggers, checksum)
