// Sleeps in seconds: turrets aim, fire a burst and reload, each at its own pace. Size: turrets.
// small: 50
// out: 7002 5910 2909884
let COUNT = len(args()) > 0 ? num(args()[0]) : 15000
let BURSTS = 30

var rng = 12345
fn rand(n) {
  rng = rng * 16807 % 2147483647
  return rng % n
}

struct Turret { burst, interval, reload, heat = 0 }

var shots = 0
var checksum = 0

fn defend(turret) {
  repeat BURSTS {
    sleep 0.25
    repeat turret.burst {
      shots += 1
      turret.heat += 2
      sleep turret.interval
    }
    checksum += turret.heat + frame()
    turret.heat = floor(turret.heat / 2)
    sleep turret.reload
  }
}

repeat COUNT { spawn defend(Turret(2 + rand(5), (5 + rand(16)) / 100, (5 + rand(21)) / 10)) }
join
print(frame(), shots, checksum)
