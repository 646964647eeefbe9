// flags: --memory 2M
// skip: stress
var made = 0
repeat 200 { join spawn { made += len(array(50000, "x")) } }
print(made) // out: 10000000
