// With no arguments, lists the cases. With CASE SIZE, prints the seconds that one takes for each
// unit of its size, which should hardly depend on the size.
import "growth/case.mt" as case
import "growth/values.mt" as value_cases
import "growth/strings.mt" as string_cases
import "growth/tasks.mt" as task_cases

extern fn clock()

fn time_once(prepare, size) {
  let work = prepare(size)
  let start = clock()
  work()
  return clock() - start
}

if len(args()) == 0 {
  for name in case.all { print(name) }
} else {
  let size = num(args()[1])
  let deadline = clock() + 0.1
  var best = INF
  repeat 5 {
    // What a case spawns ends with this task.
    best = min(best, join spawn time_once(case.all[args()[0]], size))
    if clock() > deadline { break }
  }
  print("seconds", best / size)
}
