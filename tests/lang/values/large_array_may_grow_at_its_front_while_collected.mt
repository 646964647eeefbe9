// Items that move while the collector is part of the way through an array are not lost.
let rows = []
for r in 0..4 {
  let row = []
  for i in 0..140 { push(row, [i]) }
  repeat 20 { push(rows, [r]) }
  push(rows, row)
}
var wrong = 0
repeat 300 {
  for at in 20..84 by 21 {
    let row = rows[at]
    insert(row, 0, [-1])
    if pop(row)[0] < -1 || len(row[70]) != 1 { wrong += 1 }
    insert(row, 0, pop(row))
    remove(row, 1)
    push(row, [0])
  }
}
print(wrong) // out: 0
