// Each state gives the next, unless an order comes first.
let orders = queue()
fn patrol() { defer { print("patrol ends", frame()) }; sleep 10 frames; return rest }
fn rest() { print("rest", frame()); cancel(root()) }
fn chase() { print("chase", frame()); sleep 2 frames; return patrol }
spawn { sleep 3 frames; emit(orders, chase) }
var state = patrol
loop { state = race(spawn state(), spawn { return wait orders }) }
// out: patrol ends 3
// out: chase 3
// out: patrol ends 15
// out: rest 15
