// A guard patrols until it hears a noise. Noises go into a queue, so one that comes while the
// guard is busy waits its turn. Each state is a function that returns the next state.

let noises = queue()

fn say(text) { print("${fixed(time(), 1)} s  ${text}") }

fn walk_the_round() {
  loop {
    for post in ["gate", "tower"] {
      say("walks to the ${post}")
      sleep 1
    }
  }
}

fn patrol() {
  let walking = spawn walk_the_round()
  let place = wait noises
  cancel(walking)
  return fn() => search(place)
}

fn search(place) {
  say("searches the ${place}")
  sleep 1
  return place == "vault" ? raise_the_alarm : patrol
}

fn raise_the_alarm() {
  say("raises the alarm!")
  return nil
}

fn thief() {
  sleep 1.5
  emit(noises, "stable")
  sleep 0.2
  emit(noises, "kitchen") // The guard is still in the stable.
  sleep 2.5
  emit(noises, "vault")
}

spawn thief()
var state = patrol
while state { state = state() }

// out: 0.0 s  walks to the gate
// out: 1.0 s  walks to the tower
// out: 1.5 s  searches the stable
// out: 2.5 s  searches the kitchen
// out: 3.5 s  walks to the gate
// out: 4.2 s  searches the vault
// out: 5.2 s  raises the alarm!
