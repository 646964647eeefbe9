// The first to end wins, though others end before the caller runs again.
let slow = spawn { sleep 3 frames; return "slow" }
let fast = spawn { yield; return "fast" }
let endless = spawn { sleep INF }
let racer = spawn { print(race(slow, fast, endless), frame(), status(slow), status(endless)) }
yield
pause(racer)
sleep 4 frames
print(status(endless))
resume(racer)
// out: running
// out: fast 5 done cancelled
