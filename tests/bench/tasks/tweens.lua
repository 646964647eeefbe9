-- Tweens: each widget slides and fades at once, through closures, and waits for both. Size: widgets.
local COUNT = tonumber(... or 2500)
local MOVES = 50
local wrap, yield, floor, abs = coroutine.wrap, coroutine.yield, math.floor, math.abs

local function ease_in(t) return t * t end
local function smooth(t) return t * t * (3 - 2 * t) end

local function tween(from, to, duration, ease, apply)
  for i = 1, duration do
    apply(from + (to - from) * ease(i / duration))
    yield()
  end
end

-- Tweens run in pooled coroutines, which yield their parent when they end. A parent counts its own.
local frame, queue, queued, pool, pooled = 0, {}, 0, {}, 0

local function run_tweens(parent, from, to, duration, ease, apply)
  while true do
    tween(from, to, duration, ease, apply)
    parent, from, to, duration, ease, apply = yield(parent)
  end
end

local function spawn_tween(parent, from, to, duration, ease, apply)
  local task
  if pooled > 0 then
    task = pool[pooled]
    pooled = pooled - 1
  else
    task = wrap(run_tweens)
  end
  parent.children = parent.children + 1
  task(parent, from, to, duration, ease, apply)
  queued = queued + 1
  queue[queued] = task
end

local checksum = 0

local function animate(self, widget, id)
  local travelled = 0.0
  local function set_x(x)
    travelled = travelled + abs(x - widget.x)
    widget.x = x
  end
  local function set_alpha(a) widget.alpha = a end
  for move = 0, MOVES - 1 do
    spawn_tween(self, widget.x, (id + move * 37) % 300, 10 + (id + move) % 12, smooth, set_x)
    spawn_tween(self, widget.alpha, move % 2, 8 + move % 9, ease_in, set_alpha)
    yield()
  end
  checksum = checksum + floor(travelled + widget.alpha + 0.5) + frame
end

for id = 0, COUNT - 1 do
  local parent = { resume = wrap(animate), children = 0 }
  parent.resume(parent, { x = 0.0, alpha = 0.0 }, id)
end

local spare = {}
while queued > 0 do
  frame = frame + 1
  local now, count = queue, queued
  queue, spare, queued = spare, now, 0
  for i = 1, count do
    local task = now[i]
    local parent = task()
    if parent then
      pooled = pooled + 1
      pool[pooled] = task
      parent.children = parent.children - 1
      if parent.children == 0 then parent.resume() end
    else
      queued = queued + 1
      queue[queued] = task
    end
  end
end
print(string.format("%d %d", frame, checksum))
