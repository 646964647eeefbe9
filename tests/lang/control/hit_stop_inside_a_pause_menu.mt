// A task stays frozen until its own pauses and those of its ancestors are all over.
let world = spawn { sleep INF }
let hero = spawn { sleep 2 frames; print("hero", frame()); cancel(world) } in world
yield
pause(hero); yield
pause(world); yield
resume(hero); resume(hero)
print(status(hero)) // out: paused
yield
resume(world) // out: hero 5
