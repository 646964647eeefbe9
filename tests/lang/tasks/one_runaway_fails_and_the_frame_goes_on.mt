// flags: --budget 100000
spawn { print("before", frame()) }
let runaway = spawn { defer { print("cleans up") }; loop { } } // error
spawn { repeat 1000 { }; print("after", frame(), status(runaway)) }
// out: before 0
// out: cleans up
// out: after 0 failed
// err: budget of 100000
