-- Methods that pause: knights and archers answer the same calls in their own ways. Size: actors.
local COUNT = tonumber(... or 5000)
local ROUNDS = 80
local wrap, yield, abs = coroutine.wrap, coroutine.yield, math.abs

local Knight = {}
Knight.__index = Knight

function Knight:is_near(target) return abs(target - self.x) <= 2 end

function Knight:step(target)
  self.x = self.x + (target > self.x and 3 or -3)
  yield()
end

function Knight:attack()
  for _ = 1, 2 do yield() end
  self.damage = self.damage + self.stamina
  self.stamina = self.stamina > 1 and self.stamina - 1 or 10
end

local Archer = {}
Archer.__index = Archer

function Archer:is_near(target) return abs(target - self.x) <= 8 end

function Archer:step(target)
  self.x = self.x + (target > self.x and 2 or -2)
  yield()
end

function Archer:restock()
  while self.arrows < 5 do
    self.arrows = self.arrows + 1
    yield()
  end
end

function Archer:attack()
  if self.arrows == 0 then self:restock() end
  self.arrows = self.arrows - 1
  self.damage = self.damage + 4
  yield()
end

local frame, queue, queued, checksum = 0, {}, COUNT, 0

-- A task yields nothing to go on next frame, and gives true when it ends.
local function fight(actor, id)
  for round = 0, ROUNDS - 1 do
    local target = (id * 11 + round * 29) % 60
    while not actor:is_near(target) do actor:step(target) end
    actor:attack()
  end
  checksum = checksum + actor.damage + 3 * actor.x + frame
  return true
end

for id = 0, COUNT - 1 do
  local actor = id % 3 == 0 and setmetatable({ arrows = 5, x = id % 60, damage = 0 }, Archer)
    or setmetatable({ x = id % 60, stamina = 10, damage = 0 }, Knight)
  local task = wrap(fight)
  task(actor, id)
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
