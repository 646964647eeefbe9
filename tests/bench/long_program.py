"""Writes a long program in MT and its twin in Lua, line for line, to time the compilers."""

from string import Template

MT_SECTION = Template("""\
// Enemy $n.
let SPEED_$n = $speed
fn damage_$n(unit, power) {
  var total = power * SPEED_$n + $n
  for i in 0..3 {
    if unit.hp > i * $speed && total < 500 {
      total += unit.x * 0.5 - i
    } else {
      unit.hp = max(unit.hp - 1, 0)
    }
  }
  return floor(total) % 1000
}
fn act_$n(unit) {
  let path = [unit.x, unit.y, $n]
  while unit.x < path[2] { unit.x += SPEED_$n; yield }
  unit.name = "enemy $n of " + unit.name
  return damage_$n(unit, len(path)) + damage_$earlier(unit, 2)
}

""")

LUA_SECTION = Template("""\
-- Enemy $n.
SPEED_$n = $speed
function damage_$n(unit, power)
  local total = power * SPEED_$n + $n
  for i = 0, 2 do
    if unit.hp > i * $speed and total < 500 then
      total = total + (unit.x * 0.5 - i)
    else
      unit.hp = math.max(unit.hp - 1, 0)
    end
  end
  return math.floor(total) % 1000
end
function act_$n(unit)
  local path = { unit.x, unit.y, $n }
  while unit.x < path[3] do unit.x = unit.x + SPEED_$n; coroutine.yield() end
  unit.name = "enemy $n of " .. unit.name
  return damage_$n(unit, #path) + damage_$earlier(unit, 2)
end

""")

MT_END = Template("""\
struct Unit { x, y, hp, name }
print(act_$n(Unit(1e6, 0, 9, "many")))
""")

LUA_END = Template("""\
print(act_$n({ x = 1e6, y = 0, hp = 9, name = "many" }))
""")


def write(section: Template, end: Template, lines: int) -> str:
    count = lines // section.template.count("\n")
    sections = (section.substitute(n=n, earlier=n // 2, speed=1 + n % 7) for n in range(count))
    return "".join(sections) + end.substitute(n=count - 1)


def in_mt(lines: int) -> str:
    return write(MT_SECTION, MT_END, lines)


def in_lua(lines: int) -> str:
    return write(LUA_SECTION, LUA_END, lines)
