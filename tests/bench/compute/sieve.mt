// Array reads and writes in tight loops: the sieve of Eratosthenes up to about 50,000. Size: repetitions.
// small: 1
// out: 121013308
let ROUNDS = len(args()) > 0 ? num(args()[0]) : 650
let LIMIT = 50000

fn sum_of_primes(prime, limit) {
  for i in 2..limit { prime[i] = true }
  var sum = 0
  for i in 2..limit {
    if prime[i] {
      sum += i
      for multiple in i * i..limit by i { prime[multiple] = false }
    }
  }
  return sum
}

let flags = array(LIMIT, false)
var checksum = 0
for i in 0..ROUNDS { checksum += sum_of_primes(flags, LIMIT - i % 100) }
print(checksum)
