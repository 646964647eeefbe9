// Shared parts make this text far larger than the value, and the budget stops it.
// flags: --budget 100000
var doubled = [1]
repeat 60 { doubled = [doubled, doubled] }
join spawn { str(doubled) } // error
print(len(doubled), str([[1]])) // out: 2 [[1]]
