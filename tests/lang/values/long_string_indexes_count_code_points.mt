// Indexing, slicing, searching and `for` agree all along a string of characters of every size.
let letters = ["a", "é", "日", "😀", "\0"]
var s = ""
for i in 0..1000 { s += letters[i % 5] }
var wrong = 0
for i in 999..-1 by -1 { if s[i] != letters[i % 5] { wrong += 1 } }
for i, ch in s { if ch != letters[i % 5] { wrong += 1 } }
print(len(s), wrong, slice(s, 996, 999), find(s + "end", "end")) // out: 1000 0 é日😀 1000
print(s[1000]) // error
// err: index 1000 is out of range for a string of length 1000
