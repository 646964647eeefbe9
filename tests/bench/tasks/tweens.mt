// Tweens: each widget slides and fades at once, through closures, and waits for both. Size: widgets.
// small: 10
// out: 811 39729
let COUNT = len(args()) > 0 ? num(args()[0]) : 2500
let MOVES = 50

struct Widget { x = 0, alpha = 0 }

fn ease_in(t) { return t * t }
fn smooth(t) { return t * t * (3 - 2 * t) }

fn tween(from, to, duration, ease, apply) {
  for i in 0..duration {
    apply(lerp(from, to, ease((i + 1) / duration)))
    yield
  }
}

var checksum = 0

fn animate(widget, id) {
  var travelled = 0
  for move in 0..MOVES {
    let slide = spawn tween(widget.x, (id + move * 37) % 300, 10 + (id + move) % 12, smooth, fn(x) {
      travelled += abs(x - widget.x)
      widget.x = x
    })
    let fade = spawn tween(widget.alpha, move % 2, 8 + move % 9, ease_in, fn(a) { widget.alpha = a })
    join [slide, fade]
  }
  checksum += floor(travelled + widget.alpha + 0.5) + frame()
}

for id in 0..COUNT { spawn animate(Widget(), id) }
join
print(frame(), checksum)
