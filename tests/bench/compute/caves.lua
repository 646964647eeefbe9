-- Grids: grow caves with a cellular automaton, and measure their rooms by flood fill. Size: levels.
local LEVELS = tonumber(... or 70)
local WIDTH, HEIGHT = 96, 64

local rng = 12345
local function rand(n)
  rng = rng * 16807 % 2147483647
  return rng % n
end

local function solid_grid()
  local grid = {}
  for y = 1, HEIGHT do
    local row = {}
    for x = 1, WIDTH do row[x] = true end
    grid[y] = row
  end
  return grid
end

local function walls_around(grid, x, y)
  local count = 0
  for dy = -1, 1 do
    local row = grid[y + dy]
    for dx = -1, 1 do
      if row[x + dx] then count = count + 1 end
    end
  end
  return count
end

local function smooth(grid)
  local next = solid_grid()
  for y = 2, HEIGHT - 1 do
    for x = 2, WIDTH - 1 do next[y][x] = walls_around(grid, x, y) >= 5 end
  end
  return next
end

local function fill(grid, x, y)
  if grid[y][x] then return 0 end
  grid[y][x] = true
  return 1 + fill(grid, x + 1, y) + fill(grid, x - 1, y) + fill(grid, x, y + 1) + fill(grid, x, y - 1)
end

local rooms, checksum = 0, 0
for _ = 1, LEVELS do
  local grid = solid_grid()
  for y = 2, HEIGHT - 1 do
    for x = 2, WIDTH - 1 do grid[y][x] = rand(100) < 48 end
  end
  for _ = 1, 5 do grid = smooth(grid) end
  for y = 1, HEIGHT do
    for x = 1, WIDTH do
      local area = fill(grid, x, y)
      if area > 0 then
        rooms = rooms + 1
        checksum = checksum + area * (x + y - 2)
      end
    end
  end
end
print(string.format("%d %d", rooms, checksum))
