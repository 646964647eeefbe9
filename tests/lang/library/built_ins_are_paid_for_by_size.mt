// A few turns of a loop spend the budget if each handles much.
// flags: --budget 200000
// skip: stress
let big = array(50000, 0)
var turns = 0
join spawn { repeat 1000 { copy(big); turns += 1 } } // error
print(turns < 100) // out: true
