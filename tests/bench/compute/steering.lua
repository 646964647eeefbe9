-- Methods and short-lived structs: boats steer for waypoints with a vector type. Size: steps.
local STEPS = tonumber(... or 1200)
local BOATS = 300
local sqrt, floor, setmetatable = math.sqrt, math.floor, setmetatable

local rng = 12345
local function rand(n)
  rng = rng * 16807 % 2147483647
  return rng % n
end

local Vec = {}
Vec.__index = Vec

function Vec:plus(other) return setmetatable({ x = self.x + other.x, y = self.y + other.y }, Vec) end
function Vec:minus(other) return setmetatable({ x = self.x - other.x, y = self.y - other.y }, Vec) end
function Vec:times(k) return setmetatable({ x = self.x * k, y = self.y * k }, Vec) end
function Vec:length() return sqrt(self.x * self.x + self.y * self.y) end

function Vec:limit(most)
  local length = self:length()
  return length > most and self:times(most / length) or self
end

local function random_point() return setmetatable({ x = rand(640) + 0.0, y = rand(480) + 0.0 }, Vec) end

local Boat = {}
Boat.__index = Boat

function Boat:update()
  local offset = self.goal:minus(self.position)
  if offset:length() < 12 then
    self.goal = random_point()
    self.arrivals = self.arrivals + 1
  end
  local force = offset:limit(4):minus(self.velocity):limit(0.5)
  self.velocity = self.velocity:plus(force)
  self.position = self.position:plus(self.velocity)
end

local boats = {}
for i = 1, BOATS do
  local still = setmetatable({ x = 0.0, y = 0.0 }, Vec)
  boats[i] = setmetatable({ position = random_point(), velocity = still, goal = random_point(), arrivals = 0 }, Boat)
end
for _ = 1, STEPS do
  for i = 1, BOATS do boats[i]:update() end
end

local arrivals, checksum = 0, 0
for i = 1, BOATS do
  local boat = boats[i]
  arrivals = arrivals + boat.arrivals
  checksum = checksum + floor(boat.position.x) + 3 * floor(boat.position.y)
end
print(string.format("%d %d", arrivals, checksum))
