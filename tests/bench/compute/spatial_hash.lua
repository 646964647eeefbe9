-- Maps with number keys: find touching balls through a spatial hash that is rebuilt at each step. Size: steps.
local STEPS = tonumber(... or 150)
local BALLS, WORLD, CELL = 2000, 1000, 16
local floor = math.floor

local rng = 12345
local function rand(n)
  rng = rng * 16807 % 2147483647
  return rng % n
end

local function cell_of(ball) return floor(ball.x / CELL) * 4096 + floor(ball.y / CELL) end

local function count_touching(ball, bucket)
  local count = 0
  for i = 1, #bucket do
    local other = bucket[i]
    if other.id > ball.id then
      local dx, dy = other.x - ball.x, other.y - ball.y
      if dx * dx + dy * dy < CELL * CELL then count = count + 1 end
    end
  end
  return count
end

local balls = {}
for id = 1, BALLS do
  balls[id] = { id = id, x = rand(WORLD) + 0.0, y = rand(WORLD) + 0.0, vx = (rand(33) - 16) / 4, vy = (rand(33) - 16) / 4 }
end

local touches, cells_used = 0, 0
for _ = 1, STEPS do
  local cells = {}
  for i = 1, BALLS do
    local ball = balls[i]
    ball.x = (ball.x + ball.vx) % WORLD
    ball.y = (ball.y + ball.vy) % WORLD
    local key = cell_of(ball)
    local bucket = cells[key]
    if bucket then
      bucket[#bucket + 1] = ball
    else
      cells[key] = { ball }
      cells_used = cells_used + 1
    end
  end
  for i = 1, BALLS do
    local ball = balls[i]
    local key = cell_of(ball)
    for column = -1, 1 do
      for row = -1, 1 do
        local bucket = cells[key + column * 4096 + row]
        if bucket then touches = touches + count_touching(ball, bucket) end
      end
    end
  end
end
print(string.format("%d %d", cells_used, touches))
