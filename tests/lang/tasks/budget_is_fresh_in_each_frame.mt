// flags: --budget 10000
repeat 20 { repeat 9000 { }; yield }
print(frame()) // out: 20
