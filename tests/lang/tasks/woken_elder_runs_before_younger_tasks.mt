// A task that is woken is ready at once, and goes by its age, but never cuts in.
let s = signal()
spawn { wait s; print("eldest") }
spawn { emit(s); print("emitter") }
spawn { print("youngest") }
// out: emitter
// out: eldest
// out: youngest
