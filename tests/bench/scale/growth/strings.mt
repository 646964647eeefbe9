import "case.mt" as case

struct Label { text }

var journal = ""

fn repeated(piece, count) { return concat(array(count, piece)) }

fn add_cases(kind, letter) {
  let text = fn(size) => repeated(letter, size)
  let words = fn(size) => repeated(letter + letter + letter + ",", size / 4)
  let pair = fn(size) => [text(size), text(size)]
  let near_miss = fn(size) => [text(size), text(size / 2) + "!"]

  case.whole("${kind}: s += x", fn(size) => size, fn(size) {
    var s = ""
    repeat size { s += letter }
  })
  case.whole("${kind}: s += x, reading len and the end", fn(size) => size, fn(size) {
    var s = ""
    repeat size {
      s += letter
      assert(s[len(s) - 1] == letter)
    }
  })
  case.each("${kind}: global += x", fn(size) { journal = "" }, fn(unused, i) { journal += letter })
  case.each("${kind}: field += x", fn(size) => Label(""), fn(label, i) { label.text += letter })
  case.each("${kind}: s = s + x + y", fn(size) => Label(""), fn(label, i) { label.text = label.text + letter + "," })
  case.each("${kind}: s = \"\${s}x\"", fn(size) => Label(""), fn(label, i) { label.text = "${label.text}${letter}" })
  case.each("${kind}: s = x + s", fn(size) => Label(""), fn(label, i) { label.text = letter + label.text })
  case.each("${kind}: s = slice(s, 1)", fn(size) => Label(text(size)), fn(label, i) { label.text = slice(label.text, 1) })

  case.each("${kind}: len", text, fn(s, i) => len(s))
  case.each("${kind}: index forwards", text, fn(s, i) => s[i])
  case.each("${kind}: index backwards", text, fn(s, i) => s[len(s) - 1 - i])
  case.each("${kind}: index from both ends", text, fn(s, i) => s[i] == s[len(s) - 1 - i])
  case.each("${kind}: index in scattered order", text, fn(s, i) => s[case.scatter(i, len(s))])
  case.each("${kind}: index two strings in turn", pair, fn(two, i) => two[0][i] == two[1][i])
  case.each("${kind}: short slice", text, fn(s, i) => slice(s, i, i + 4))
  case.each("${kind}: starts_with", text, fn(s, i) => starts_with(s, letter))
  case.each("${kind}: ends_with", text, fn(s, i) => ends_with(s, letter))
  case.each("${kind}: find, at the start", text, fn(s, i) => find(s, letter))
  case.each("${kind}: ord and chr", text, fn(s, i) => chr(ord(s[i])))
  case.each("${kind}: one long key", fn(size) => [text(size), [:]], fn(both, i) { both[1][both[0]] = i })

  case.whole("${kind}: for", text, fn(s) { for ch in s { } })
  case.whole("${kind}: ==", pair, fn(two) => two[0] == two[1])
  case.whole("${kind}: <", pair, fn(two) => two[0] < two[1])
  case.whole("${kind}: contains", words, fn(s) => contains(s, "!"))
  case.whole("${kind}: find, a long near miss", near_miss, fn(two) => find(two[0], two[1]))
  case.whole("${kind}: split", words, fn(s) => split(s, ","))
  case.whole("${kind}: split into characters", text, fn(s) => split(s, ""))
  case.whole("${kind}: replace", words, fn(s) => replace(s, ",", ", "))
  case.whole("${kind}: concat", fn(size) => array(size, letter), concat)
  case.whole("${kind}: trim", fn(size) => repeated(" ", size) + letter + repeated(" ", size), trim)
  case.whole("${kind}: upper", text, upper)
  case.whole("${kind}: lower", text, lower)
}

add_cases("ASCII", "a")
add_cases("non-ASCII", "あ")
case.whole("num: many digits", fn(size) => "0." + repeated("3", size), num)
