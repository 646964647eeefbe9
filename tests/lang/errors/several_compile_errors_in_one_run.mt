// Each mistake is reported, whichever stage finds it.
let speed = 1
print(sped) // error
function fire(n) { // error
  n++ // error
}
speed = 2 // error
wait(30) // error
// err: did you mean 'speed'?
// err: sleep 30 frames
