struct Button { press }
let extra = 100
fn adder(step) { return fn(a, b = 5) => a + b + step }
let button = Button(adder(extra))
repeat 2 { print(button.press(1, 2), button.press(1)) }
// out: 103 106
// out: 103 106
print(Button(max).press(3, 9, 4)) // out: 9
button.press() // error
// err: takes at least 1 argument, but was given 0
