// The message shows a built-in's parameters.
sort([2, 1], nil, 3) // error // err: it is sort(a, less = nil)
concat() // error // err: it is concat(array, sep = "")
