// An interpolation may hold strings, blocks and more interpolations; a lone `$` is text.
let n = 2
print("a${"b${n}c" + '}'}d ${(fn() { return ["k": n] })()["k"]} $5 ${n}${n}") // out: ab2c}d 2 $5 22
