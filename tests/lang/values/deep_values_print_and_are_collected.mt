// Nesting is limited by memory alone.
// skip: stress
var nested = []
repeat 200000 { nested = [nested] }
print(len(str(nested))) // out: 400002
