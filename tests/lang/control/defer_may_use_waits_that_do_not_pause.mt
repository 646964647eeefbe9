// What does not pause is allowed in a function that a `defer` block calls.
let done = spawn { return "result" }
let q = queue()
emit(q, "item")
fn tidy() { sleep 0; print(join done, wait q, race(done, spawn { print("never") })) }
yield
defer { tidy() } // out: result item result
