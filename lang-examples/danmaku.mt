// A whole shooter. It plays itself until you press a key.
//
//   Arrows or WASD move, Z or Space fires, X drops a bomb, Shift moves slowly, Esc pauses.
//
// Everything on the stage is a task that owns its sprites, so there are no lists of things to
// update or to clean up: to pause the game is `pause(world)`, and to end it is `cancel(world)`.
import stage

// Groups, for the hit test. A shot's tag is its damage, and a bullet's is its speed.
let SHOTS = 1
let FOES = 2
let BULLETS = 3

// Layers. Foes and the ship are on 0.
let SKY = -3
let SPARKS = -1
let DANGER = 1
let BOSS = 2
let HUD = 3
let MENU = 4

let SPEED = 4.4
let SLOW_SPEED = 2.4
let UP = -PI / 2
let DOWN = PI / 2

struct Point { x, y }
struct Controls { x = 0, y = 0, fire = false, bomb = false, slow = false }
struct Game { ship, score = 0, lives = 3, bombs = 2, shielded = false }

var game
var world    // The task that everything in one game descends from.
var bullets  // The parent of every enemy bullet, so that one `cancel` clears them.
var is_demo = true
var best = 0

// ---- Effects ----

fn fade(s, seconds) {
  let step = s.alpha / (seconds * 60)
  while s.alpha > 0 { s.alpha -= step; yield }
}

fn spark(x, y, color, speed) {
  let s = stage.circle(x, y, random(2, 4), color)
  s.layer = SPARKS
  s.angle = random(TAU)
  for life in 1..0 by -1 / random(18, 40) {
    stage.move(s, speed * life)
    s.stretch = 1 + speed * life
    s.alpha = 2 * life
    yield
  }
}

fn shock_wave(x, y, color, size) {
  let s = stage.ring(x, y, 0, color)
  s.layer = SPARKS
  for life in 1..0 by -1 / 24 {
    s.size = size * (1 - life * life)
    s.alpha = life
    yield
  }
}

fn explode(at, color, power) {
  spawn shock_wave(at.x, at.y, color, 18 * power) in world
  repeat 5 * power { spawn spark(at.x, at.y, color, random(1, 2 + power / 2)) in world }
}

fn label(x, y, words, size, color, anchor = 0, layer = HUD) {
  let s = stage.text(x, y, words, size, color)
  s.anchor = anchor
  s.layer = layer
  return s
}

fn award(points, at) {
  game.score += points
  let s = label(at.x, at.y, points, 8, stage.YELLOW)
  spawn { loop { s.y -= 0.5; yield } }
  fade(s, 0.8)
}

fn announce(words, color) {
  let s = label(0, -20, words, 24, color)
  s.glow = 1
  for t in 0..1 by 1 / 15 { s.alpha = t; s.stretch = 2 - t; yield }
  sleep 1
  fade(s, 0.4)
}

fn distant_star() {
  let depth = random(0.2, 1)
  let s = stage.circle(random(-320, 320), random(-250, 250), 1 + depth, 0x8fa8ff)
  s.layer = SKY
  s.glow = 0
  s.alpha = 0.6 * depth
  s.angle = DOWN
  s.stretch = 1 + 3 * depth
  loop {
    s.y = (s.y + 250 + 2.5 * depth * depth) % 500 - 250
    yield
  }
}

// ---- The ship ----

fn shot(x, y) {
  let s = bind(stage.bullet(x, y, 4, stage.CYAN)) // To remove the sprite now ends this task.
  s.angle = UP
  s.stretch = 5
  s.alpha = 0.7
  s.group = SHOTS
  s.tag = 1
  stage.fly(s, 12)
}

fn puff(x, y) {
  let s = stage.circle(x, y, 4, stage.GREEN)
  s.layer = SPARKS
  repeat 16 { s.size *= 0.93; s.alpha -= 1 / 16; yield }
}

fn nearest(to, sprites) {
  var found
  for s in sprites {
    if !found || stage.distance(to, s) < stage.distance(to, found) { found = s }
  }
  return found
}

// An unseen circle, for asking what lies within it.
fn sensor(size) {
  let s = stage.circle(0, 0, size)
  s.alpha = 0
  return s
}

