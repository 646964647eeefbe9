-- Building strings: format the lines of a combat log, with health bars, and join them into pages. Size: pages.
local PAGES = tonumber(... or 8000)
local LINES = 40
local NAMES = { "Aria", "Borin", "the goblin", "Cass", "the cave troll", "Dunn", "a bat", "Elowen" }
local VERBS = { "hits", "slashes", "burns", "bites" }
local concat, upper, byte = table.concat, string.upper, string.byte

local rng = 12345
local function rand(n)
  rng = rng * 16807 % 2147483647
  return rng % n
end

local function health_bar(hp)
  local bar = "["
  for i = 0, 9 do bar = bar .. (i * 10 < hp and "#" or "-") end
  return bar .. "]"
end

local function describe(turn)
  local attacker = NAMES[rand(8) + 1]
  local verb = VERBS[rand(4) + 1]
  local victim = NAMES[rand(8) + 1]
  local damage = rand(250)
  local line = "Turn " .. turn .. ": " .. attacker .. " " .. verb .. " " .. victim .. " for " .. damage
  if damage > 200 then line = upper(line) .. "!" end
  if damage % 4 == 0 then line = line .. " " .. health_bar(rand(100)) end
  return line
end

local characters, checksum = 0, 0
for number = 0, PAGES - 1 do
  local lines = {}
  for i = 0, LINES - 1 do lines[i + 1] = describe(number * LINES + i) end
  local page = concat(lines, "\n")
  characters = characters + #page
  checksum = checksum + byte(page, rand(#page) + 1)
end
print(string.format("%d %d", characters, checksum))
