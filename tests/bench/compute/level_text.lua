-- Reading strings: parse a level file of comments, entities and rows of tiles. Size: readings.
local READINGS = tonumber(... or 600)
local KINDS = { "crate", "slime", "torch", "door" }
local sub, byte, match, gmatch, tonumber = string.sub, string.byte, string.match, string.gmatch, tonumber
local HASH = byte("#")

local rng = 12345
local function rand(n)
  rng = rng * 16807 % 2147483647
  return rng % n
end

local function write_level()
  local lines = {}
  for i = 0, 399 do
    if i % 10 == 0 then
      lines[i + 1] = "# room " .. i
    elseif i % 4 == 0 then
      local row = "tiles "
      for _ = 1, 32 do
        local at = rand(4) + 1
        row = row .. sub(".#~.", at, at)
      end
      lines[i + 1] = row
    else
      lines[i + 1] = "  " .. KINDS[rand(4) + 1] .. "," .. rand(640) .. "," .. rand(480) .. "," .. rand(100) .. ".5 "
    end
  end
  return table.concat(lines, "\n")
end

local walls = 0

local function read_level(text)
  local entities, count = {}, 0
  for line in gmatch(text, "%S[^\n]*") do
    if sub(line, 1, 6) == "tiles " then
      for i = 7, #line do
        if byte(line, i) == HASH then walls = walls + 1 end
      end
    elseif byte(line) ~= HASH then
      local kind, x, y, hp = match(line, "^([^,]*),([^,]*),([^,]*),(%S*)")
      count = count + 1
      entities[count] = { kind = kind, x = tonumber(x), y = tonumber(y), hp = tonumber(hp) }
    end
  end
  return entities
end

local text = write_level()
local checksum = 0
for _ = 1, READINGS do
  local entities = read_level(text)
  for i = 1, #entities do
    local e = entities[i]
    checksum = checksum + (e.kind == "slime" and e.hp * 2 or e.x + 3 * e.y)
  end
end
print(string.format("%d %d", walls, checksum))
