// Reporting a deep stack costs more than is left of the budget, and nobody else pays for it.
// flags: --budget 50000
// skip: stress
fn endless() { return endless() + 1 } // error
spawn endless()
spawn { print("bystander", frame()) } // out: bystander 0
