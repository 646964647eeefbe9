// `frames`, `frame`, `by` and `as` are ordinary names, and any keyword may name a member.
let frames = 2
let by = 2
let as = 6
for i in by..as by by { sleep frames frames }
print(frame()) // out: 4
struct Clip {
  in, loop = false
  fn repeat(n) { return self.in * n }
}
let clip = Clip(3)
clip.loop = true
print(clip, clip.repeat(2)) // out: Clip(in: 3, loop: true) 6
