-- Requests and replies: patrons queue their orders, and cooks take some seconds and ring back. Size: taverns.
local COUNT = tonumber(... or 900)
local PATRONS, COOKS, MEALS = 8, 3, 80
local wrap, yield, floor, max = coroutine.wrap, coroutine.yield, math.floor, math.max

local function Dish(name, cooking, eating, price)
  return { name = name, cooking = cooking, eating = eating, price = price }
end
local MENU = {
  Dish("ale", 0.1, 0.4, 2),
  Dish("bread", 0.15, 0.25, 1),
  Dish("stew", 0.5, 0.75, 6),
  Dish("pie", 0.35, 0.5, 5),
  Dish("roast", 0.8, 1, 12),
}

local frame, live, complaints, checksum = 0, COUNT, 0, 0

-- Patrons run before cooks, so each have a wheel of timers. Every sleep is a whole number of
-- frames.
local SLOTS = 61
local patrons, cooks = {}, {}
for slot = 1, SLOTS do patrons[slot], cooks[slot] = { n = 0 }, { n = 0 } end

local function schedule(wheel, task, seconds)
  local due = wheel[(frame + floor(seconds * 60 + 0.5)) % SLOTS + 1]
  local n = due.n + 1
  due.n, due[n] = n, task
end

-- Orders of the same frame go in by seat.
local function place(tavern, order)
  local last = tavern.last
  if not last then
    tavern.first, tavern.last = order, order
  elseif last.rank < order.rank then
    last.next, tavern.last = order, order
  else
    local before, after = nil, tavern.first
    while after.rank < order.rank do before, after = after, after.next end
    order.next = after
    if before then before.next = order else tavern.first = order end
  end
  local idle = tavern.idle
  if idle > 0 then
    tavern.idle = idle - 1
    schedule(cooks, tavern.waiting[idle], 0)
  end
end

local function cook(task, tavern)
  local sold = tavern.sold
  while true do
    while not tavern.first do
      tavern.idle = tavern.idle + 1
      tavern.waiting[tavern.idle] = task
      yield()
    end
    local order = tavern.first
    tavern.first = order.next
    if not order.next then tavern.last = false end
    local dish = order.dish
    schedule(cooks, task, dish.cooking)
    yield()
    sold[dish.name] = (sold[dish.name] or 0) + 1
    order.patron(dish.price)
  end
end

local function close(tavern)
  checksum = checksum + tavern.till + frame
  for name, count in pairs(tavern.sold) do checksum = checksum + #name * count end
  live = live - 1
end

local function dine(task, tavern, seat)
  local appetite = tavern.id * 13 + seat * 7
  schedule(patrons, task, 0.05 * (seat + 1))
  yield()
  for _ = 1, MEALS do
    appetite = (appetite * 17 + 5) % 1009
    local dish = MENU[appetite % #MENU + 1]
    local asked = frame
    place(tavern, { dish = dish, patron = task, rank = asked * PATRONS + seat, next = false })
    local bill = yield()
    local waited = frame - asked
    if waited > 45 then complaints = complaints + 1 end
    tavern.till = tavern.till + bill + max(0, 3 - floor(waited / 15))
    schedule(patrons, task, dish.eating)
    yield()
  end
  tavern.seated = tavern.seated - 1
  if tavern.seated == 0 then close(tavern) end
end

for id = 0, COUNT - 1 do
  local tavern = {
    id = id, sold = {}, till = 0, seated = PATRONS,
    first = false, last = false, waiting = {}, idle = 0,
  }
  for seat = 0, PATRONS - 1 do
    local task = wrap(dine)
    task(task, tavern, seat)
  end
  for _ = 1, COOKS do
    local task = wrap(cook)
    task(task, tavern)
  end
end

local function run(due)
  for i = 1, due.n do due[i]() end
  due.n = 0
end

while live > 0 do
  frame = frame + 1
  run(patrons[frame % SLOTS + 1])
  run(cooks[frame % SLOTS + 1])
end
print(string.format("%d %d %d", frame, complaints, checksum))
