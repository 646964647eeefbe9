// Cancelling: spells, each with an aura, are cut short and clean up after themselves. Size: mages.
// small: 10
// out: 879 87572
let COUNT = len(args()) > 0 ? num(args()[0]) : 2000
let CASTS = 250

struct Mage { id, mana = 0, glow = 0, shields = 0 }

var checksum = 0

fn aura(mage) {
  mage.shields += 1
  defer { mage.shields -= 1 }
  loop {
    mage.glow += mage.shields
    yield
  }
}

fn channel(mage, cost) {
  var spent = 0
  defer { mage.mana += spent * 2 + mage.shields }
  spawn aura(mage)
  loop {
    spent += cost
    yield
  }
}

fn duel(mage) {
  for i in 0..CASTS {
    let spell = spawn channel(mage, 1 + i % 5)
    sleep 1 + (mage.id + i) % 6 frames
    cancel(spell)
  }
  checksum += mage.mana + 3 * mage.glow + frame()
}

for id in 0..COUNT { spawn duel(Mage(id)) }
join
print(frame(), checksum)
