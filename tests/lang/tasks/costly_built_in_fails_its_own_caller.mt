// The task that spends the budget fails, even if it pauses straight afterwards.
// flags: --budget 10000
let spender = spawn { array(100000, 0); yield } // error
let bystander = spawn { yield }
join
print(status(spender), status(bystander)) // out: failed done