fn missile(angle) {
  let m = bind(stage.dart(game.ship.x, game.ship.y, 12, stage.GREEN))
  let radar = sensor(700)
  m.angle = angle
  m.group = SHOTS
  m.tag = 6
  for speed in 3..12 by 0.1 {
    let target = nearest(m, stage.hits(radar, FOES))
    if target { stage.turn(m, stage.aim(m, target), 0.1) }
    stage.move(m, speed)
    spawn puff(m.x, m.y) in world
    yield
  }
}

// One press fires three missiles, one after another, and then they reload.
fn launcher(controls) {
  loop {
    while !controls.fire { yield }
    for tilt in [-1, 1, 0] {
      spawn missile(UP + tilt) in world
      sleep 0.15
    }
    sleep 0.7
  }
}

fn gun(controls) {
  loop {
    while !controls.fire { yield }
    for side in [-6, 6] { spawn shot(game.ship.x + side, game.ship.y - 12) in world }
    sleep 5 frames
  }
}

fn read_keys(controls) {
  let axis = fn(less, more) => (stage.held(more) ? 1 : 0) - (stage.held(less) ? 1 : 0)
  controls.x = axis(stage.LEFT, stage.RIGHT)
  controls.y = axis(stage.UP, stage.DOWN)
  controls.fire = stage.held(stage.FIRE)
  controls.bomb = stage.pressed(stage.ALT)
  controls.slow = stage.held(stage.SLOW)
}

// How close the bullets would come to a ship that went this way for a few frames.
fn danger(near, dx, dy) {
  var sum = 0
  for b in near {
    let vx = cos(b.angle) * b.tag - dx
    let vy = sin(b.angle) * b.tag - dy
    for t in 1..16 by 2 {
      let gap = hypot(b.x + vx * t - game.ship.x, b.y + vy * t - game.ship.y) - b.size / 2
      if gap < 12 { sum += (12 - gap) * (12 - gap) * 20 / (t * t) }
    }
  }
  return sum
}

// Tries the nine moves, and takes the safest of those that lead under a foe.
fn autopilot(controls, eyes, radar) {
  let ship = game.ship
  eyes.x = ship.x
  eyes.y = ship.y
  let near = stage.hits(eyes, BULLETS)
  let foe = nearest(ship, stage.hits(radar, FOES))
  controls.slow = len(near) > 0
  let speed = controls.slow ? SLOW_SPEED : SPEED
  var least = INF
  for x in [0, -1, 1] {
    for y in [0, -1, 1] {
      let step = speed / max(1, hypot(x, y))
      let detour = hypot(ship.x + 2 * step * x - (foe ? foe.x : 0), ship.y + 2 * step * y - 150)
      let cost = danger(near, step * x, step * y) + detour
      if cost < least { least = cost; controls.x = x; controls.y = y }
    }
  }
  controls.fire = foe != nil
}

fn shield(seconds) {
  game.shielded = true
  defer { game.shielded = false }
  let s = stage.ring(0, 0, 44, stage.CYAN)
  spawn { loop { s.x = game.ship.x; s.y = game.ship.y; yield } }
  fade(s, seconds)
}

fn clear_bullets() {
  for b in stage.hits(sensor(900), BULLETS) { spawn spark(b.x, b.y, b.color, 1) in world }
  cancel(bullets)
}

fn bomb() {
  game.bombs -= 1
  spawn clear_bullets()
  for size in 300..1000 by 300 { spawn shock_wave(game.ship.x, game.ship.y, stage.CYAN, size) }
  shield(1.5)
}

