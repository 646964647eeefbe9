import "case.mt" as case

fn same(x) { return x }
fn numbers(size) { return case.list(size, same) }
fn shuffled(size) { return case.list(size, fn(i) => random()) }

// Numbers: the argument grows with the size.
let UNARY = [abs, floor, ceil, round, sign, sqrt, sin, cos, tan, log, rad, deg, random, seed, str, type, assert]
for f in UNARY { case.each(slice(str(f), 4, -1), same, fn(size, i) => f(size + i + 1)) }
for f in [asin, acos, exp] { case.each(slice(str(f), 4, -1), same, fn(size, i) => f(i / size)) }
for f in [atan2, hypot, min, max, random_int] { case.each(slice(str(f), 4, -1), same, fn(size, i) => f(i, size)) }
for f in [clamp, lerp] { case.each(slice(str(f), 4, -1), same, fn(size, i) => f(i, 0, size)) }
case.each("pow", same, fn(size, i) => pow(1.0001, i + 0.5))
case.each("%", same, fn(size, i) => (size * size + i) % 7.5)
case.each("fixed", same, fn(size, i) => fixed(i / 7, 2))
case.each("num", fn(size) => case.list(size, fn(i) => str(i / 8)), fn(texts, i) => num(texts[i]))
case.each("args", same, fn(size, i) => args())

// Arrays.
case.each("array: len", numbers, fn(a, i) => len(a))
case.each("array: index", numbers, fn(a, i) { a[i] += 1 })
case.each("array: push", numbers, fn(a, i) => push(a, i))
case.each("array: pop", numbers, fn(a, i) => pop(a))
case.each("array: push and pop in turn", numbers, fn(a, i) => i % 2 == 0 ? push(a, i) : pop(a))
case.each("array: insert at 0", numbers, fn(a, i) => insert(a, 0, i))
case.each("array: insert at the end", numbers, fn(a, i) => insert(a, len(a), i))
case.each("array: remove at 0", numbers, fn(a, i) => remove(a, 0))
case.each("array: remove at 1", fn(size) => numbers(size + 1), fn(a, i) => remove(a, 1))
case.each("array: remove at the end", numbers, fn(a, i) => remove(a, len(a) - 1))
case.each("array: remove at 0 and push", numbers, fn(a, i) => push(a, remove(a, 0)))
case.each("array: pop and insert at 0", numbers, fn(a, i) => insert(a, 0, pop(a)))
case.each("array: short slice", numbers, fn(a, i) => slice(a, i, i + 4))
case.each("array: clear and push", numbers, fn(a, i) {
  clear(a)
  push(a, i)
})
case.whole("array: make", same, fn(size) => array(size, 0))
case.whole("array: for", numbers, fn(a) { for item in a { } })
case.whole("array: insert and remove in the middle", numbers, fn(a) => insert(a, len(a) / 4, remove(a, len(a) / 2)))
case.whole("array: slice", numbers, fn(a) => slice(a, 1))
case.whole("array: copy", numbers, copy)
case.whole("array: reverse", numbers, reverse)
case.whole("array: contains", numbers, fn(a) => contains(a, -1))
case.whole("array: find", numbers, fn(a) => find(a, -1))
case.whole("array: str", numbers, str)
case.whole("array: print", numbers, print)
case.whole("array: concat", numbers, fn(a) => concat(a, ", "))
case.whole("sort: shuffled", shuffled, sort)
case.whole("sort: sorted", numbers, sort)
case.whole("sort: reversed", fn(size) => case.list(size, fn(i) => -i), sort)
case.whole("sort: equal", fn(size) => array(size, 1), sort)
case.whole("sort: strings", fn(size) => case.list(size, fn(i) => str(random())), sort)
case.whole("sort: with less", shuffled, fn(a) => sort(a, fn(x, y) => x > y))

// Maps.
struct Point { x, y }

fn map_of(keys) {
  let map = [:]
  for key in keys { map[key] = true }
  return map
}

fn number_map(size) { return map_of(numbers(size)) }

fn first_key(map) {
  for key in map { return key }
}

fn emptied_map(size) {
  let map = number_map(size)
  for i in 0..size - 1 { remove(map, i) }
  return map
}

let KEYS = [
  "whole numbers": same,
  "multiples of 65536": fn(i) => i * 65536,
  "packed cells": fn(i) => i % 256 * 4294967296 + floor(i / 256),
  "fractions": fn(i) => i / 1024,
  "strings": fn(i) => "key ${i}",
  "strings with long ends in common": fn(i) => "levels/forest/props/trees/oak/${i}/textures/bark/diffuse/large.png",
  "structs": fn(i) => Point(0, 0),
]
for name, make in KEYS { case.whole("map: fill with ${name}", fn(size) => case.list(size, make), map_of) }
case.each("map: len", number_map, fn(m, i) => len(m))
case.each("map: read", number_map, fn(m, i) => m[i])
case.each("map: contains, absent", number_map, fn(m, i) => contains(m, i + 0.5))
case.each("map: remove", number_map, fn(m, i) => remove(m, i))
case.each("map: remove the oldest and add", number_map, fn(m, i) { m[-1 - i] = remove(m, i) })
case.each("map: remove and add one key", number_map, fn(m, i) { m[0] = remove(m, 0) })
case.each("map: find and remove the first key", number_map, fn(m, i) => remove(m, first_key(m)))
case.each("map: for, after most is removed", emptied_map, fn(m, i) { for key in m { } })
case.each("map: keys, after most is removed", emptied_map, fn(m, i) => keys(m))
case.each("map: clear and add", number_map, fn(m, i) {
  clear(m)
  m[i] = i
})
case.whole("map: for", number_map, fn(m) { for key, item in m { } })
case.whole("map: for, removing", number_map, fn(m) { for key in m { remove(m, key) } })
case.whole("map: keys", number_map, keys)
case.whole("map: values", number_map, values)
case.whole("map: copy", number_map, copy)
case.whole("map: str", number_map, str)

// Depth.
fn chain(size) {
  var link = nil
  repeat size { link = [link] }
  return link
}

fn descend(depth) { return depth == 0 ? 0 : 1 + descend(depth - 1) }

case.each("struct: copy", fn(size) => case.list(size, fn(i) => Point(i, i)), fn(a, i) => copy(a[i]))
case.whole("nested arrays: make", same, chain)
case.whole("nested arrays: str", chain, str)
case.whole("calls: recursion", same, descend)
