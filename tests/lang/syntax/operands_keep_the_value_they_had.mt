// An operand is read when its turn comes, though a later one changes the variable or container.
var n = 1
var items = [0, 0]
fn bump() { n += 1; return 0 }
fn swap() { items = [7, 7]; return 5 }
print(n + bump(), n > bump() + 2, max(n, bump()), [n: bump()]) // out: 1 false 3 [4: 0]
let old = items
n = 0
items[n] = swap() + bump()
print(old, items) // out: [5, 0] [7, 7]
print("${items} ${pop(items)} ${items}") // out: [7, 7] 7 [7]
fn local() {
  var m = 1
  let step = fn() { m *= 10; return 1 }
  print(m + step(), m) // out: 2 10
  m += step()
  print(m) // out: 101
}
local()
