// Whatever can be called can be spawned, and a built-in that pauses pauses the child.
struct Point { x, y = 2; fn later() { yield; return self.x } }
let make = Point
print(join [spawn Point(1), spawn make(3, 4), spawn Point(5).later(), spawn max(1, 9, 3)])
// out: [Point(x: 1, y: 2), Point(x: 3, y: 4), 5, 9]
let first_of = race
print(join spawn first_of(spawn { sleep 2 frames; return "won" }, spawn { sleep INF }), frame())
// out: won 3
