// An empty race, a race with oneself and a race with what is no task each fail.
spawn { race([]) } // error
spawn { race(spawn { sleep 1 }, current()) } // error
spawn { race(spawn { sleep 1 }, 5) } // error
// err: at least one task
// err: cannot race itself
// err: the number 5
