// Work at either end costs little, however long the array is.
// flags: --budget 2000000
// skip: stress
let a = []
for i in 0..100000 { insert(a, 0, i); push(a, i) }
repeat 99999 { remove(a, 0); pop(a) }
print(a) // out: [0, 0]
