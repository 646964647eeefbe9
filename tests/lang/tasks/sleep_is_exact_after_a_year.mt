// `sleep k / fps` lasts k frames however long the game has run.
// flags: --fps 144
sleep 365 * 24 * 3600
print(frame()) // out: 4541184000
var wrong = 0
for k in 1..300 {
  let start = frame()
  sleep k / 144
  if frame() - start != k { wrong += 1 }
}
print(wrong) // out: 0
