-- The script of lua_host.c.
local blend, wrap, yield = blend, coroutine.wrap, coroutine.yield

function call_natives(count)
  local level = 0.0
  for i = 0, count - 1 do level = blend(level, i) end
  return level
end

function on_hit(level, damage) return level * 0.5 + damage end

-- A task yields nothing to go on next frame, and gives true when it ends.
local function fly(b, frames)
  for _ = 1, frames do
    b.x = b.x + b.vx
    b.y = b.y + b.vy
    yield()
  end
  return true
end

local queue, queued = {}, 0

function launch(b, frames)
  local task = wrap(fly)
  if not task(b, frames) then
    queued = queued + 1
    queue[queued] = task
  end
end

function step()
  local kept = 0
  for i = 1, queued do
    local task = queue[i]
    if not task() then
      kept = kept + 1
      queue[kept] = task
    end
  end
  queued = kept
  return kept
end
