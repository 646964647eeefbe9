// Without a `less` function, `sort` names two items that it cannot compare.
spawn { sort([1, 2, "a"]) } // err: not the number 1 and the string "a"
spawn { sort([nil, 1]) } // err: not nil and the number 1
// fails
