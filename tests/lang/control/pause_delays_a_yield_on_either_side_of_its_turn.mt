// Whether the task has had its turn in the frame or not, it loses exactly the frames of the pause.
fn count(name) { repeat 3 { yield; print(name, frame()) } }
var younger
let older = spawn count("older")
spawn {
  yield
  pause(older); pause(younger)
  sleep 4 frames
  resume(older); resume(younger)
}
younger = spawn count("younger")
// out: older 1
// out: younger 5
// out: older 6
// out: younger 6
// out: older 7
// out: younger 7
