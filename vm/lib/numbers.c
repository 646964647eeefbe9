// Mathematics and random numbers.
#include "base/arithmetic.h"
#include "base/elementary.h"
#include "base/number_text.h"
#include "lib/library.h"
#include "runtime/text.h"

#define OF_ONE_NUMBER(name, cost, result) \
  BUILTIN(name) {                         \
    EXPECT_NUMBER(0);                     \
    charge(&vm->budget, cost);            \
    double x = as_number(args[0]);        \
    return number_value(result);          \
  }

#define OF_TWO_NUMBERS(name, cost, function)                               \
  BUILTIN(name) {                                                          \
    EXPECT_NUMBER(0);                                                      \
    charge(&vm->budget, cost);                                             \
    EXPECT_NUMBER(1);                                                      \
    return number_value(function(as_number(args[0]), as_number(args[1]))); \
  }

// Those that the interpreter runs itself must cost nothing here, as they do there.
OF_ONE_NUMBER(abs, 0, fabs(x))
OF_ONE_NUMBER(floor, 0, number_floor(x))
OF_ONE_NUMBER(ceil, 1, ceil(x))
OF_ONE_NUMBER(round, 1, round(x))
OF_ONE_NUMBER(sign, 1, x > 0 ? 1 : x < 0 ? -1 : x)
OF_ONE_NUMBER(sqrt, 0, sqrt(x))
OF_ONE_NUMBER(sin, 0, mt_math_sin(x))
OF_ONE_NUMBER(cos, 0, mt_math_cos(x))
OF_ONE_NUMBER(tan, 8, mt_math_tan(x))
OF_ONE_NUMBER(asin, 8, mt_math_asin(x))
OF_ONE_NUMBER(acos, 8, mt_math_acos(x))
OF_ONE_NUMBER(exp, 2, mt_math_exp(x))
OF_ONE_NUMBER(log, 4, mt_math_log(x))
OF_ONE_NUMBER(rad, 1, (NUMBER_PI / 180) * x)
OF_ONE_NUMBER(deg, 1, (180 / NUMBER_PI) * x)
OF_TWO_NUMBERS(atan2, 4, mt_math_atan2)
OF_TWO_NUMBERS(pow, 8, mt_math_pow)
OF_TWO_NUMBERS(hypot, 1, mt_math_hypot)

#define EXPECT_ALL_NUMBERS() \
  for (int i = 0; i < count; i++) EXPECT_NUMBER(i)

BUILTIN(min) {
  EXPECT_ALL_NUMBERS();
  double least = as_number(args[0]);
  for (int i = 1; i < count; i++) least = number_min(least, as_number(args[i]));
  return number_value(least);
}

BUILTIN(max) {
  EXPECT_ALL_NUMBERS();
  double most = as_number(args[0]);
  for (int i = 1; i < count; i++) most = number_max(most, as_number(args[i]));
  return number_value(most);
}

#define OF_THREE_NUMBERS(name, function)                                                       \
  BUILTIN(name) {                                                                              \
    EXPECT_ALL_NUMBERS();                                                                      \
    return number_value(function(as_number(args[0]), as_number(args[1]), as_number(args[2]))); \
  }

OF_THREE_NUMBERS(clamp, number_clamp)
OF_THREE_NUMBERS(lerp, number_lerp)

BUILTIN(fixed) {
  EXPECT_NUMBER(0);
  EXPECT(1, as_index(args[1]) <= MAX_FIXED_DIGITS, "a whole number from 0 to 100");
  char space[FIXED_TEXT_SIZE];
  Text text = mt_number_fixed(as_number(args[0]), (int)as_index(args[1]), space);
  charge(&vm->budget, COST_OF_SLOW_NUMBER / 4 + text.size * 4);
  return mt_string_new(vm, text);
}

static uint64_t rotate_left(uint64_t word, int bits) { return word << bits | word >> (64 - bits); }

// xoshiro256**.
static double draw(uint64_t state[4]) {
  uint64_t drawn = rotate_left(state[1] * 5, 7) * 9;
  uint64_t shifted = state[1] << 17;
  state[2] ^= state[0];
  state[3] ^= state[1];
  state[1] ^= state[2];
  state[0] ^= state[3];
  state[2] ^= shifted;
  state[3] = rotate_left(state[3], 45);
  return (double)(int64_t)(drawn >> 11) * 0x1p-53;
}

BUILTIN(random) {
  EXPECT_ALL_NUMBERS();
  double low = count == 2 ? as_number(args[0]) : 0;
  double high = count > 0 ? as_number(args[count - 1]) : 1;
  return number_value(low + (high - low) * draw(vm->random));
}

BUILTIN(random_int) {
  Value drawn = mt_builtin_random(vm, args, count);
  return is_interruption(drawn) ? drawn : number_value(number_floor(as_number(drawn)));
}

// A whole number is taken modulo 2^64, as `--seed` takes it; any other by its bits.
BUILTIN(seed) {
  EXPECT_NUMBER(0);
  double number = as_number(args[0]);
  uint64_t seed = args[0].bits;
  if (isfinite(number) && floor(number) == number) {
    seed = (uint64_t)fmod(fabs(number), 0x1p64);
    if (number < 0) seed = 0 - seed;
  }
  mt_vm_seed(vm, seed);
  return NIL;
}
