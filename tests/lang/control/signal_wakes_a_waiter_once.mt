// A waiter gets the first of two emits, and is not waiting for the second.
let s = signal()
spawn { print(wait s, frame()); print(wait s, frame()) }
yield
emit(s, 1); emit(s, 2)
yield
emit(s)
// out: 1 1
// out: nil 2
