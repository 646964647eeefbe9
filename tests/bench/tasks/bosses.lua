-- States as functions: each move of a boss races a signal that staggers it, and cleans up. Size: arenas.
local COUNT = tonumber(... or 2800)
local HEALTH, POISE = 700, 40
local wrap, yield = coroutine.wrap, coroutine.yield
local abs, floor, max = math.abs, math.floor, math.max

local frame, staggers, checksum = 0, 0, 0

-- A task yields the number of frames to sleep. To cancel one is to resume it with true: it cleans
-- up and returns, so its coroutine serves the next job. The signal is a flag for the scheduler.
local function run_jobs(job, a, b)
  while true do
    job(a, b)
    job, a, b = yield()
  end
end

local function hero(boss)
  local swing = boss.id
  while true do
    yield(5 + swing % 7)
    swing = swing + 1
    local damage = max(1, 4 + swing % 5 - boss.armour - boss.drones)
    boss.hp = boss.hp - damage
    boss.poise = boss.poise - damage
    if boss.poise <= 0 then boss.poise, boss.staggered_at = POISE, frame end
  end
end

local function dash(boss)
  boss.armour = boss.armour + 2
  local direction = boss.x > 0 and -1 or 1
  for speed = 18, 1, -1 do
    boss.x = boss.x + direction * speed
    if yield(1) then break end
  end
  boss.armour = boss.armour - 2
end

local function volley(boss)
  local shots = 0
  for _ = 1, 6 do
    shots = shots + 1
    if yield(3) then break end
  end
  boss.dealt = boss.dealt + shots * shots
end

local function drone(boss, power)
  boss.drones = boss.drones + 1
  local charge = 0
  repeat
    charge = charge + power
    if charge >= 10 then
      charge = charge - 10
      boss.dealt = boss.dealt + 1
    end
  until yield(1)
  boss.drones = boss.drones - 1
end

local function summon(boss)
  local helpers = boss.helpers
  for i = 1, 3 do
    helpers[i] = helpers[i] or wrap(run_jobs)
    helpers[i](drone, boss, i + 1)
  end
  boss.summoned_at = frame
  yield(24)
  for i = 1, 3 do helpers[i](true) end
end

-- Gives whether the move was carried through.
local function attempt(boss, move)
  boss.moving = true
  return yield(boss.move(move, boss))
end

-- A state gives the state that comes next.
local attacking, raging, reeling

local function stalking(boss)
  yield(4)
  if boss.hp <= 0 then return nil end
  return boss.hp < HEALTH / 2 and raging or attacking
end

function attacking(boss)
  return attempt(boss, abs(boss.x) < 100 and dash or volley) and attempt(boss, dash)
    and stalking or reeling
end

function raging(boss)
  return attempt(boss, summon) and attempt(boss, volley) and stalking or reeling
end

function reeling(boss)
  staggers = staggers + 1
  for _ = 1, 8 do
    boss.x = boss.x * 0.875
    yield(1)
  end
  return stalking
end

local function fight(boss)
  local state = stalking
  while state do state = state(boss) end
  checksum = checksum + boss.dealt + floor(boss.x) - boss.hp + frame
end

local arenas, live = {}, COUNT
for id = 0, COUNT - 1 do
  local boss = {
    id = id, hp = HEALTH, poise = POISE, armour = 0, x = 0.0, drones = 0, dealt = 0,
    hero = wrap(hero), fight = wrap(fight), move = wrap(run_jobs), helpers = {},
    moving = false, staggered_at = 0, summoned_at = 0,
  }
  boss.hero_wakes, boss.wakes = boss.hero(boss), boss.fight(boss)
  arenas[id + 1] = boss
end

while live > 0 do
  local now, kept = frame + 1, 0
  frame = now
  for i = 1, live do
    local boss = arenas[i]
    if boss.hero_wakes == now then boss.hero_wakes = now + boss.hero() end
    local delay = boss.wakes - now
    if boss.moving then
      if delay == 0 then delay = boss.move() end
      if not delay then
        boss.moving = false
        delay = boss.fight(true)
      elseif boss.staggered_at == now then
        boss.move(true)
        boss.moving = false
        delay = boss.fight(false)
      end
    elseif delay == 0 then
      delay = boss.fight()
    end
    if delay then
      boss.wakes = now + delay
      if boss.drones > 0 and boss.summoned_at < now then
        local helpers = boss.helpers
        for h = 1, 3 do helpers[h]() end
      end
      kept = kept + 1
      arenas[kept] = boss
    end
  end
  live = kept
end
print(string.format("%d %d %d", frame, staggers, checksum))
