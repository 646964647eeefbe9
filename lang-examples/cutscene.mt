// A cutscene moves the hero and the camera at once. The player pauses it half way, and everything
// in it stands still, though none of its code knows about pausing.

struct Actor { x }

let hero = Actor(0)
let camera = Actor(0)

fn say(text) {
  print("frame ${frame()}: ${text} (hero ${round(hero.x)}, camera ${round(camera.x)})")
}

fn linear(t) { return t }
fn smooth(t) { return t * t * (3 - 2 * t) }

fn tween(actor, to, steps, ease = linear) {
  let from = actor.x
  for step in 0..steps {
    yield
    actor.x = lerp(from, to, ease((step + 1) / steps))
  }
}

fn cutscene() {
  say("the controls lock")
  defer { say("the controls unlock") } // even if the scene is skipped with `cancel`

  spawn tween(hero, 120, 60)
  spawn tween(camera, 300, 90, smooth)
  join
  say("\"Who goes there?\"")
  sleep 1
  tween(camera, hero.x, 30, smooth)
}

let scene = spawn cutscene()
sleep 31 frames
pause(scene)
say("paused")
sleep 1
say("resumed")
resume(scene)

// out: frame 0: the controls lock (hero 0, camera 0)
// out: frame 31: paused (hero 60, camera 78)
// out: frame 91: resumed (hero 60, camera 78)
// out: frame 150: "Who goes there?" (hero 120, camera 300)
// out: frame 240: the controls unlock (hero 120, camera 120)
