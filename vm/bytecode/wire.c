#include "bytecode/wire.h"

uint64_t mt_read_long_count(Reader *in) {
  uint64_t count = 0;
  for (int shift = 0; shift < 64 && in->next < in->end; shift += 7) {
    uint8_t byte = *in->next++;
    count |= (uint64_t)(byte & 0x7f) << shift;
    if (byte < 0x80) return count;
  }
  reader_stop(in, verdict_malformed("it ends in the middle of a number"));
  return 0;
}

// One to one in both arguments, so a change to a single word always shows in the checksum.
static uint64_t checksum_step(uint64_t sum, uint64_t word) {
  sum = (sum ^ word) * 0x9e3779b97f4a7c15U;
  return sum ^ sum >> 29;
}

uint64_t mt_checksum(Text bytes) {
  // Four sums, each of every fourth word, keep the multiplier busy.
  uint64_t a = 1;
  uint64_t b = 2;
  uint64_t c = 3;
  uint64_t d = 4;
  size_t at = 0;
  for (; bytes.size - at >= 32; at += 32) {
    a = checksum_step(a, word_at(bytes.bytes + at));
    b = checksum_step(b, word_at(bytes.bytes + at + 8));
    c = checksum_step(c, word_at(bytes.bytes + at + 16));
    d = checksum_step(d, word_at(bytes.bytes + at + 24));
  }
  uint64_t sum = checksum_step(checksum_step(checksum_step(checksum_step(bytes.size, a), b), c), d);
  for (; at < bytes.size; at++) sum = checksum_step(sum, (uint8_t)bytes.bytes[at]);
  return sum;
}

bool mt_envelope_matches(const FileKind *kind, Text file) {
  return file.size >= MAGIC_SIZE && memcmp(file.bytes, kind->magic, MAGIC_SIZE) == 0;
}

size_t mt_envelope_start(const FileKind *kind, Buffer *out) {
  size_t start = out->size;
  char envelope[ENVELOPE_SIZE] = {};
  set_word_at(envelope + MAGIC_SIZE, kind->version);
  memcpy(envelope, kind->magic, MAGIC_SIZE);
  buffer_add(out, envelope, sizeof envelope);
  return start;
}

void mt_envelope_seal(Buffer *out, size_t start) {
  if (out->failed) return;
  char *envelope = out->bytes + start;
  Text contents = {envelope + ENVELOPE_SIZE, out->size - start - ENVELOPE_SIZE};
  set_word_at(envelope + ENVELOPE_SIZE_AT, contents.size);
  set_word_at(envelope + ENVELOPE_CHECKSUM_AT, mt_checksum(contents));
}

static const char *envelope_problem(const FileKind *kind, Text file) {
  if (!mt_envelope_matches(kind, file)) return kind->other_kind;
  if (file.size < ENVELOPE_SIZE) return "it has been cut short";
  uint64_t version = word_at(file.bytes) >> 32;
  if (version > kind->version) return "it was written by a newer version of MT";
  if (version == 0) return "it is damaged: its version is 0";

  Text contents = {file.bytes + ENVELOPE_SIZE, file.size - ENVELOPE_SIZE};
  uint64_t size = word_at(file.bytes + ENVELOPE_SIZE_AT);
  if (contents.size < size) return "it has been cut short";
  if (contents.size > size) return "it is damaged: it is longer than it says";
  if (mt_checksum(contents) != word_at(file.bytes + ENVELOPE_CHECKSUM_AT)) {
    return "it is damaged: its checksum is wrong";
  }
  return nullptr;
}

Reader mt_envelope_open(const FileKind *kind, Text file) {
  const char *problem = envelope_problem(kind, file);
  if (problem) return (Reader){.verdict = verdict_malformed(problem)};
  return reader_of((Text){file.bytes + ENVELOPE_SIZE, file.size - ENVELOPE_SIZE});
}
