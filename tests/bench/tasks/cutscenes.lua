-- Cutscenes: two players walk on as the camera pans, talk letter by letter, and walk off. Size: stages.
local COUNT = tonumber(... or 2200)
local SCENES = 12
local wrap, yield = coroutine.wrap, coroutine.yield
local abs, floor, byte = math.abs, math.floor, string.byte
local SPACE, COMMA, STOP = byte(" ,.", 1, 3)

local function Line(by_hero, text, flag) return { by_hero = by_hero, text = text, flag = flag } end
local DIALOGUES = {
  { Line(true, "Who goes there?"), Line(false, "A friend, I hope.", "met") },
  { Line(false, "The bridge is out."), Line(true, "Then we swim.", "wet"), Line(false, "No.") },
  { Line(true, "Take this key, quickly.", "key"), Line(false, "And the door?") },
}

local frame, live, letters, checksum = 0, COUNT, 0, 0
local SLOTS = 7
local wheel, filled, pool, pooled = {}, {}, {}, 0
for slot = 1, SLOTS do wheel[slot], filled[slot] = {}, 0 end

-- A task yields the number of frames to sleep, or 0 when something else is to wake it.
local function schedule(task, delay)
  if delay > 0 then
    local slot = (frame + delay) % SLOTS + 1
    local n = filled[slot] + 1
    filled[slot], wheel[slot][n] = n, task
  end
end

-- A child leaves its result with its stage, and the last to end wakes a director that is joining.
local function run_jobs(task, stage, index, job, a, b, c)
  while true do
    stage.results[index] = job(a, b, c) or 0
    stage.children = stage.children - 1
    if stage.joining and stage.children == 0 then
      stage.joining = false
      schedule(stage.director, stage.director())
    end
    pooled = pooled + 1
    pool[pooled] = task
    task, stage, index, job, a, b, c = yield(0)
  end
end

local function spawn(stage, index, job, a, b, c)
  local task
  if pooled > 0 then
    task = pool[pooled]
    pooled = pooled - 1
  else
    task = wrap(run_jobs)
  end
  stage.children = stage.children + 1
  schedule(task, task(task, stage, index, job, a, b, c))
end

local function join(stage)
  if stage.children > 0 then
    stage.joining = true
    yield(0)
  end
end

local function fade(stage, to)
  local from = stage.light
  for i = 1, 8 do
    stage.light = from + (to - from) * (i / 8)
    yield(1)
  end
end

local function walk_to(player, x, speed)
  local steps = 0
  while abs(x - player.x) > speed do
    player.x = player.x + (x > player.x and speed or -speed)
    steps = steps + 1
    yield(1)
  end
  player.x = x
  return steps
end

local function pan(stage, x)
  while abs(x - stage.camera) > 1 do
    stage.camera = stage.camera + (x - stage.camera) * 0.25
    yield(1)
  end
end

local function wave(player, times)
  for _ = 1, times do
    for angle = 0, 5 do
      player.arm = player.arm + angle
      yield(1)
    end
    yield(2)
  end
end

local function type_out(stage, speaker, text)
  for i = 1, #text do
    local letter = byte(text, i)
    stage.shown = stage.shown + 1
    speaker.mouth = letter == SPACE and 0 or 1 - speaker.mouth
    yield((letter == COMMA or letter == STOP) and 4 or 1)
  end
  letters = letters + #text
end

local function say(stage, speaker, listener, text)
  spawn(stage, 1, wave, listener, 1 + listener.mood % 3)
  type_out(stage, speaker, text)
  join(stage)
  listener.mood = listener.mood + 1 + speaker.mouth
  yield(6)
end

local function converse(stage, lines)
  for i = 1, #lines do
    local line = lines[i]
    if line.by_hero then
      say(stage, stage.hero, stage.friend, line.text)
    else
      say(stage, stage.friend, stage.hero, line.text)
    end
    local flag = line.flag
    if flag then stage.flags[flag] = (stage.flags[flag] or 0) + 1 end
  end
end

local function play_scene(stage, scene)
  local mark = 60 + (stage.id * 7 + scene * 29) % 80
  fade(stage, 1)
  spawn(stage, 1, walk_to, stage.hero, mark - 10, 3)
  spawn(stage, 2, walk_to, stage.friend, mark + 10, 4)
  spawn(stage, 3, pan, stage, mark)
  join(stage)
  local steps = stage.results[1] + 2 * stage.results[2]
  converse(stage, DIALOGUES[(stage.id + scene) % 3 + 1])
  spawn(stage, 1, walk_to, stage.hero, 0, 5)
  spawn(stage, 2, walk_to, stage.friend, 200, 5)
  fade(stage, 0)
  join(stage)
  return steps
end

local function direct(stage)
  for scene = 0, SCENES - 1 do
    local steps = play_scene(stage, scene)
    checksum = checksum + steps
  end
  checksum = checksum + stage.shown + stage.hero.arm + stage.friend.mood + floor(stage.camera)
  checksum = checksum + frame + (stage.flags.key or 0)
  live = live - 1
  return 0
end

local function Player(x) return { x = x, mouth = 0, arm = 0, mood = 0 } end
for id = 0, COUNT - 1 do
  local task = wrap(direct)
  schedule(task, task({
    id = id, hero = Player(0), friend = Player(200), camera = 0.0, light = 0.0, shown = 0,
    flags = {}, director = task, children = 0, joining = false, results = { 0, 0, 0 },
  }))
end

while live > 0 do
  frame = frame + 1
  local slot = frame % SLOTS + 1
  local due = wheel[slot]
  for i = 1, filled[slot] do
    local task = due[i]
    schedule(task, task())
  end
  filled[slot] = 0
end
print(string.format("%d %d %d", frame, letters, checksum))
