// Near the cap the collector cannot grow its list of objects to visit, and must still find them all.
// flags: --memory 4M
// skip: stress
struct Leaf { value }
struct Link { a, b, c, d, next = nil }

// Unlinked, these need only a short list. Chained, each link leaves four leaves waiting on it.
var links = []
for i in 0..15000 { push(links, Link(Leaf([i]), Leaf(1), Leaf(2), Leaf(3))) }
let ballast = []
join spawn { loop { push(ballast, array(1000, 0)) } } // err: out of memory
repeat 8 { pop(ballast) }
for i in 1..len(links) { links[i - 1].next = links[i] }
var chain = links[0]
for i in 0..len(links) { links[i] = nil }
repeat 20000 { Leaf([-1]) }
while len(ballast) > 0 { pop(ballast) } // How much fitted depends on the heap's layout.

var sum = 0
while chain {
  sum += chain.a.value[0] + chain.b.value + chain.c.value + chain.d.value
  chain = chain.next
}
print(sum) // out: 112582500
// fails
