// What every part of the library needs from the C compiler.
#ifndef MT_BASE_COMMON_H
#define MT_BASE_COMMON_H

#include "mtvm.h"

#include <assert.h>
#include <string.h>

#if __STDC_VERSION__ < 202311L || (defined(__GNUC__) && !defined(__clang__) && __GNUC__ < 16)
#error "MT is C23: compile it with -std=c23, and GCC 16 or Clang 22 or later"
#endif

// Values are boxed in NaNs, and every operation must round as it is written.
#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || \
    defined(__NO_SIGNED_ZEROS__) || defined(_M_FP_FAST) || __FINITE_MATH_ONLY__
#error "MT needs exact floating point: add -fno-fast-math -ffp-contract=off, or /fp:precise"
#endif

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define MT_ASAN
#endif
#elifdef __SANITIZE_ADDRESS__
#define MT_ASAN
#endif

// With a sanitizer, inlining makes the interpreter take many minutes to compile. Without the
// optimiser, it makes its stack frame huge.
#if defined(__GNUC__) && (defined(MT_ASAN) || defined(__SANITIZE_THREAD__))
#define ALWAYS_INLINE static __attribute__((noinline, unused))
#elif defined(__GNUC__) && defined(__OPTIMIZE__)
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define BUILT_FOR_SPEED
#else
#define ALWAYS_INLINE static inline
#endif

#ifdef __GNUC__
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define PREFETCH(address) __builtin_prefetch(address)
#define NEVER_INLINE __attribute__((noinline))
#else
#define LIKELY(condition) (condition)
#define UNLIKELY(condition) (condition)
#define PREFETCH(address) ((void)(address))
#define NEVER_INLINE
#endif

enum { CACHE_LINE = 64 };

// The bytes need not all be there.
ALWAYS_INLINE void prefetch_bytes(const void *start, size_t size) {
  for (size_t at = 0; at < size; at += CACHE_LINE) PREFETCH((void *)((uintptr_t)start + at));
}

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define SMALLER(a, b) ((a) < (b) ? (a) : (b))
#define LARGER(a, b) ((a) > (b) ? (a) : (b))

// The struct of type `Type` whose field `field` is at `pointer`.
#define OWNER_OF(pointer, Type, field) ((Type *)(void *)((char *)(pointer) - offsetof(Type, field)))

// Bytes that someone else owns.
typedef struct {
  const char *bytes;
  size_t size;
} Text;

static inline Text text_of(const char *terminated) {
  return (Text){terminated, strlen(terminated)};
}

static inline bool text_equals(Text a, Text b) {
  return a.size == b.size && (a.size == 0 || memcmp(a.bytes, b.bytes, a.size) == 0);
}

#endif
