// Only a sleep straight after a sleep counts from its deadline.
// flags: --fps 10
sleep 0.15; sleep 0.15
print(frame()) // out: 3
sleep 0.15; yield; sleep 0.15
print(frame()) // out: 8
