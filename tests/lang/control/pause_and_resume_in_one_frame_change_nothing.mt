// The task neither loses a turn nor gains one.
let t = spawn { repeat 3 { print(frame()); yield } }
repeat 3 { pause(t); resume(t); yield }
// out: 0
// out: 1
// out: 2
