// A seed that uses the externs of harness.c.
extern struct Ship { x, y, hp, shielded; fn move() { self.x += self.y; self.y *= 0.5 } }
extern fn ship(id)
extern fn release(id)
extern fn own(task, ship)
extern fn call(f, x)
extern fn try_call(f)
extern fn start(f, parent = nil)
extern fn end(task)
extern fn freeze(task)
extern fn park()
extern fn wake(ticket, result)

let pilot = spawn {
  let s = bind(ship(0))
  defer { print(s, try_call(fn() { yield })) }
  loop { s.move(); s.hp -= 1; yield s }
}
spawn { own(current(), ship(1)); print(park()); release(0) }
start(fn() { freeze(current()) }, pilot)
spawn { sleep 2 frames; wake(1, call(fn(t) => end(t), current())) }
