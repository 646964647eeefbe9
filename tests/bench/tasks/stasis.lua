-- Pausing: wizards freeze whole squads on the march, and their spells overlap. Size: squads.
local COUNT = tonumber(... or 1500)
local SOLDIERS, LEGS, SPELLS = 5, 16, 60
local wrap, yield, floor = coroutine.wrap, coroutine.yield, math.floor

local squads = {}
local frame, live, overlaps, checksum = 0, 2 * COUNT, 0, 0

-- A task yields the number of frames to sleep, and gives nothing when it ends. Each squad has a
-- clock of its own, which stands still while it is paused.
local function spawn(squad, job, a, b, c)
  local task, n = wrap(job), #squad.tasks + 1
  squad.tasks[n], squad.wakes[n] = task, task(a, b, c)
end

local function follow(soldier, banner, offset)
  while true do
    while soldier.stamina > 0 do
      soldier.x = soldier.x + (banner.x + offset - soldier.x) * 0.125
      soldier.y = soldier.y + (banner.y - offset - soldier.y) * 0.125
      soldier.stamina = soldier.stamina - 1
      yield(1)
    end
    yield(5)
    soldier.stamina = 20 + offset
  end
end

local function drum(banner)
  while true do
    banner.beats = banner.beats + 1
    yield(7)
  end
end

local function march(id, banner, soldiers)
  for leg = 0, LEGS - 1 do
    local drift = (id + leg) % 5 - 2
    for _ = 1, 40 do
      banner.x = banner.x + 1.5
      banner.y = banner.y + drift
      yield(1)
    end
    yield(8)
  end
  for i = 1, SOLDIERS do
    local soldier = soldiers[i]
    checksum = checksum + floor(soldier.x) + floor(soldier.y) + soldier.stamina
  end
  checksum = checksum + banner.beats + frame
end

local function freeze_squads(id)
  for spell = 0, SPELLS - 1 do
    yield(4 + (id + spell) % 13)
    local squad = squads[(id * 31 + spell * spell) % COUNT + 1]
    if squad.alive then
      if squad.pauses > 0 then overlaps = overlaps + 1 end
      squad.pauses = squad.pauses + 1
      yield(2 + (id * 3 + spell) % 9)
      squad.pauses = squad.pauses - 1
    end
  end
end

local wizards = { tasks = {}, wakes = {} }
for id = 0, COUNT - 1 do
  spawn(wizards, freeze_squads, id)
  local squad = { tasks = {}, wakes = {}, clock = 0, pauses = 0, alive = true }
  local banner, soldiers = { x = 0.0, y = 0.0, beats = 0 }, {}
  squads[id + 1] = squad
  spawn(squad, march, id, banner, soldiers)
  for rank = 0, SOLDIERS - 1 do
    soldiers[rank + 1] = { x = 0.0, y = 0.0, stamina = 10 + (id + rank * 3) % 17 }
    spawn(squad, follow, soldiers[rank + 1], banner, rank * 4)
  end
  spawn(squad, drum, banner)
end

local casters, casts_at = wizards.tasks, wizards.wakes
while live > 0 do
  local now = frame + 1
  frame = now
  for i = 1, COUNT do
    if casts_at[i] == now then
      local delay = casters[i]()
      if delay then casts_at[i] = now + delay else live = live - 1 end
    end
  end
  for s = 1, COUNT do
    local squad = squads[s]
    if squad.pauses == 0 and squad.alive then
      local clock, tasks, wakes = squad.clock + 1, squad.tasks, squad.wakes
      squad.clock = clock
      for i = 1, SOLDIERS + 2 do
        if wakes[i] == clock then
          local delay = tasks[i]()
          if not delay then
            squad.alive, live = false, live - 1
            break
          end
          wakes[i] = clock + delay
        end
      end
    end
  end
end
print(string.format("%d %d %d", frame, overlaps, checksum))
