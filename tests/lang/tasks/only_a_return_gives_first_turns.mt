// The unstarted children of a task that fails or is cancelled never run.
var child
join spawn { child = spawn print("never"); cancel(current()) }
print(status(child)) // out: cancelled
join spawn { child = spawn print("never"); error("boom") } // error
print(status(child)) // out: cancelled