// One life. Only the small heart of the ship can be hit.
fn fly_ship() {
  let heart = game.ship
  heart.x = 0
  heart.y = 190
  heart.alpha = 1
  defer { heart.alpha = 0 }
  let hull = stage.dart(0, 0, 26, stage.CYAN)
  hull.angle = UP
  let flame = stage.bullet(0, 0, 7, stage.ORANGE)
  flame.anchor = -1
  flame.angle = DOWN
  flame.layer = SPARKS

  let controls = Controls()
  let eyes = sensor(130)
  let radar = sensor(640)
  spawn gun(controls)
  spawn launcher(controls)
  spawn shield(2)

  while game.shielded || !(stage.hit(heart, BULLETS) || stage.hit(heart, FOES)) {
    if is_demo { autopilot(controls, eyes, radar) } else { read_keys(controls) }
    if controls.bomb && game.bombs > 0 && !game.shielded { spawn bomb() }
    let speed = (controls.slow ? SLOW_SPEED : SPEED) / max(1, hypot(controls.x, controls.y))
    heart.x = clamp(heart.x + controls.x * speed, -305, 305)
    heart.y = clamp(heart.y + controls.y * speed, -200, 222)
    hull.x = heart.x
    hull.y = heart.y - 3
    hull.angle = lerp(hull.angle, UP + 0.2 * controls.x, 0.2)
    flame.x = heart.x
    flame.y = heart.y + 4
    flame.stretch = 2.6 + 0.5 * sin(frame()) - controls.y
    yield
  }
  explode(heart, stage.CYAN, 12)
}

fn player() {
  while game.lives > 0 {
    join spawn fly_ship()
    game.lives -= 1
    game.bombs = 2
    sleep 0.5
    join spawn clear_bullets()
    sleep 0.5
  }
  return "GAME OVER"
}

// ---- Foes ----

fn bullet(shape, x, y, angle, speed, color, curl) {
  let b = stage.sprite(shape, x, y, shape == stage.STAR ? 15 : 8, color)
  b.angle = angle
  b.layer = DANGER
  b.group = BULLETS
  b.tag = speed
  while stage.inside(b) {
    b.angle += curl
    curl *= 0.985
    stage.move(b, speed)
    yield
  }
}

fn fire(shape, from, angle, speed, color, curl = 0) {
  if !alive(bullets) { bullets = spawn { sleep INF } in world }
  spawn bullet(shape, from.x, from.y, angle, speed, color, curl) in bullets
}

// Takes the shots that touch the foe in this frame, and gives their damage.
fn absorb_shots(foe) {
  var damage = 0
  for s in stage.hits(foe, SHOTS) {
    damage += s.tag
    if s.tag > 1 { explode(s, s.color, 2) } else { spawn spark(s.x, s.y, s.color, 3) in world }
    stage.remove(s)
  }
  return damage
}

// A foe lasts until it is shot down or its `behave` function returns.
fn foe(shape, x, size, color, hp, behave) {
  let me = stage.sprite(shape, x, -260, size, color)
  let points = 50 * hp
  me.angle = DOWN
  me.group = FOES
  let brain = spawn behave(me)
  while hp > 0 {
    if !alive(brain) { return }
    let damage = absorb_shots(me)
    hp -= damage
    me.color = damage > 0 ? stage.WHITE : stage.mix(me.color, color, 0.3)
    yield
  }
  explode(me, color, size / 6)
  spawn award(points, Point(me.x, me.y)) in world
}

fn glide(s, x, y, seconds) {
  let from = Point(s.x, s.y)
  for t in 0..1 by 1 / (seconds * 60) {
    let eased = t * t * (3 - 2 * t)
    s.x = lerp(from.x, x, eased)
    s.y = lerp(from.y, y, eased)
    yield
  }
}

fn swoop(me) {
  let curl = sign(me.x) * 0.011
  spawn { loop { sleep 0.7; fire(stage.BULLET, me, stage.aim(me, game.ship), 3, stage.ORANGE) } }
  while stage.inside(me, 30) {
    if me.y > -180 && abs(me.angle - DOWN) < 1.8 { me.angle += curl * 1.6 }
    stage.move(me, 3)
    yield
  }
}

fn bombard(me) {
  spawn { loop { me.angle += 0.04; yield } }
  glide(me, me.x, random(-160, -90), 1)
  repeat 6 {
    for angle in 0..TAU by TAU / 20 { fire(stage.CIRCLE, me, me.angle + angle, 1.8, stage.PURPLE) }
    sleep 0.55
  }
  glide(me, me.x, -270, 1)
}

