// A pause written in a `defer` block is a compile error.
print("never")
defer { sleep 1 } // error
