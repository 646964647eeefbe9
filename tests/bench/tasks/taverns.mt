// Requests and replies: patrons queue their orders, and cooks take some seconds and ring back. Size: taverns.
// small: 2
// out: 5739 333 24821
let COUNT = len(args()) > 0 ? num(args()[0]) : 900
let PATRONS = 8
let COOKS = 3
let MEALS = 80

struct Dish { name, cooking, eating, price }
struct Order { dish, ready }
struct Tavern { id, orders, sold = [:], till = 0 }

let MENU = [
  Dish("ale", 0.1, 0.4, 2),
  Dish("bread", 0.15, 0.25, 1),
  Dish("stew", 0.5, 0.75, 6),
  Dish("pie", 0.35, 0.5, 5),
  Dish("roast", 0.8, 1, 12),
]

var complaints = 0
var checksum = 0

fn cook(tavern) {
  loop {
    let order = wait tavern.orders
    let dish = order.dish
    sleep dish.cooking
    tavern.sold[dish.name] = (tavern.sold[dish.name] || 0) + 1
    emit(order.ready, dish.price)
  }
}

fn dine(tavern, seat) {
  let bell = signal()
  var appetite = tavern.id * 13 + seat * 7
  sleep 0.05 * (seat + 1)
  repeat MEALS {
    appetite = (appetite * 17 + 5) % 1009
    let dish = MENU[appetite % len(MENU)]
    let asked = frame()
    emit(tavern.orders, Order(dish, bell))
    let bill = wait bell
    let waited = frame() - asked
    if waited > 45 { complaints += 1 }
    tavern.till += bill + max(0, 3 - floor(waited / 15))
    sleep dish.eating
  }
}

fn run_tavern(id) {
  let tavern = Tavern(id, queue())
  let patrons = []
  for seat in 0..PATRONS { push(patrons, spawn dine(tavern, seat)) }
  repeat COOKS { spawn cook(tavern) }
  join patrons
  checksum += tavern.till + frame()
  for name, count in tavern.sold { checksum += len(name) * count }
}

for id in 0..COUNT { spawn run_tavern(id) }
join
print(frame(), complaints, checksum)
