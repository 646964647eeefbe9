-- Queues: in each factory a mine feeds three smelters, which feed a store. Size: factories.
local COUNT = tonumber(... or 1000)
local BATCHES, BATCH = 400, 4
local wrap, yield = coroutine.wrap, coroutine.yield

local frame, live, checksum = 0, COUNT, 0
local SLOTS = 5
local wheel, filled = {}, {}
for slot = 1, SLOTS do wheel[slot], filled[slot] = {}, 0 end

-- A task yields the number of frames to sleep, or nothing to wait.
local function schedule(task, delay)
  if delay then
    local slot = (frame + delay) % SLOTS + 1
    local n = filled[slot] + 1
    filled[slot], wheel[slot][n] = n, task
  end
end

local function spawn(fn, a, b)
  local task = wrap(fn)
  schedule(task, task(task, a, b))
end

local function new_queue() return { first = 1, last = 0, waiting = 0, waiters = {} } end

-- An item goes straight to a waiter, if there is one.
local function put(q, item)
  local waiting = q.waiting
  if waiting > 0 then
    local task = q.waiters[waiting]
    q.waiting = waiting - 1
    schedule(task, task(item))
  else
    local last = q.last + 1
    q.last, q[last] = last, item
  end
end

local function take(self, q)
  local first = q.first
  if first > q.last then
    local waiting = q.waiting + 1
    q.waiting, q.waiters[waiting] = waiting, self
    return yield()
  end
  if first == q.last then q.first, q.last = 1, 0 else q.first = first + 1 end
  return q[first]
end

local function mine(_, id, ore)
  for batch = 0, BATCHES - 1 do
    for i = 0, BATCH - 1 do put(ore, (id + batch * 5 + i * 3) % 50) end
    yield(2 + batch % 3)
  end
end

local function smelter(self, ore, bars)
  while true do
    local lump = take(self, ore)
    yield(1 + lump % 3)
    put(bars, lump * 2 + 1)
  end
end

local function factory(self, id)
  local ore, bars = new_queue(), new_queue()
  spawn(mine, id, ore)
  for _ = 1, 3 do spawn(smelter, ore, bars) end
  local stock = 0
  for _ = 1, BATCHES * BATCH do
    local bar = take(self, bars)
    stock = stock + bar * frame
  end
  checksum = checksum + stock
  live = live - 1
end

for id = 0, COUNT - 1 do spawn(factory, id) end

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
print(string.format("%d %d", frame, checksum))
