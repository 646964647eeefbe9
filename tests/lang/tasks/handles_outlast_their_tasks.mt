// A handle keeps its task's status and result for as long as anything holds it.
let handles = [:]
for i in 0..50 { handles[spawn { yield "at work"; return ["result ${i}"] }] = i }
join
repeat 200 { join spawn str([1, 2]) }
var right = 0
for t, i in handles { if status(t) == "done" && value(t)[0] == "result ${i}" { right += 1 } }
print(right) // out: 50