fn swoopers(side) {
  repeat 7 {
    spawn foe(stage.TRIANGLE, side * 250, 22, stage.ORANGE, 3, swoop)
    sleep 0.25
  }
  join
}

fn bombers(places) {
  for x in places {
    spawn foe(stage.DIAMOND, x, 38, stage.PURPLE, 24, bombard)
    sleep 0.4
  }
  join
}

// ---- The boss ----

fn blossom(boss) {
  loop {
    for side in [-1, 1] {
      let color = side > 0 ? stage.PINK : stage.PURPLE
      for angle in 0..TAU by TAU / 14 {
        fire(stage.BULLET, boss, angle + time() * 0.3, 2.1, color, side * 0.022)
      }
    }
    sleep 11 frames
  }
}

fn crossfire(boss) {
  spawn { loop { glide(boss, random(-170, 170), random(-150, -100), 1.5) } }
  loop {
    for angle in 0..TAU by TAU / 60 {
      fire(stage.CIRCLE, boss, angle, 1.7 + 0.3 * cos(5 * angle + time()), stage.ORANGE)
    }
    sleep 0.35
    let aim = stage.aim(boss, game.ship)
    for speed in 2.5..4.5 by 0.4 {
      for spread in -2..3 { fire(stage.BULLET, boss, aim + spread * 0.3, speed, stage.RED) }
    }
    sleep 0.35
  }
}

fn galaxy(boss) {
  glide(boss, 0, -80, 1)
  for t in 0..INF {
    if t % 8 == 0 { sleep 10 frames } // This leaves a way through.
    for arm in 0..9 {
      fire(stage.STAR, boss, arm * TAU / 9 + 1.6 * sin(t / 22), 2.2, stage.hsv(0.75 + t / 90))
    }
    sleep 4 frames
  }
}

fn health_bar(boss, name, hp, seconds) {
  let bar = stage.rect(-200, -226, 400, 4, stage.PINK)
  bar.anchor = -1
  bar.glow = 0.7
  bar.layer = HUD
  label(-200, -210, name, 8, stage.PINK, -1)
  let clock = label(200, -210, "", 8, stage.WHITE, 1)
  var left = hp
  while left > 0 {
    let damage = absorb_shots(boss)
    left -= damage
    game.score += 10 * damage
    seconds -= dt()
    bar.stretch = 100 * left / hp
    stage.set_text(clock, ceil(max(seconds, 0)))
    yield
  }
  return true
}

// A phase ends when its hit points or its time run out. The race cancels whatever is left.
fn phase(boss, name, pattern, hp, seconds) {
  let beaten = race(spawn health_bar(boss, name, hp, seconds), spawn pattern(boss),
                    spawn { sleep seconds })
  spawn clear_bullets()
  explode(boss, stage.PINK, 10)
  if beaten { spawn award(5000, Point(boss.x, boss.y + 50)) }
  sleep 1
}

fn ornament(boss, shape, size, color, orbit, start, spin) {
  let s = stage.sprite(shape, 0, 0, size, color)
  s.layer = BOSS
  for angle in start..sign(spin) * INF by spin {
    s.x = boss.x
    s.y = boss.y
    s.angle = angle
    stage.move(s, orbit)
    yield
  }
}

fn boss_fight(round) {
  let boss = stage.circle(0, -300, 60, 0x2a0c3a)
  boss.glow = 0
  boss.group = FOES
  boss.layer = BOSS
  spawn ornament(boss, stage.RING, 64, stage.PINK, 0, 0, 1)
  spawn ornament(boss, stage.STAR, 56, stage.PURPLE, 0, 0, -0.02)
  spawn ornament(boss, stage.STAR, 40, stage.YELLOW, 0, 0, 0.03)
  for start in 0..TAU by TAU / 8 { spawn ornament(boss, stage.DART, 16, stage.PINK, 42, start, 0.015) }

  spawn announce("WARNING", stage.RED)
  glide(boss, 0, -110, 2)
  let hp = 200 + 60 * round
  phase(boss, "BLOSSOM", blossom, hp, 15)
  phase(boss, "CROSSFIRE", crossfire, hp, 15)
  phase(boss, "GALAXY", galaxy, hp, 20)
  repeat 12 {
    explode(Point(boss.x + random(-40, 40), boss.y + random(-40, 40)), stage.ORANGE, 5)
    sleep 0.1
  }
  explode(boss, stage.YELLOW, 30)
}

