-- States as strings: sentries patrol, chase a thief, search and go home, and share their alarms. Size: sentries.
local COUNT = tonumber(... or 4000)
local DURATION, ZONES = 900, 16
local SIGHT, REACH, WALK, RUN = 90.0, 12.0, 1.25, 2.5
local wrap, yield = coroutine.wrap, coroutine.yield
local abs, floor, sqrt = math.abs, math.floor, math.sqrt

local thieves, alarm = {}, {}
local entered = { patrol = 0, chase = 0, attack = 0, search = 0, ["return"] = 0 }
local frame, blows = 0, 0

local function sneak(thief, zone)
  for _ = 1, DURATION do
    thief.x = thief.x + thief.vx
    thief.y = thief.y + thief.vy
    if thief.x < 0 or thief.x > 400 then thief.vx = -thief.vx end
    if thief.y < 0 or thief.y > 300 then thief.vy = -thief.vy end
    if alarm[zone] > 0 then alarm[zone] = alarm[zone] - 1 end
    yield()
  end
end

local function enter(s, state, timer)
  s.state, s.timer = state, timer
  entered[state] = entered[state] + 1
end

-- Takes a step towards a point, and gives the distance that there was to go.
local function approach(s, x, y, speed)
  local dx, dy = x - s.x, y - s.y
  local distance = sqrt(dx * dx + dy * dy)
  if distance > speed then
    s.x = s.x + dx / distance * speed
    s.y = s.y + dy / distance * speed
  end
  return distance
end

local function sees(s, thief)
  local range = alarm[s.zone] > 0 and SIGHT * 1.25 or SIGHT
  return abs(thief.x - s.x) + abs(thief.y - s.y) < range
end

local function think(s)
  local thief = thieves[s.zone]
  while frame < DURATION do
    local state = s.state
    if state == "patrol" then
      s.x = s.x + s.heading * WALK
      if abs(s.x - s.post_x) > 40 then s.heading = -s.heading end
      if sees(s, thief) then enter(s, "chase", 45) end
    elseif state == "chase" then
      s.timer = s.timer - 1
      if approach(s, thief.x, thief.y, RUN) < REACH then
        enter(s, "attack", 10)
      elseif s.timer == 0 then
        enter(s, "search", 30)
      end
    elseif state == "attack" then
      s.timer = s.timer - 1
      if s.timer == 0 then
        blows = blows + 1
        alarm[s.zone] = 20
        enter(s, "search", 20)
      end
    elseif state == "search" then
      s.timer = s.timer - 1
      s.y = s.y + (s.timer % 8 < 4 and WALK or -WALK)
      if s.timer == 0 then enter(s, "return", 0) end
    elseif approach(s, s.post_x, s.post_y, RUN) <= RUN then
      enter(s, "patrol", 0)
    end
    yield()
  end
end

local tasks, sentries = {}, {}
for zone = 1, ZONES do
  local z = zone - 1
  thieves[zone] = { x = 20.0 * z, y = 15.0 * z, vx = 1.5 + z % 3, vy = 2 - z % 5 * 0.75 }
  alarm[zone] = 0
  tasks[zone] = wrap(sneak)
  tasks[zone](thieves[zone], zone)
end
for id = 0, COUNT - 1 do
  local x, y = id * 37 % 397 + 0.0, id * 91 % 293 + 0.0
  local s = {
    x = x, y = y, post_x = x, post_y = y, zone = id % ZONES + 1,
    state = "patrol", heading = 1.0, timer = 0,
  }
  local task = wrap(think)
  sentries[id + 1], tasks[ZONES + id + 1] = s, task
  task(s)
end

-- Every task runs in every frame, and all end together.
for now = 1, DURATION do
  frame = now
  for i = 1, ZONES + COUNT do tasks[i]() end
end

local checksum = 0
for i = 1, COUNT do
  local s = sentries[i]
  checksum = checksum + floor(s.x) + 3 * floor(s.y) + #s.state
end
print(string.format("%d %d %d %d", blows, entered.chase, entered.patrol, checksum))
