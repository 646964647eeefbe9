-- A* with a binary heap, over a flat grid of rough ground and walls. Size: searches.
local SEARCHES = tonumber(... or 250)
local SIDE = 96
local STEPS = { 1, -1, SIDE, -SIDE }
local floor, abs, huge = math.floor, math.abs, math.huge

local rng = 12345
local function rand(n)
  rng = rng * 16807 % 2147483647
  return rng % n
end

local function heap_push(heap, node)
  local i = #heap + 1
  while i > 1 do
    local parent = floor(i / 2)
    if heap[parent].estimate <= node.estimate then break end
    heap[i] = heap[parent]
    i = parent
  end
  heap[i] = node
end

local function heap_pop(heap)
  local count = #heap - 1
  local top, last = heap[1], heap[count + 1]
  heap[count + 1] = nil
  if count == 0 then return top end
  local i = 1
  while true do
    local child = 2 * i
    if child > count then break end
    if child < count and heap[child + 1].estimate < heap[child].estimate then child = child + 1 end
    if last.estimate <= heap[child].estimate then break end
    heap[i] = heap[child]
    i = child
  end
  heap[i] = last
  return top
end

-- The cost of entering each cell; 0 is a wall.
local ground = {}
for y = 0, SIDE - 1 do
  for x = 0, SIDE - 1 do
    local is_edge = x == 0 or y == 0 or x == SIDE - 1 or y == SIDE - 1
    ground[y * SIDE + x] = is_edge and 0 or rand(6)
  end
end

local function distance(a, b) return abs(a % SIDE - b % SIDE) + abs(floor(a / SIDE) - floor(b / SIDE)) end

local visited = 0

local function path_cost(start, goal)
  local best = {}
  for i = 1, SIDE * SIDE do best[i] = huge end
  local open = { { cell = start, cost = 0, estimate = 0 } }
  best[start] = 0
  while open[1] do
    local node = heap_pop(open)
    if node.cell == goal then return node.cost end
    if node.cost <= best[node.cell] then
      visited = visited + 1
      for i = 1, 4 do
        local next = node.cell + STEPS[i]
        local cost = node.cost + ground[next]
        if ground[next] > 0 and cost < best[next] then
          best[next] = cost
          heap_push(open, { cell = next, cost = cost, estimate = cost + distance(next, goal) })
        end
      end
    end
  end
  return -1
end

local function open_cell()
  while true do
    local cell = rand(SIDE * SIDE)
    if ground[cell] > 0 then return cell end
  end
end

local checksum = 0
for _ = 1, SEARCHES do checksum = checksum + path_cost(open_cell(), open_cell()) end
print(string.format("%d %d", visited, checksum))
