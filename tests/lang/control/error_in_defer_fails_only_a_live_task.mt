// An error in a `defer` block fails a task that had not ended, and leaves an ended one as it was.
let live = spawn { if true { defer { error("one") } }; print("never") } // error
let returned = spawn { defer { error("two") }; return 7 } // error
print(join [live, returned], status(live), status(returned)) // out: [nil, 7] failed done
