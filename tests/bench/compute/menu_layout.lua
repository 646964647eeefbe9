-- A tree of mixed structs: measure and place the widgets of a menu, and find the one under a pointer. Size: layouts.
local LAYOUTS = tonumber(... or 4500)
local WORDS = { "Go", "Options", "Inventory", "Save and quit", "Map" }
local GAP = 4
local ceil, floor = math.ceil, math.floor

local rng = 12345
local function rand(n)
  rng = rng * 16807 % 2147483647
  return rng % n
end

local function covers(widget, x, y)
  return x >= widget.x and x < widget.x + widget.w and y >= widget.y and y < widget.y + widget.h
end

local Label, Icon, Button, Box = {}, {}, {}, {}
Label.__index, Icon.__index, Button.__index, Box.__index = Label, Icon, Button, Box

local function new(class, widget)
  widget.x, widget.y, widget.w, widget.h = 0, 0, 0, 0
  return setmetatable(widget, class)
end

function Label:measure(scale) self.w, self.h = #self.text * 6 * scale, 10 * scale end
function Label:place(x, y) self.x, self.y = x, y end
function Label:pick() return nil end

function Icon:measure(scale)
  local side = ceil(self.size * scale)
  self.w, self.h = side, side
end
function Icon:place(x, y) self.x, self.y = floor(x), floor(y) end
function Icon:pick(x, y) return covers(self, x, y) and self end

function Button:measure(scale)
  local child, margin = self.child, 2 * self.padding
  child:measure(scale)
  local w = child.w + margin
  self.w, self.h = w > 40 and w or 40, child.h + margin
end

function Button:place(x, y)
  local child = self.child
  self.x, self.y = x, y
  child:place(x + (self.w - child.w) / 2, y + self.padding)
end

function Button:pick(x, y) return covers(self, x, y) and (self.child:pick(x, y) or self) end

function Box:measure(scale)
  local children, across, length, breadth = self.children, self.across, -GAP, 0
  for i = 1, #children do
    local child = children[i]
    child:measure(scale)
    length = length + ((across and child.w or child.h) + GAP)
    local side = across and child.h or child.w
    if side > breadth then breadth = side end
  end
  self.w, self.h = across and length or breadth, across and breadth or length
end

function Box:place(x, y)
  local children, across, offset = self.children, self.across, 0
  self.x, self.y = x, y
  for i = 1, #children do
    local child = children[i]
    if across then
      child:place(x + offset, y + (self.h - child.h) / 2)
      offset = offset + (child.w + GAP)
    else
      child:place(x, y + offset)
      offset = offset + (child.h + GAP)
    end
  end
end

function Box:pick(x, y)
  if not covers(self, x, y) then return nil end
  local children = self.children
  for i = 1, #children do
    local found = children[i]:pick(x, y)
    if found then return found end
  end
  return nil
end

local function build(depth)
  if depth > 0 then
    local children = {}
    for i = 1, 3 + rand(3) do children[i] = build(depth - 1) end
    return new(Box, { children = children, across = depth % 2 == 1 })
  end
  local kind = rand(3)
  if kind == 0 then return new(Label, { text = WORDS[rand(5) + 1] }) end
  if kind == 1 then return new(Icon, { id = rand(100), size = 12 + rand(20) }) end
  return new(Button, { id = rand(100), child = build(0), padding = 2 + rand(4) })
end

local menu = build(4)
local hits, checksum = 0, 0
for layout = 0, LAYOUTS - 1 do
  menu:measure(1 + layout % 9 / 8)
  menu:place(0, 0)
  for _ = 1, 20 do
    local found = menu:pick(rand(floor(menu.w)), rand(floor(menu.h)))
    if found then
      hits = hits + 1
      checksum = checksum + found.id + floor(found.x + found.y)
    end
  end
end
print(string.format("%d %d", hits, checksum))
