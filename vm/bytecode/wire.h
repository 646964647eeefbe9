// How numbers and text lie in MT's files, and the envelope that shows a file to be whole.
#ifndef MT_BYTECODE_WIRE_H
#define MT_BYTECODE_WIRE_H

#include "base/buffer.h"

// Why bytes were refused. `problem` is a constant string.
typedef struct {
  mt_result result;
  const char *problem;
} Verdict;

#define VERDICT_OK ((Verdict){MT_OK, nullptr})
#define VERDICT_NO_MEMORY ((Verdict){MT_ERROR_MEMORY, "out of memory"})

static inline Verdict verdict_malformed(const char *problem) {
  return (Verdict){problem ? MT_ERROR_FORMAT : MT_OK, problem};
}

// Little-endian. Compilers make one move of each.
static inline uint64_t word_at(const void *bytes) {
  const uint8_t *b = bytes;
  return (uint64_t)b[0] | (uint64_t)b[1] << 8 | (uint64_t)b[2] << 16 | (uint64_t)b[3] << 24 |
         (uint64_t)b[4] << 32 | (uint64_t)b[5] << 40 | (uint64_t)b[6] << 48 | (uint64_t)b[7] << 56;
}

static inline void set_word_at(void *bytes, uint64_t word) {
  const uint8_t b[8] = {(uint8_t)word,         (uint8_t)(word >> 8),  (uint8_t)(word >> 16),
                        (uint8_t)(word >> 24), (uint8_t)(word >> 32), (uint8_t)(word >> 40),
                        (uint8_t)(word >> 48), (uint8_t)(word >> 56)};
  memcpy(bytes, b, sizeof b);
}

// ---- Writing

enum { MAX_COUNT_SIZE = 10 };

// Seven bits to a byte, lowest first, with the top bit set in all but the last.
static inline void write_count(Buffer *out, uint64_t count) {
  if (!buffer_reserve(out, MAX_COUNT_SIZE)) return;
  char *next = out->bytes + out->size;
  for (; count >= 0x80; count >>= 7) *next++ = (char)(count | 0x80);
  *next++ = (char)count;
  out->size = (uint32_t)(next - out->bytes);
}

// As a count, with the sign in the lowest bit.
static inline void write_signed(Buffer *out, int64_t number) {
  uint64_t doubled = (uint64_t)number * 2;
  write_count(out, number < 0 ? ~doubled : doubled);
}

static inline void write_word(Buffer *out, uint64_t word) {
  char bytes[8];
  set_word_at(bytes, word);
  buffer_add(out, bytes, sizeof bytes);
}

static inline void write_text(Buffer *out, Text text) {
  write_count(out, text.size);
  buffer_add_text(out, text);
}

// ---- Reading

// After the first problem every read gives zero, so a caller checks once, when it has finished.
typedef struct {
  const uint8_t *next, *end;
  Verdict verdict;
} Reader;

static inline Reader reader_of(Text bytes) {
  return (Reader){(const uint8_t *)bytes.bytes, (const uint8_t *)bytes.bytes + bytes.size,
                  VERDICT_OK};
}

static inline size_t reader_left(const Reader *in) { return (size_t)(in->end - in->next); }
static inline bool reader_ok(const Reader *in) { return in->verdict.result == MT_OK; }

static inline void reader_stop(Reader *in, Verdict verdict) {
  if (reader_ok(in)) in->verdict = verdict;
  in->next = in->end;
}

static inline void reader_require(Reader *in, bool condition, const char *problem) {
  if (UNLIKELY(!condition)) reader_stop(in, verdict_malformed(problem));
}

uint64_t mt_read_long_count(Reader *in);

static inline uint64_t read_count(Reader *in) {
  if (LIKELY(in->next < in->end && *in->next < 0x80)) return *in->next++;
  return mt_read_long_count(in);
}

static inline uint32_t read_below(Reader *in, uint64_t limit) {
  uint64_t count = read_count(in);
  if (LIKELY(count < limit && count <= UINT32_MAX)) return (uint32_t)count;
  reader_stop(in, verdict_malformed("it holds a number that is out of range"));
  return 0;
}

// How many items follow, each of a byte or more: so a small file cannot ask for much memory.
static inline uint32_t read_length(Reader *in) {
  uint32_t length = read_below(in, INT32_MAX);
  reader_require(in, length <= reader_left(in), "it holds a list that runs past its end");
  return reader_ok(in) ? length : 0;
}

static inline int64_t read_signed(Reader *in) {
  uint64_t count = read_count(in);
  return count & 1 ? -(int64_t)(count >> 1) - 1 : (int64_t)(count >> 1);
}

static inline uint64_t read_word(Reader *in) {
  reader_require(in, reader_left(in) >= 8, "it ends in the middle of a number");
  if (!reader_ok(in)) return 0;
  in->next += 8;
  return word_at(in->next - 8);
}

static inline Text read_text(Reader *in) {
  uint32_t size = read_length(in);
  in->next += size;
  return (Text){(const char *)in->next - size, size};
}

// ---- The envelope: four bytes of magic, the version, the size of the contents, their checksum.

enum { MAGIC_SIZE = 4, ENVELOPE_SIZE_AT = 8, ENVELOPE_CHECKSUM_AT = 16, ENVELOPE_SIZE = 24 };

typedef struct {
  char magic[MAGIC_SIZE];
  uint32_t version;
  const char *other_kind; // the problem with a file that lacks the magic
} FileKind;

uint64_t mt_checksum(Text bytes);
bool mt_envelope_matches(const FileKind *kind, Text file);

// Starts a file. Gives what `mt_envelope_seal` needs once the contents have been written.
size_t mt_envelope_start(const FileKind *kind, Buffer *out);
void mt_envelope_seal(Buffer *out, size_t start);

// Gives a reader of the contents, or one that has stopped with the reason.
Reader mt_envelope_open(const FileKind *kind, Text file);

#endif
