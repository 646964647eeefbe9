// The script of mt_host.c.
extern fn blend(a, b)
extern struct Bullet { x, y, vx, vy }

struct ScriptBullet { x, y, vx, vy }

fn call_natives(count) {
  var level = 0
  for i in 0..count { level = blend(level, i) }
  return level
}

fn on_hit(level, damage) { return level * 0.5 + damage }

fn fly(b, frames) {
  repeat frames {
    b.x += b.vx
    b.y += b.vy
    yield
  }
}
