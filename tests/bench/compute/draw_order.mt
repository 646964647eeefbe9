// Sorting: sprites by layer and depth with a comparison function, and plain numbers without. Size: frames.
// small: 2
// out: 20668474
let FRAMES = len(args()) > 0 ? num(args()[0]) : 120
let SPRITES = 2000

var rng = 12345
fn rand(n) {
  rng = rng * 16807 % 2147483647
  return rng % n
}

struct Sprite { id, layer, y }

fn is_behind(a, b) {
  if a.layer != b.layer { return a.layer < b.layer }
  if a.y != b.y { return a.y < b.y }
  return a.id < b.id
}

let sprites = []
for id in 0..SPRITES { push(sprites, Sprite(id, rand(4), rand(480))) }

var checksum = 0
repeat FRAMES {
  let visible = []
  let distances = []
  for sprite in sprites {
    sprite.y = (sprite.y + rand(9)) % 480
    if sprite.y < 440 {
      push(visible, sprite)
      push(distances, abs(sprite.y - 200) * 8 + sprite.layer)
    }
  }
  sort(visible, is_behind)
  sort(distances)
  for i, sprite in visible { checksum += (sprite.id + distances[i]) * (i % 7) }
}
print(checksum)
