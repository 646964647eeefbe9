// Empty strings, separators at the ends, overlapping matches and long patterns.
print(split("", ","), split(",a,", ","), split("", ""), split("é日", "")) // out: [""] ["", "a", ""] [] ["é", "日"]
print(replace("aaa", "aa", "b"), find("abc", ""), contains("", ""), concat([])  == "") // out: ba 0 true true
let run = concat(array(50, "é"))
print(find(run + run + "!", run + "!"), find(run, run + "!")) // out: 50 nil
print(upper("éa{"), trim("\u{3000} a\u{a0}"), num("\u{3000}12 "), num("")) // out: éA{ a 12 nil
