// A task that returns ends before the descendants that it takes with it.
let leader = spawn { sleep 2 frames; return "arrived" }
let follower = spawn { sleep INF } in leader
print(race(follower, leader), status(follower)) // out: arrived cancelled
