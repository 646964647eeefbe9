// flags: --budget 20000
let runaways = []
repeat 200 { push(runaways, spawn { loop { } }) } // error
spawn { print("bystander", frame()) } // out: bystander 0
yield
var failed = 0
for t in runaways { if status(t) == "failed" { failed += 1 } }
print(failed) // out: 200
