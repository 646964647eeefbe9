-- Particles: grinders throw sparks that blow in the wind, bounce, cool and scorch the floor. Size: grinders.
local COUNT = tonumber(... or 130)
local BURSTS = 80
local WIDTH, FLOOR, TILE = 640, 200.0, 16
local GRAVITY, DRAG, TOP_SPEED = 0.35, 0.98, 7.0
local wrap, yield = coroutine.wrap, coroutine.yield
local floor, min, max = math.floor, math.min, math.max

local rng = 12345
local function rand(n)
  rng = rng * 16807 % 2147483647
  return rng % n
end

local scorch = {}
for tile = 1, WIDTH / TILE do scorch[tile] = 0 end
local wind, bounces, checksum = 0.0, 0, 0
local queue, queued, pool, pooled = {}, 0, {}, 0

local function weather()
  for i = 0, BURSTS - 1 do
    wind = (i * 7 % 11 - 5) / 50
    yield()
  end
end

local function fly(p)
  while p.heat > 0 do
    local vx, vy = (p.vx + wind) * DRAG, min(p.vy + GRAVITY, TOP_SPEED)
    local x, y, heat = min(max(p.x + vx, 0.0), WIDTH - 1.0), p.y + vy, p.heat - 1
    if y > FLOOR and vy > 0 then
      y, vy, heat = FLOOR, vy * -0.6, heat - 6
      local tile = floor(x / TILE) + 1
      scorch[tile] = scorch[tile] + 1
      bounces = bounces + 1
    end
    p.x, p.y, p.vx, p.vy, p.heat = x, y, vx, vy, heat
    p.size = max(heat / 20, 0.5)
    p.alpha = heat < 16 and heat / 16 or 1.0
    yield()
  end
  checksum = checksum + floor(p.x + p.y + 8 * p.size + 16 * p.alpha)
end

-- A spark's coroutine yields true when it is free for the next spark.
local function run_sparks(p)
  while true do
    fly(p)
    p = yield(true)
  end
end

local function spawn(p)
  local task
  if pooled > 0 then
    task = pool[pooled]
    pooled = pooled - 1
  else
    task = wrap(run_sparks)
  end
  queued = queued + 1
  queue[queued] = task
  task(p)
end

local function grind(x, y)
  for _ = 1, BURSTS do
    for _ = 1, 4 + rand(5) do
      local vx = (rand(65) - 32) / 8
      local vy = -rand(49) / 8
      spawn({ x = x, y = y, vx = vx, vy = vy, heat = 40 + rand(50), size = 1.0, alpha = 1.0 })
    end
    yield()
  end
end

local blow, grinders = wrap(weather), {}
blow()
for id = 0, COUNT - 1 do
  grinders[id + 1] = wrap(grind)
  grinders[id + 1](id * 53 % WIDTH + 0.0, 100.0 + id * 17 % 90)
end

-- The weather and the grinders have fixed periods, so they need no timers.
local frame = 0
while queued > 0 do
  frame = frame + 1
  if frame % 5 == 0 and frame <= 5 * BURSTS then blow() end
  local kept = 0
  for i = 1, queued do
    local task = queue[i]
    if task() then
      pooled = pooled + 1
      pool[pooled] = task
    else
      kept = kept + 1
      queue[kept] = task
    end
  end
  queued = kept
  if frame % 4 == 0 and frame <= 4 * BURSTS then
    for i = 1, COUNT do grinders[i]() end
  end
end

for tile = 1, #scorch do checksum = checksum + (tile - 1) * scorch[tile] end
print(string.format("%d %d", bounces, checksum))
