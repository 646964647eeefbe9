-- Ray casting: step rays through rows of tiles, to find the wall in each column of a turning view. Size: views.
local VIEWS = tonumber(... or 3500)
local SIZE, COLUMNS, HEIGHT = 32, 160, 200
local abs, floor, min, max = math.abs, math.floor, math.min, math.max

local tiles = {}
for y = 0, SIZE - 1 do
  local row = {}
  for x = 0, SIZE - 1 do
    local edge = x == 0 or y == 0 or x == SIZE - 1 or y == SIZE - 1
    local pillar = y ~= 16 and (x * x * 7 + y * 13 + x * y) % 17 == 0
    row[x + 1] = (edge or pillar) and 1 + (x + y) % 4 or 0
  end
  tiles[y + 1] = row
end

local function cast(x, y, dx, dy)
  local column, row = floor(x), floor(y)
  local step_x, step_y = dx < 0 and -1 or 1, dy < 0 and -1 or 1
  local span_x, span_y = abs(1 / dx), abs(1 / dy)
  local next_x = (dx < 0 and x - column or column + 1 - x) * span_x
  local next_y = (dy < 0 and y - row or row + 1 - y) * span_y
  column, row = column + 1, row + 1
  while true do
    local side = next_x < next_y
    if side then
      next_x, column = next_x + span_x, column + step_x
    else
      next_y, row = next_y + span_y, row + step_y
    end
    local wall = tiles[row][column]
    if wall ~= 0 then return side and next_x - span_x or next_y - span_y, wall, side end
  end
end

local heights = {}
local face_x, face_y, light, outline = 0.6, 0.8, 0, 0
for view = 0, VIEWS - 1 do
  local x = 1.3 + view * 3 % 116 / 4
  for column = 0, COLUMNS - 1 do
    local across = (2 * column / COLUMNS - 1) * 0.66
    local distance, wall, side = cast(x, 16.4, face_x - face_y * across, face_y + face_x * across)
    heights[column + 1] = min(floor(HEIGHT / distance), HEIGHT)
    light = light + floor(min(max(255 - distance * 12, 20), 255) * (side and 1 or 0.75)) * wall
  end
  for column = 2, COLUMNS do outline = outline + abs(heights[column] - heights[column - 1]) end
  face_x, face_y = face_x * 0.96 - face_y * 0.28, face_x * 0.28 + face_y * 0.96
end
print(string.format("%d %d", light, outline))
