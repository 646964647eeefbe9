-- Game-tree search: two players drop discs, and look ahead with alpha-beta pruning. Size: moves.
local MOVES = tonumber(... or 700)
local DEPTH, COLUMNS, ROWS, WIN, INF = 5, 7, 6, 1000, 1000000

-- The board is stored by columns, with an empty border all round.
local STRIDE = ROWS + 2
local DIRECTIONS = { 1, STRIDE, STRIDE - 1, STRIDE + 1 }
local ORDER = { 4, 3, 5, 2, 6, 1, 7 }
local board, heights = {}, {}
local nodes, choice = 0, 0

local function reset()
  for i = 0, (COLUMNS + 2) * STRIDE - 1 do board[i] = 0 end
  for i = 1, COLUMNS do heights[i] = 0 end
end

local function run_length(from, step, player)
  local length = 0
  while board[from + (length + 1) * step] == player do length = length + 1 end
  return length
end

local function worth(cell, player)
  local total = 0
  for i = 1, 4 do
    local step = DIRECTIONS[i]
    local line = run_length(cell, step, player) + run_length(cell, -step, player)
    if line >= 3 then return WIN end
    total = total + line * line
  end
  return total
end

local function search(player, depth, lead, alpha, beta)
  nodes = nodes + 1
  local best = -INF
  for i = 1, COLUMNS do
    local column = ORDER[i]
    local height = heights[column]
    if height ~= ROWS then
      local cell = column * STRIDE + height + 1
      local gain = worth(cell, player)
      local score = gain == WIN and WIN + depth or lead + gain
      if gain ~= WIN and depth > 1 then
        board[cell], heights[column] = player, height + 1
        score = -search(-player, depth - 1, -score, -beta, -(alpha > best and alpha or best))
        board[cell], heights[column] = 0, height
      end
      if score > best then
        best = score
        if depth == DEPTH then choice = column end
        if best >= beta then break end
      end
    end
  end
  return best == -INF and 0 or best
end

reset()
local games, discs, checksum = 0, 0, 0
for move = 0, MOVES - 1 do
  local player = discs % 2 == 0 and 1 or -1
  checksum = checksum + search(player, DEPTH, 0, -INF, INF)
  -- The first discs of a game go by rote, so that games differ.
  local column = discs < 4 and 1 + (games * (discs + 1) + move) % COLUMNS or choice
  heights[column] = heights[column] + 1
  local cell = column * STRIDE + heights[column]
  board[cell] = player
  discs = discs + 1
  checksum = checksum + cell
  if worth(cell, player) == WIN or discs == COLUMNS * ROWS then
    reset()
    games, discs = games + 1, 0
  end
end
print(string.format("%d %d %d", games, nodes, checksum))
