// The stage: 640 by 480, with (0, 0) in the middle and y downwards. Angles are in radians,
// clockwise from the right. Colours are 0xRRGGBB.

let WIDTH = 640
let HEIGHT = 480

// ---- Sprites ----

// A sprite goes away with the task that made it.
extern struct Sprite {
  x, y, angle
  size      // Its height, before it is turned.
  stretch   // Its length, as a multiple of its size.
  anchor    // Where (x, y) lies along it: -1 at the back, 0 in the middle, 1 at the front.
  color
  alpha     // From 0, unseen, to 1.
  glow      // From 0, flat, to 1.
  shape
  layer     // From -128 to 127. Higher layers, and then newer sprites, are drawn on top.
  group     // From 1 to 15 for `hit` to find it.
  tag       // A number for the script's own use.
}

let CIRCLE = 0
let RING = 1
let RECT = 2
let TRIANGLE = 3
let DIAMOND = 4
let BULLET = 5
let DART = 6
let STAR = 7

let WHITE = 0xffffff
let BLACK = 0x000000
let GRAY = 0x8a93b2
let RED = 0xff3355
let ORANGE = 0xff8822
let YELLOW = 0xffd633
let GREEN = 0x33ee88
let CYAN = 0x22ccff
let BLUE = 0x4466ff
let PURPLE = 0xaa55ff
let PINK = 0xff44bb

extern fn sprite(shape, x = 0, y = 0, size = 10, color = WHITE)

fn circle(x = 0, y = 0, size = 10, color = WHITE) { return sprite(CIRCLE, x, y, size, color) }
fn ring(x = 0, y = 0, size = 20, color = WHITE) { return sprite(RING, x, y, size, color) }
fn triangle(x = 0, y = 0, size = 16, color = WHITE) { return sprite(TRIANGLE, x, y, size, color) }
fn diamond(x = 0, y = 0, size = 12, color = WHITE) { return sprite(DIAMOND, x, y, size, color) }
fn bullet(x = 0, y = 0, size = 7, color = WHITE) { return sprite(BULLET, x, y, size, color) }
fn dart(x = 0, y = 0, size = 20, color = WHITE) { return sprite(DART, x, y, size, color) }
fn star(x = 0, y = 0, size = 16, color = WHITE) { return sprite(STAR, x, y, size, color) }

fn rect(x, y, width, height, color = WHITE) {
  let s = sprite(RECT, x, y, height, color)
  s.stretch = width / height
  return s
}

// One line of text, made from any value as `str` would. Its size is the height of a capital.
extern fn text(x, y, words, size = 12, color = WHITE)
extern fn set_text(s, words)

// Takes a sprite away early. That cancels any task that has called `bind` on it.
extern fn remove(s)
extern fn count()

// ---- Moving ----

// Along its angle.
fn move(s, distance) {
  s.x += cos(s.angle) * distance
  s.y += sin(s.angle) * distance
}

// Whether any of it may be in view, or within `margin` of that.
extern fn inside(s, margin = 0)

// Moves it by `speed` each frame until it is out of view.
fn fly(s, speed) {
  let dx = cos(s.angle) * speed
  let dy = sin(s.angle) * speed
  while inside(s) {
    s.x += dx
    s.y += dy
    yield
  }
}

// These take anything with an x and a y.
fn aim(from, to) { return atan2(to.y - from.y, to.x - from.x) }
fn distance(from, to) { return hypot(to.x - from.x, to.y - from.y) }

// Turns it towards an angle, the shorter way round, by no more than `most`.
fn turn(s, angle, most) { s.angle += clamp((angle - s.angle + PI) % TAU - PI, -most, most) }

// ---- Hits ----

// A sprite of the group that `s` touches, or nil; and an array of them all. The group's sprites
// are taken where they stood when the frame began, which is where the player saw them.
extern fn hit(s, group)
extern fn hits(s, group)

// Whether two sprites touch, as they stand now.
extern fn touches(a, b)

// ---- Colours ----

extern fn background(color)

// Each part is from 0 to 1. A hue goes round: 0 and 1 are red, 1/3 green, 2/3 blue.
extern fn rgb(red, green, blue)
extern fn hsv(hue, saturation = 0.85, brightness = 1)
extern fn mix(from, to, amount)

// ---- Keys ----

let LEFT = 1
let RIGHT = 2
let UP = 4
let DOWN = 8
let FIRE = 16
let ALT = 32
let SLOW = 64
let MENU = 128
let ANY = 255

// Whether one of the keys is down, and whether one went down in this frame. Join keys with `|`.
extern fn held(keys)
extern fn pressed(keys)

// This is how the host learns that the program has a stage.
extern fn open()
let IS_OPEN = open()
