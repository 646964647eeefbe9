// Age decides, not who has waited longest.
let q = queue()
for i in 0..3 { spawn { sleep 3 - i frames; print(i, wait q) } }
sleep 5 frames
for item in ["a", "b", "c"] { emit(q, item) }
// out: 0 a
// out: 1 b
// out: 2 c
