-- Cancelling: spells, each with an aura, are cut short and clean up after themselves. Size: mages.
local COUNT = tonumber(... or 2000)
local CASTS = 250
local wrap, yield = coroutine.wrap, coroutine.yield

local frame, live, checksum = 0, COUNT, 0
local queue, queued, pool, pooled = {}, 0, {}, 0
local SLOTS = 7
local wheel, filled = {}, {}
for slot = 1, SLOTS do wheel[slot], filled[slot] = {}, 0 end

-- To cancel a task is to resume it with true: it cleans up and returns, so its coroutine can be
-- pooled. That costs less than unwinding with an error, or closing the coroutine.
local function run_jobs(job, a, b)
  while true do
    job(a, b)
    job, a, b = yield()
  end
end

local function spawn(job, a, b)
  local task
  if pooled > 0 then
    task = pool[pooled]
    pooled = pooled - 1
  else
    task = { resume = wrap(run_jobs), started = 0 }
    queued = queued + 1
    queue[queued] = task
  end
  task.started = frame
  task.resume(job, a, b)
  return task
end

local function cancel(task)
  task.resume(true)
  task.started = math.huge
  pooled = pooled + 1
  pool[pooled] = task
end

local function aura(mage)
  mage.shields = mage.shields + 1
  repeat mage.glow = mage.glow + mage.shields until yield()
  mage.shields = mage.shields - 1
end

local function channel(mage, cost)
  local spent = 0
  local child = spawn(aura, mage)
  repeat spent = spent + cost until yield()
  cancel(child)
  mage.mana = mage.mana + spent * 2 + mage.shields
end

-- A mage yields the number of frames to sleep, and gives nothing when it ends.
local function duel(mage)
  for i = 0, CASTS - 1 do
    local spell = spawn(channel, mage, 1 + i % 5)
    yield(1 + (mage.id + i) % 6)
    cancel(spell)
  end
  checksum = checksum + mage.mana + 3 * mage.glow + frame
end

local function schedule(task, delay)
  if delay then
    local slot = (frame + delay) % SLOTS + 1
    local n = filled[slot] + 1
    filled[slot], wheel[slot][n] = n, task
  else
    live = live - 1
  end
end

for id = 0, COUNT - 1 do
  local task = wrap(duel)
  schedule(task, task({ id = id, mana = 0, glow = 0, shields = 0 }))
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
  for i = 1, queued do
    local task = queue[i]
    if task.started < frame then task.resume() end
  end
end
print(string.format("%d %d", frame, checksum))
