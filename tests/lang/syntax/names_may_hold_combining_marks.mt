// After its first letter a name may hold marks and digits of any script.
let गति१ = 2
let ความเร็ว = 3
let x軸 = 4
print(गति१ * ความเร็ว * x軸) // out: 24
