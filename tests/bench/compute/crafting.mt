// Small maps with string keys: players gather, craft and sell, and items come and go. Size: turns.
// small: 3000
// out: 752 1587
let TURNS = len(args()) > 0 ? num(args()[0]) : 2000000
let PLAYERS = 50
let MATERIALS = ["wood", "stone", "iron", "herb", "hide", "coal"]

var rng = 12345
fn rand(n) {
  rng = rng * 16807 % 2147483647
  return rng % n
}

struct Recipe { product, needs, price }

let RECIPES = [
  Recipe("plank", ["wood": 2], 1),
  Recipe("steel", ["iron": 2, "coal": 1], 5),
  Recipe("potion", ["herb": 3], 4),
  Recipe("sword", ["steel": 1, "plank": 1, "hide": 1], 20),
  Recipe("oven", ["stone": 4, "coal": 1], 9),
]

fn give(bag, item, count) { bag[item] = (bag[item] || 0) + count }

fn take(bag, item, count) {
  let left = bag[item] - count
  if left > 0 { bag[item] = left } else { remove(bag, item) }
}

fn can_craft(bag, recipe) {
  for item, count in recipe.needs {
    if (bag[item] || 0) < count { return false }
  }
  return true
}

let bags = []
repeat PLAYERS { push(bags, [:]) }

var crafted = 0
var gold = 0
for turn in 0..TURNS {
  let bag = bags[turn % PLAYERS]
  give(bag, MATERIALS[rand(6)], 1)
  let recipe = RECIPES[rand(5)]
  if can_craft(bag, recipe) {
    for item, count in recipe.needs { take(bag, item, count) }
    give(bag, recipe.product, 1)
    crafted += 1
  } else if turn % 7 == 0 && contains(bag, recipe.product) {
    gold += bag[recipe.product] * recipe.price
    remove(bag, recipe.product)
  }
}
print(crafted, gold)
