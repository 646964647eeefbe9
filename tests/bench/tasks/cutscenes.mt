// Cutscenes: two players walk on as the camera pans, talk letter by letter, and walk off. Size: stages.
// small: 4
// out: 1492 1632 13430
let COUNT = len(args()) > 0 ? num(args()[0]) : 2200
let SCENES = 12

struct Player { x, mouth = 0, arm = 0, mood = 0 }
struct Stage { id, hero, friend, camera = 0, light = 0, shown = 0, flags = [:] }
struct Line { by_hero, text, flag = nil }

let DIALOGUES = [
  [Line(true, "Who goes there?"), Line(false, "A friend, I hope.", "met")],
  [Line(false, "The bridge is out."), Line(true, "Then we swim.", "wet"), Line(false, "No.")],
  [Line(true, "Take this key, quickly.", "key"), Line(false, "And the door?")],
]

var letters = 0
var checksum = 0

fn fade(stage, to) {
  let from = stage.light
  for i in 1..9 {
    stage.light = lerp(from, to, i / 8)
    yield
  }
}

fn walk_to(player, x, speed) {
  var steps = 0
  while abs(x - player.x) > speed {
    player.x += sign(x - player.x) * speed
    steps += 1
    yield
  }
  player.x = x
  return steps
}

fn pan(stage, x) {
  while abs(x - stage.camera) > 1 {
    stage.camera += (x - stage.camera) * 0.25
    yield
  }
}

fn wave(player, times) {
  repeat times {
    for angle in 0..6 {
      player.arm += angle
      yield
    }
    sleep 2 frames
  }
}

fn type_out(stage, speaker, text) {
  for letter in text {
    stage.shown += 1
    speaker.mouth = letter == " " ? 0 : 1 - speaker.mouth
    if letter == "," || letter == "." { sleep 4 frames } else { yield }
  }
  letters += len(text)
}

fn say(stage, speaker, listener, text) {
  let gesture = spawn wave(listener, 1 + listener.mood % 3)
  type_out(stage, speaker, text)
  join gesture
  listener.mood += 1 + speaker.mouth
  sleep 6 frames
}

fn converse(stage, lines) {
  for line in lines {
    if line.by_hero {
      say(stage, stage.hero, stage.friend, line.text)
    } else {
      say(stage, stage.friend, stage.hero, line.text)
    }
    if line.flag { stage.flags[line.flag] = (stage.flags[line.flag] || 0) + 1 }
  }
}

fn play_scene(stage, scene) {
  let mark = 60 + (stage.id * 7 + scene * 29) % 80
  fade(stage, 1)
  let steps = join [
    spawn walk_to(stage.hero, mark - 10, 3),
    spawn walk_to(stage.friend, mark + 10, 4),
    spawn pan(stage, mark),
  ]
  converse(stage, DIALOGUES[(stage.id + scene) % 3])
  spawn walk_to(stage.hero, 0, 5)
  spawn walk_to(stage.friend, 200, 5)
  fade(stage, 0)
  join
  return steps[0] + 2 * steps[1]
}

fn direct(stage) {
  for scene in 0..SCENES { checksum += play_scene(stage, scene) }
  checksum += stage.shown + stage.hero.arm + stage.friend.mood + floor(stage.camera) + frame()
  checksum += stage.flags["key"] || 0
}

for id in 0..COUNT { spawn direct(Stage(id, Player(0), Player(200))) }
join
print(frame(), letters, checksum)
