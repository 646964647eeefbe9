-- Small maps with string keys: players gather, craft and sell, and items come and go. Size: turns.
local TURNS = tonumber(... or 2000000)
local PLAYERS = 50
local MATERIALS = { "wood", "stone", "iron", "herb", "hide", "coal" }
local next = next

local rng = 12345
local function rand(n)
  rng = rng * 16807 % 2147483647
  return rng % n
end

local RECIPES = {
  { product = "plank", needs = { wood = 2 }, price = 1 },
  { product = "steel", needs = { iron = 2, coal = 1 }, price = 5 },
  { product = "potion", needs = { herb = 3 }, price = 4 },
  { product = "sword", needs = { steel = 1, plank = 1, hide = 1 }, price = 20 },
  { product = "oven", needs = { stone = 4, coal = 1 }, price = 9 },
}

local function give(bag, item, count) bag[item] = (bag[item] or 0) + count end

local function take(bag, item, count)
  local left = bag[item] - count
  bag[item] = left > 0 and left or nil
end

local function can_craft(bag, recipe)
  for item, count in next, recipe.needs do
    if (bag[item] or 0) < count then return false end
  end
  return true
end

local bags = {}
for i = 1, PLAYERS do bags[i] = {} end

local crafted, gold = 0, 0
for turn = 0, TURNS - 1 do
  local bag = bags[turn % PLAYERS + 1]
  give(bag, MATERIALS[rand(6) + 1], 1)
  local recipe = RECIPES[rand(5) + 1]
  if can_craft(bag, recipe) then
    for item, count in next, recipe.needs do take(bag, item, count) end
    give(bag, recipe.product, 1)
    crafted = crafted + 1
  elseif turn % 7 == 0 and bag[recipe.product] then
    gold = gold + bag[recipe.product] * recipe.price
    bag[recipe.product] = nil
  end
end
print(string.format("%d %d", crafted, gold))
