-- Sleeps in seconds: turrets aim, fire a burst and reload, each at its own pace. Size: turrets.
local COUNT = tonumber(... or 15000)
local BURSTS = 30
local wrap, yield, floor, ceil = coroutine.wrap, coroutine.yield, math.floor, math.ceil

local rng = 12345
local function rand(n)
  rng = rng * 16807 % 2147483647
  return rng % n
end

local frame, live, shots, checksum = 0, COUNT, 0, 0
local SLOTS = 160
local wheel, filled = {}, {}
for slot = 1, SLOTS do wheel[slot], filled[slot] = {}, 0 end

-- A task yields the time at which to wake, and gives nothing when it ends.
local function schedule(task, deadline)
  if deadline then
    local slot = ceil(deadline * 60 - 1e-6) % SLOTS + 1
    local n = filled[slot] + 1
    filled[slot], wheel[slot][n] = n, task
  else
    live = live - 1
  end
end

local function defend(turret)
  local time = 0.0
  for _ = 1, BURSTS do
    time = time + 0.25
    yield(time)
    for _ = 1, turret.burst do
      shots = shots + 1
      turret.heat = turret.heat + 2
      time = time + turret.interval
      yield(time)
    end
    checksum = checksum + turret.heat + frame
    turret.heat = floor(turret.heat / 2)
    time = time + turret.reload
    yield(time)
  end
end

for _ = 1, COUNT do
  local task = wrap(defend)
  schedule(task, task({ burst = 2 + rand(5), interval = (5 + rand(16)) / 100, reload = (5 + rand(21)) / 10, heat = 0 }))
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
print(string.format("%d %d %d", frame, shots, checksum))