// ---- The game ----

fn campaign() {
  for round in 1..4 {
    spawn announce("ROUND ${round}", stage.CYAN)
    sleep 1
    spawn swoopers(-1)
    sleep 1.5
    swoopers(1)
    if round > 1 { spawn swoopers(-1) }
    bombers(round > 2 ? [-220, 220, -80, 80] : [-170, 170, 0])
    join spawn boss_fight(round)
    sleep 2
  }
  return "YOU WIN"
}

fn hud() {
  let strip = stage.rect(0, -218, stage.WIDTH, 44, 0x05060f)
  strip.alpha = 0.8
  strip.layer = HUD
  label(-308, -226, "SCORE", 7, stage.GRAY, -1)
  let score = label(-308, -210, "", 12, stage.WHITE, -1)
  label(308, -226, "BEST", 7, stage.GRAY, 1)
  let record = label(308, -210, "", 12, stage.WHITE, 1)
  let hint = label(0, 228, is_demo ? "PRESS Z TO PLAY" : "", 8, stage.GRAY)
  for i in 0..3 {
    spawn token(stage.DART, -302 + 17 * i, stage.CYAN, fn() => game.lives > i)
    spawn token(stage.RING, 302 - 17 * i, stage.GREEN, fn() => game.bombs > i)
  }
  loop {
    best = is_demo ? best : max(best, game.score)
    stage.set_text(score, game.score)
    stage.set_text(record, best)
    hint.alpha = 0.75 + 0.25 * sin(4 * time())
    yield
  }
}

fn token(shape, x, color, is_shown) {
  let s = stage.sprite(shape, x, 224, 13, color)
  s.angle = UP
  s.layer = HUD
  loop { s.alpha = is_shown() ? 1 : 0; yield }
}

// Gives the words that the game ends on.
fn play() {
  game = Game(stage.circle(0, 0, 3, stage.WHITE))
  game.ship.layer = DANGER
  bullets = spawn { sleep INF }
  spawn hud()
  return race(spawn player(), spawn campaign())
}

// Gives the choice that the player makes. Esc takes the first.
fn menu(title, subtitle, choices) {
  let veil = stage.rect(0, 0, stage.WIDTH, stage.HEIGHT, 0x05060f)
  veil.alpha = 0.8
  veil.layer = MENU
  label(0, -70, title, 30, stage.PINK, 0, MENU).glow = 1
  label(0, -28, subtitle, 10, stage.GRAY, 0, MENU)
  for i, choice in choices { label(0, 25 + 30 * i, choice, 13, stage.WHITE, 0, MENU) }
  let cursor = stage.dart(-90, 25, 14, stage.CYAN)
  cursor.layer = MENU
  var at = 0
  loop {
    yield
    if stage.pressed(stage.UP) { at = (at - 1) % len(choices) }
    if stage.pressed(stage.DOWN) { at = (at + 1) % len(choices) }
    if stage.pressed(stage.FIRE) { return choices[at] }
    if stage.pressed(stage.MENU) { return choices[0] }
    cursor.y = lerp(cursor.y, 25 + 30 * at, 0.4)
  }
}

// Returns when the player wants a new game.
fn interruptions() {
  loop {
    yield
    if is_demo && stage.pressed(stage.ANY) {
      is_demo = false
      return
    }
    if stage.pressed(stage.MENU) {
      pause(world)
      let choice = join spawn menu("PAUSED", "Z FIRES   X BOMBS   SHIFT SLOWS", ["RESUME", "RESTART"])
      if choice == "RESTART" { return }
      resume(world)
    }
  }
}

repeat 90 { spawn distant_star() }
print("Press Z to play.")

loop {
  world = spawn play()
  let ending = race(world, spawn interruptions())
  if ending { print("${ending}: ${game.score} points") }
  if ending && !is_demo { join spawn menu(ending, "SCORE ${game.score}", ["PLAY AGAIN"]) }
}

// flags: --frames 200
// out: Press Z to play.
