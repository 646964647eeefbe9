// The losers clean up in the order of the arguments, not of their ages.
fn loser(name) { defer { print(name) }; sleep INF }
let a = spawn loser("a")
let b = spawn loser("b")
let c = spawn loser("c")
print(race(b, spawn { return "won" }, a, c))
// out: b
// out: a
// out: c
// out: won
