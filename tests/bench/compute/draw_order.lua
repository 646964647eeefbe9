-- Sorting: sprites by layer and depth with a comparison function, and plain numbers without. Size: frames.
local FRAMES = tonumber(... or 120)
local SPRITES = 2000
local sort, abs = table.sort, math.abs

local rng = 12345
local function rand(n)
  rng = rng * 16807 % 2147483647
  return rng % n
end

local function is_behind(a, b)
  if a.layer ~= b.layer then return a.layer < b.layer end
  if a.y ~= b.y then return a.y < b.y end
  return a.id < b.id
end

local sprites = {}
for id = 0, SPRITES - 1 do sprites[id + 1] = { id = id, layer = rand(4), y = rand(480) } end

local checksum = 0
for _ = 1, FRAMES do
  local visible, distances, count = {}, {}, 0
  for i = 1, SPRITES do
    local sprite = sprites[i]
    sprite.y = (sprite.y + rand(9)) % 480
    if sprite.y < 440 then
      count = count + 1
      visible[count] = sprite
      distances[count] = abs(sprite.y - 200) * 8 + sprite.layer
    end
  end
  sort(visible, is_behind)
  sort(distances)
  for i = 1, count do checksum = checksum + (visible[i].id + distances[i]) * ((i - 1) % 7) end
end
print(string.format("%d", checksum))
