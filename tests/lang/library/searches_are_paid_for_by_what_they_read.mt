// A match at the start costs the length of the pattern, and nothing for the rest of an array.
// flags: --budget 100000
let long = concat(array(400, "0123456789"))
let list = array(20000, long)
print(find(list, long)) // out: 0
var turns = 0
join spawn { repeat 1000 { find(long, long); turns += 1 } } // error
print(turns < 200) // out: true
