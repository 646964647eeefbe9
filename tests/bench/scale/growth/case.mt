// A case prepares for a size, and gives the function to time. That should take time in proportion
// to the size, or to n log n.
let all = [:]

fn add(name, prepare) { all[name] = prepare }

// `size` operations on something of that size.
fn each(name, make, operation) {
  add(name, fn(size) {
    let subject = make(size)
    return fn() { for i in 0..size { operation(subject, i) } }
  })
}

// One operation on all of something of that size.
fn whole(name, make, operation) {
  add(name, fn(size) {
    let subject = make(size)
    return fn() { operation(subject) }
  })
}

// Visits every index once, in no helpful order: the stride is a prime.
fn scatter(i, size) { return i * 7919 % size }

fn list(size, make) {
  let items = []
  for i in 0..size { push(items, make(i)) }
  return items
}
