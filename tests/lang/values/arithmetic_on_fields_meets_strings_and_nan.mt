// One line of arithmetic may meet numbers, strings and NaN in any order.
struct Body { x, v }
fn move(b) { b.x += b.v; return b.x }
fn is_behind(b) { if b.x < 0 { return "behind" }; if b.x >= 0 { return "ahead" }; return "nowhere" }
for b in [Body(1, 2), Body("a", "b"), Body(INF, -INF), Body(3, 4)] { print(move(b)) }
// out: 3
// out: ab
// out: nan
// out: 7
print(is_behind(Body(-1, 0)), is_behind(Body(0 / 0, 0)), is_behind(Body(0, 0)))
// out: behind nowhere ahead
