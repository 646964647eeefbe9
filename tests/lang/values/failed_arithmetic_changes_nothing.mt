// The message names the values at fault, and the field keeps what it had.
struct Body { x, v }
fn move(b, dt) { b.x += b.v * dt } // error
let b = Body(1, 2)
move(b, 3)
b.v = nil
join spawn move(b, 3)
b.v = 2
join spawn move(b, "fast")
print(b) // out: Body(x: 7, v: 2)
// err: `*` needs two numbers, not nil and the number 3
