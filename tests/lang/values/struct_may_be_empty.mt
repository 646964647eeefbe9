// A struct may have no members, in a program that has none at all.
struct Marker { }
print(Marker() == Marker()) // out: false
