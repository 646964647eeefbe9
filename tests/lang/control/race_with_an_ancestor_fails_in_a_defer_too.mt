// The ancestor is not cancelled as the loser.
let top = current()
let done = spawn { }
fn tidy() { race(done, top) } // error
join spawn { defer { tidy() } }
print("alive") // out: alive
// err: cannot race an ancestor
