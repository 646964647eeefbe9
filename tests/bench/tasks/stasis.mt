// Pausing: wizards freeze whole squads on the march, and their spells overlap. Size: squads.
// small: 4
// out: 1105 58 23768
let COUNT = len(args()) > 0 ? num(args()[0]) : 1500
let SOLDIERS = 5
let LEGS = 16
let SPELLS = 60

struct Banner { x = 0, y = 0, beats = 0 }
struct Soldier { x, y, stamina }

let squads = []
var overlaps = 0
var checksum = 0

fn follow(soldier, banner, offset) {
  loop {
    while soldier.stamina > 0 {
      soldier.x += (banner.x + offset - soldier.x) * 0.125
      soldier.y += (banner.y - offset - soldier.y) * 0.125
      soldier.stamina -= 1
      yield
    }
    sleep 5 frames
    soldier.stamina = 20 + offset
  }
}

fn drum(banner) {
  loop {
    banner.beats += 1
    sleep 7 frames
  }
}

fn march(id) {
  let banner = Banner()
  let soldiers = []
  for rank in 0..SOLDIERS {
    let soldier = Soldier(0, 0, 10 + (id + rank * 3) % 17)
    push(soldiers, soldier)
    spawn follow(soldier, banner, rank * 4)
  }
  spawn drum(banner)
  for leg in 0..LEGS {
    let drift = (id + leg) % 5 - 2
    repeat 40 {
      banner.x += 1.5
      banner.y += drift
      yield
    }
    sleep 8 frames
  }
  for soldier in soldiers { checksum += floor(soldier.x) + floor(soldier.y) + soldier.stamina }
  checksum += banner.beats + frame()
}

fn freeze_squads(id) {
  for spell in 0..SPELLS {
    sleep 4 + (id + spell) % 13 frames
    let squad = squads[(id * 31 + spell * spell) % COUNT]
    if !alive(squad) { continue }
    if status(squad) == "paused" { overlaps += 1 }
    pause(squad)
    sleep 2 + (id * 3 + spell) % 9 frames
    resume(squad)
  }
}

for id in 0..COUNT { spawn freeze_squads(id) }
for id in 0..COUNT { push(squads, spawn march(id)) }
join
print(frame(), overlaps, checksum)
