// What the failed task held is free for the others.
// flags: --memory 4M
// skip: stress
let hoarder = spawn {
  defer { print("cleans up") } // out: cleans up
  let hoard = []
  loop { push(hoard, array(100, 0)) } // error
}
join hoarder
print(status(hoarder), len(array(200000, 0))) // out: failed 200000
// err: out of memory
