// Building strings: format the lines of a combat log, with health bars, and join them into pages. Size: pages.
// small: 20
// out: 33648 1511
let PAGES = len(args()) > 0 ? num(args()[0]) : 8000
let LINES = 40
let NAMES = ["Aria", "Borin", "the goblin", "Cass", "the cave troll", "Dunn", "a bat", "Elowen"]
let VERBS = ["hits", "slashes", "burns", "bites"]

var rng = 12345
fn rand(n) {
  rng = rng * 16807 % 2147483647
  return rng % n
}

fn health_bar(hp) {
  var bar = "["
  for i in 0..10 { bar += i * 10 < hp ? "#" : "-" }
  return bar + "]"
}

fn describe(turn) {
  let attacker = NAMES[rand(8)]
  let verb = VERBS[rand(4)]
  let victim = NAMES[rand(8)]
  let damage = rand(250)
  var line = "Turn ${turn}: ${attacker} ${verb} ${victim} for ${damage}"
  if damage > 200 { line = upper(line) + "!" }
  if damage % 4 == 0 { line += " " + health_bar(rand(100)) }
  return line
}

var characters = 0
var checksum = 0
for number in 0..PAGES {
  let lines = []
  for i in 0..LINES { push(lines, describe(number * LINES + i)) }
  let page = concat(lines, "\n")
  characters += len(page)
  checksum += ord(page[rand(len(page))])
}
print(characters, checksum)
