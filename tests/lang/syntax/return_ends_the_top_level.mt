// `return` ends the top level after the implied `join`, and then its `defer` blocks run.
defer { print("deferred") }
spawn { sleep 2 frames; print("child") }
if frame() == 0 { return }
print("never")
// out: child
// out: deferred
