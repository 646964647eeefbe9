// Strings and maps: build words from syllables, count them and their endings, and read them back. Size: words.
// small: 5000
// out: 2608 107 19 3499937
let COUNT = len(args()) > 0 ? num(args()[0]) : 1500000
let SYLLABLES = ["ka", "ri", "to", "men", "sha", "lu", "o", "zen", "pi", "dor", "ne", "qua", "vi", "an", "bel", "su"]

var rng = 12345
fn rand(n) {
  rng = rng * 16807 % 2147483647
  return rng % n
}

fn make_word() {
  var word = SYLLABLES[rand(16)]
  repeat rand(4) { word += SYLLABLES[rand(16)] }
  return word
}

fn tally(counts, key) {
  counts[key] = (counts[key] || 0) + 1
}

fn letter_sum(word) {
  var sum = 0
  for ch in word { sum += ord(ch) }
  return sum
}

let words = [:]
let endings = [:]
repeat COUNT {
  let word = make_word()
  tally(words, word)
  tally(endings, slice(word, -3))
}

var checksum = 0
var echoes = 0
for word, count in words {
  checksum += letter_sum(word) * count + endings[slice(word, -3)]
  if contains(words, word + word) { echoes += 1 }
}
print(len(words), len(endings), echoes, checksum)
