// A value is eight bytes: a double, or a NaN that no arithmetic makes, with a tag and a pointer.
#ifndef MT_RUNTIME_VALUE_H
#define MT_RUNTIME_VALUE_H

#include "base/arithmetic.h"

typedef mt_value Value;
typedef struct Object Object;

// The top 16 bits. Anything lower is a number.
typedef enum {
  TAG_STRING = 0xfff9,
  TAG_ARRAY,
  TAG_MAP,
  TAG_INSTANCE,
  TAG_CLOSURE,
  TAG_OTHER, // any other object: its header says which
  TAG_SIMPLE,
} Tag;

enum { TAG_SHIFT = 48 };

// Simple values count down from all ones, so that machine code can hold them as small numbers.
#define SIMPLE_VALUE(n) ((Value){UINT64_MAX - (n)})
#define NIL SIMPLE_VALUE(0)
#define FALSE_VALUE SIMPLE_VALUE(1)
#define TRUE_VALUE SIMPLE_VALUE(2)

// In a global whose declaration has not run, and in a parameter that was left out.
#define UNSET SIMPLE_VALUE(3)

// An operation gives one of these in place of its result to interrupt the running task.
#define FAILED SIMPLE_VALUE(4)      // The VM holds the message.
#define NO_MEMORY SIMPLE_VALUE(5)   // Nothing has changed. Collect, and try once more.
#define PAUSE_AFTER SIMPLE_VALUE(6) // The result is nil, but other tasks run first.
#define SWITCH_TASK SIMPLE_VALUE(7) // This task, if it is still there, goes on at its saved `pc`.

// The only NaN that is ever stored.
#define NAN_VALUE ((Value){0x7ff8000000000000U})

static inline bool is_same(Value a, Value b) { return a.bits == b.bits; }
static inline bool is_nil(Value value) { return is_same(value, NIL); }
static inline bool is_unset(Value value) { return is_same(value, UNSET); }
static inline bool is_truthy(Value value) { return value.bits < FALSE_VALUE.bits; }
static inline bool is_bool(Value value) { return value.bits - TRUE_VALUE.bits <= 1; }
static inline Value bool_value(bool truth) { return (Value){FALSE_VALUE.bits - truth}; }

static inline bool is_interruption(Value value) {
  return value.bits - SWITCH_TASK.bits <= FAILED.bits - SWITCH_TASK.bits;
}

static inline bool is_number(Value value) { return value.bits >> TAG_SHIFT < TAG_STRING; }

typedef union {
  uint64_t bits;
  double number;
} NumberBits;

// Gives NaN for what is no number, so arithmetic can compute first and check afterwards.
static inline double as_number(Value value) { return (NumberBits){.bits = value.bits}.number; }

// The same, but it lets a compiler load straight into a floating-point register.
static inline double number_at(const Value *value) {
  double number;
  memcpy(&number, value, sizeof number);
  return number;
}

// The number must not be NaN.
static inline Value real_value(double number) {
  return (Value){(NumberBits){.number = number}.bits};
}

static inline Value number_value(double number) {
  return LIKELY(number == number) ? real_value(number) : NAN_VALUE;
}

// Gives false unless the number is whole, not negative and below `limit`, which is at most 2^63.
ALWAYS_INLINE bool whole_below(double number, uint64_t limit, uint64_t *whole) {
  *whole = (uint64_t)whole_part(number);
  return LIKELY(*whole < limit) && LIKELY(!islessgreater((double)(int64_t)*whole, number));
}

// A whole number from 0 up to 2^63 as an integer. Any other value gives UINT64_MAX.
static inline uint64_t as_index(Value value) {
  uint64_t whole;
  return whole_below(as_number(value), UINT64_C(1) << 63, &whole) ? whole : UINT64_MAX;
}

static inline bool is_int32(double number) {
  return number >= INT32_MIN && number <= INT32_MAX && (int32_t)number == number;
}

static inline bool has_tag(Value value, Tag tag) { return value.bits >> TAG_SHIFT == tag; }

static inline bool is_object(Value value) {
  return (value.bits >> TAG_SHIFT) - TAG_STRING < TAG_SIMPLE - TAG_STRING;
}

static inline void *as_pointer(Value value) {
  return (void *)(uintptr_t)(value.bits & (UINT64_MAX >> (64 - TAG_SHIFT)));
}

// `has_tag` and `as_pointer` at once, in fewer machine instructions.
ALWAYS_INLINE bool untag(Value value, Tag tag, Object **object) {
  uint64_t turned = value.bits << (64 - TAG_SHIFT) | value.bits >> TAG_SHIFT;
  if (UNLIKELY((uint16_t)turned != tag)) return false;
  *object = (Object *)(uintptr_t)(turned >> (64 - TAG_SHIFT));
  assert(*object);
  return true;
}

static inline Value tagged_value(Tag tag, const void *object) {
  return (Value){(uint64_t)tag << TAG_SHIFT | (uintptr_t)object};
}

#endif
