// A deadline already past counts as now, so a later sleep is not cut short by more than a frame.
// flags: --fps 10
repeat 20 { sleep 0.001 }
print(frame()) // out: 20
sleep 1
print(frame()) // out: 29
