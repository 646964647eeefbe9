// A field or method is found by name, wherever each struct keeps it.
struct A { x, v; fn name() { return "A" } }
struct B { v, pad, x; fn name() { return "B" } }
struct C { name, x, v }
struct D { x }
fn move(b) { b.x += b.v * 2; return "${b.name()}${b.x}" } // error
let all = [A(1, 2), B(3, 0, 4), C(fn() => "C", 5, 6)]
repeat 2 { print(move(all[0]), move(all[1]), move(all[2])) }
// out: A5 B10 C17
// out: A9 B16 C29
move(D(1))
// err: has no field `v`
