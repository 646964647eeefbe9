// Function calls: the doubly recursive Fibonacci function. Size: its argument.
// small: 22
// out: 17711
let N = len(args()) > 0 ? num(args()[0]) : 36

fn fib(n) {
  if n < 2 { return n }
  return fib(n - 1) + fib(n - 2)
}

print(fib(N))
