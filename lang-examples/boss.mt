// A boss fights in phases. Each lasts until its health is gone or its time is up, and whichever
// comes first ends the attack, with every bullet that the attack had fired.

let hits = signal()
var bullets = 0

fn say(text) { print("${fixed(time(), 1)} s  ${text}") }

fn bullet(lifetime) {
  bullets += 1
  defer { bullets -= 1 }
  sleep lifetime
}

fn rings() {
  loop {
    repeat 16 { spawn bullet(2) }
    sleep 0.75
  }
}

fn spiral() {
  loop {
    spawn bullet(1)
    sleep 2 frames
  }
}

fn take_damage(health) {
  while health > 0 { health -= wait hits }
  return "broken"
}

fn time_out(seconds) {
  sleep seconds
  return "timed out"
}

fn phase(name, attack, health, seconds) {
  say("${name} begins, with ${bullets} bullets on screen")
  let attacking = spawn attack()
  let outcome = race(spawn take_damage(health), spawn time_out(seconds))
  say("${name} ${outcome}, with ${bullets} bullets on screen")
  cancel(attacking)
}

fn boss() {
  phase("Ring of Thorns", rings, 30, 4)
  sleep 0.5
  phase("Long Night", spiral, 500, 2)
  say("the boss flees")
}

fn player() {
  loop {
    sleep 0.2
    emit(hits, 3)
  }
}

race(spawn boss(), spawn player())

// out: 0.0 s  Ring of Thorns begins, with 0 bullets on screen
// out: 2.0 s  Ring of Thorns broken, with 48 bullets on screen
// out: 2.5 s  Long Night begins, with 0 bullets on screen
// out: 4.5 s  Long Night timed out, with 30 bullets on screen
// out: 4.5 s  the boss flees
