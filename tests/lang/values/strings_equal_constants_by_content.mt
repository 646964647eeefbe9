fn name(x) {
  if x == "flee" { return 1 }
  if x == "" { return 2 }
  if x != "fled" { return 0 }
  return 3
}
let long = concat(array(100, "fl"))
print(name("flee"), name("fl" + lower("EE")), name(slice("a", 1)), name("fl" + lower("ED"))) // out: 1 1 2 3
print(name("free"), name("flee!"), name(long), name(4), name(nil), name(["flee"])) // out: 0 0 0 0 0 0
