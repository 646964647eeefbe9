// Bytes that grow at the end. Once memory is refused the buffer takes no more and stays `failed`,
// so a writer checks once, when it has finished.
#ifndef MT_BASE_BUFFER_H
#define MT_BASE_BUFFER_H

#include "base/memory.h"

#include <stdarg.h>

// Empty when all but `memory` is zero.
typedef struct {
  Memory *memory;
  char *bytes;
  uint32_t size, capacity;
  bool failed;
} Buffer;

bool mt_buffer_grow(Buffer *buffer, size_t extra);

// Makes room for `extra` more bytes, and one after them.
static inline bool buffer_reserve(Buffer *buffer, size_t extra) {
  return LIKELY(extra < buffer->capacity - buffer->size && !buffer->failed) ||
         mt_buffer_grow(buffer, extra);
}

static inline void buffer_add(Buffer *buffer, const void *bytes, size_t size) {
  if (size == 0 || !buffer_reserve(buffer, size)) return;
  memcpy(buffer->bytes + buffer->size, bytes, size);
  buffer->size += (uint32_t)size;
}

static inline void buffer_add_byte(Buffer *buffer, uint8_t byte) { buffer_add(buffer, &byte, 1); }

static inline void buffer_add_text(Buffer *buffer, Text text) {
  buffer_add(buffer, text.bytes, text.size);
}

static inline void buffer_clear(Buffer *buffer) {
  buffer->size = 0;
  buffer->failed = false;
}

// Not for doubles, whose printf form depends on the locale: see number_text.h.
void mt_buffer_printf(Buffer *buffer, const char *format, ...) MT_PRINTF(2, 3);
void mt_buffer_vprintf(Buffer *buffer, const char *format, va_list arguments) MT_PRINTF(2, 0);

// The contents, followed by a NUL; empty if the buffer has failed.
Text mt_buffer_text(Buffer *buffer);

// Hands the contents to the host and leaves the buffer empty. False if it has failed.
bool mt_buffer_hand_over(Buffer *buffer, mt_bytes *bytes);

void mt_buffer_free(Buffer *buffer);

#endif
