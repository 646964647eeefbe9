// After a pause, the next sleep counts from the deadline as it was put off.
// flags: --fps 10
let t = spawn { repeat 2 { sleep 0.25; print(frame()) } }
yield
pause(t)
sleep 10 frames
resume(t)
// out: 13
// out: 15
