// flags: --budget 5000
fn wide() { spawn wide() in root(); spawn wide() in root() }
fn deep() { spawn deep() }
fn undying() { defer { spawn undying() }; error("again") }
spawn wide()
yield
spawn deep()
yield
spawn undying()
yield
print(frame()) // out: 3
// fails
// err: budget
