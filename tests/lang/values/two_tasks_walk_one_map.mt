// Each walk keeps its own place across pauses.
let m = [1: 0, 2: 0, 3: 0, 4: 0]
fn walk(gap) { let seen = []; for key in m { push(seen, key); sleep gap frames }; return seen }
let walks = [spawn walk(1), spawn walk(3)]
sleep 2 frames
remove(m, 2)
m[5] = 0
print(join walks) // out: [[1, 2, 3, 4, 5], [1, 3, 4, 5]]
