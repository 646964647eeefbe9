// A tree of mixed structs: measure and place the widgets of a menu, and find the one under a pointer. Size: layouts.
// small: 5
// out: 16 10889
let LAYOUTS = len(args()) > 0 ? num(args()[0]) : 4500
let WORDS = ["Go", "Options", "Inventory", "Save and quit", "Map"]
let GAP = 4

var rng = 12345
fn rand(n) {
  rng = rng * 16807 % 2147483647
  return rng % n
}

fn covers(widget, x, y) {
  return x >= widget.x && x < widget.x + widget.w && y >= widget.y && y < widget.y + widget.h
}

struct Label {
  text, x = 0, y = 0, w = 0, h = 0
  fn measure(scale) { self.w = len(self.text) * 6 * scale; self.h = 10 * scale }
  fn place(x, y) { self.x = x; self.y = y }
  fn pick(x, y) { return nil }
}

struct Icon {
  id, size, x = 0, y = 0, w = 0, h = 0
  fn measure(scale) { self.w = ceil(self.size * scale); self.h = self.w }
  fn place(x, y) { self.x = floor(x); self.y = floor(y) }
  fn pick(x, y) { return covers(self, x, y) ? self : nil }
}

struct Button {
  id, child, padding, x = 0, y = 0, w = 0, h = 0
  fn measure(scale) {
    self.child.measure(scale)
    self.w = max(self.child.w + 2 * self.padding, 40)
    self.h = self.child.h + 2 * self.padding
  }
  fn place(x, y) {
    self.x = x
    self.y = y
    self.child.place(x + (self.w - self.child.w) / 2, y + self.padding)
  }
  fn pick(x, y) { return covers(self, x, y) ? self.child.pick(x, y) || self : nil }
}

struct Box {
  children, across, x = 0, y = 0, w = 0, h = 0
  fn measure(scale) {
    var length = -GAP
    var breadth = 0
    for child in self.children {
      child.measure(scale)
      length += (self.across ? child.w : child.h) + GAP
      breadth = max(breadth, self.across ? child.h : child.w)
    }
    self.w = self.across ? length : breadth
    self.h = self.across ? breadth : length
  }
  fn place(x, y) {
    self.x = x
    self.y = y
    var offset = 0
    for child in self.children {
      if self.across {
        child.place(x + offset, y + (self.h - child.h) / 2)
        offset += child.w + GAP
      } else {
        child.place(x, y + offset)
        offset += child.h + GAP
      }
    }
  }
  fn pick(x, y) {
    if !covers(self, x, y) { return nil }
    for child in self.children {
      let found = child.pick(x, y)
      if found { return found }
    }
    return nil
  }
}

fn build(depth) {
  if depth > 0 {
    let children = []
    repeat 3 + rand(3) { push(children, build(depth - 1)) }
    return Box(children, depth % 2 == 1)
  }
  let kind = rand(3)
  if kind == 0 { return Label(WORDS[rand(5)]) }
  if kind == 1 { return Icon(rand(100), 12 + rand(20)) }
  return Button(rand(100), build(0), 2 + rand(4))
}

let menu = build(4)
var hits = 0
var checksum = 0
for layout in 0..LAYOUTS {
  menu.measure(1 + layout % 9 / 8)
  menu.place(0, 0)
  repeat 20 {
    let found = menu.pick(rand(floor(menu.w)), rand(floor(menu.h)))
    if found {
      hits += 1
      checksum += found.id + floor(found.x + found.y)
    }
  }
}
print(hits, checksum)
