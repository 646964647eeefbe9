-- Calls that pause: scouts explore a tree of rooms, and pause up to ten calls deep. Size: scouts.
local COUNT = tonumber(... or 5000)
local DEPTH = 8
local wrap, yield = coroutine.wrap, coroutine.yield

local frame, queue, queued, checksum = 0, {}, COUNT, 0

local function advance(scout, distance)
  scout.x = scout.x + distance
  yield()
end

local function search_room(scout)
  scout.rooms = scout.rooms + 1
  local steps = 1 + (scout.id + scout.rooms) % 4
  for _ = 1, steps do advance(scout, 2) end
  return steps
end

local function explore(scout, depth)
  if depth == 0 then return search_room(scout) end
  local left = explore(scout, depth - 1)
  advance(scout, -depth)
  return left + explore(scout, depth - 1)
end

-- A task yields nothing to go on next frame, and gives true when it ends.
local function run_scout(id)
  local scout = { id = id, x = 0, rooms = 0 }
  local found = explore(scout, DEPTH - id % 2)
  checksum = checksum + found + 3 * scout.x + frame
  return true
end

for id = 0, COUNT - 1 do
  local task = wrap(run_scout)
  task(id)
  queue[id + 1] = task
end

while queued > 0 do
  frame = frame + 1
  local kept = 0
  for i = 1, queued do
    local task = queue[i]
    if not task() then
      kept = kept + 1
      queue[kept] = task
    end
  end
  queued = kept
end
print(string.format("%d %d", frame, checksum))
