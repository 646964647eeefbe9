-- Many behaviours: eight kinds of enemy in random order, so that no task is like the last. Size: enemies.
local COUNT = tonumber(... or 8000)
local LIFE = 480
local wrap, yield = coroutine.wrap, coroutine.yield
local floor, sqrt, min, max = math.floor, math.sqrt, math.min, math.max

local rng = 12345
local function rand(n)
  rng = rng * 16807 % 2147483647
  return rng % n
end

local player = { x = 320.0, y = 240.0 }

-- A task yields nothing to go on next frame, or a number of frames to sleep; it gives 0 when it ends.
local function drift(e)
  for _ = 1, LIFE do
    e.x = (e.x + e.vx) % 640
    e.y = (e.y + e.vy) % 480
    yield()
  end
  return 0
end

local function bounce(e)
  for _ = 1, LIFE do
    e.vy = e.vy + 0.25
    e.y = e.y + e.vy
    if e.y > 480 then
      e.y = 480.0
      e.vy = e.vy * -0.75
    end
    yield()
  end
  return 0
end

local function zigzag(e)
  for _ = 1, LIFE / 12 do
    for _ = 1, 12 do
      e.x = e.x + e.vx
      e.y = e.y + 0.5
      yield()
    end
    e.vx = -e.vx
  end
  return 0
end

local function home(e)
  for _ = 1, LIFE do
    local dx, dy = player.x - e.x, player.y - e.y
    local distance = sqrt(dx * dx + dy * dy)
    if distance > 4 then
      e.x = e.x + dx / distance
      e.y = e.y + dy / distance
    end
    yield()
  end
  return 0
end

local function orbit(e)
  for _ = 1, LIFE do
    e.x = e.x - (e.y - player.y) * 0.03
    e.y = e.y + (e.x - player.x) * 0.03
    yield()
  end
  return 0
end

local function blink(e)
  for i = 0, LIFE / 4 - 1 do
    e.x = (e.x * 3 + i) % 640
    yield(4)
  end
  return 0
end

local function regenerate(e)
  for i = 0, LIFE - 1 do
    e.hp = i % 50 == 0 and max(e.hp - 40, 1.0) or min(e.hp + 0.5, 100.0)
    yield()
  end
  return 0
end

local function charge(e)
  for _ = 1, LIFE / 16 do
    yield(6)
    local direction = e.x < player.x and 1 or -1
    for speed = 0, 9 do
      e.x = e.x + direction * speed
      yield()
    end
  end
  return 0
end

local frame, live, queue, queued = 0, COUNT, {}, 0
local SLOTS = 7
local wheel, filled = {}, {}
for slot = 1, SLOTS do wheel[slot], filled[slot] = {}, 0 end

local function schedule(task, delay)
  if not delay then
    queued = queued + 1
    queue[queued] = task
  elseif delay > 0 then
    local slot = (frame + delay) % SLOTS + 1
    local n = filled[slot] + 1
    filled[slot], wheel[slot][n] = n, task
  else
    live = live - 1
  end
end

local BEHAVIOURS = { drift, bounce, zigzag, home, orbit, blink, regenerate, charge }
local enemies = {}
for i = 1, COUNT do
  local e = { x = rand(640) + 0.0, y = rand(480) + 0.0, vx = (rand(33) - 16) / 8, vy = (rand(33) - 16) / 8, hp = 100.0 }
  enemies[i] = e
  local task = wrap(BEHAVIOURS[rand(8) + 1])
  schedule(task, task(e))
end

while live > 0 do
  frame = frame + 1
  local kept = 0
  for i = 1, queued do
    local task = queue[i]
    local delay = task()
    if not delay then
      kept = kept + 1
      queue[kept] = task
    else
      schedule(task, delay)
    end
  end
  queued = kept
  local slot = frame % SLOTS + 1
  local due = wheel[slot]
  for i = 1, filled[slot] do
    local task = due[i]
    schedule(task, task())
  end
  filled[slot] = 0
end

local checksum = 0
for i = 1, COUNT do
  local e = enemies[i]
  checksum = checksum + floor(e.x) + 3 * floor(e.y) + floor(e.hp)
end
print(string.format("%d %d", frame, checksum))
