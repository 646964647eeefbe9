// A run-time error says what it was given.
fn id(x) { return x }
spawn { print(id("hp") + 1) } // err: the string "hp" and the number 1
spawn { print(id([]) < nil) } // err: an array and nil
spawn { print(id(1.5) & 1) } // err: whole numbers, not the number 1.5
spawn { print([1, 2][id(-1)]) } // err: index -1 is out of range for an array of length 2
spawn { id(true)() } // err: cannot call the bool true
spawn { for x in id(3) { } } // err: not the number 3
spawn { wait id([:]) } // err: not a map
spawn { sqrt(id("9")) } // err: `sqrt` needs a number, not the string "9"
// fails
