#include "base/buffer.h"

#include <stdio.h>

bool mt_buffer_grow(Buffer *buffer, size_t extra) {
  if (buffer->failed || extra >= INT32_MAX) {
    buffer->failed = true;
    return false;
  }
  size_t needed = LARGER(buffer->size + extra + 1, 64);
  buffer->bytes = mt_list_grow(buffer->memory, buffer->bytes, &buffer->capacity, needed, 1);
  buffer->failed = buffer->capacity < needed;
  return !buffer->failed;
}

void mt_buffer_vprintf(Buffer *buffer, const char *format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  size_t size = (size_t)vsnprintf(nullptr, 0, format, again);
  va_end(again);
  if (!buffer_reserve(buffer, size)) return;
  buffer->size += (uint32_t)vsnprintf(buffer->bytes + buffer->size, size + 1, format, arguments);
}

void mt_buffer_printf(Buffer *buffer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  mt_buffer_vprintf(buffer, format, arguments);
  va_end(arguments);
}

Text mt_buffer_text(Buffer *buffer) {
  if (buffer->failed || buffer->size == 0) return (Text){"", 0};
  buffer->bytes[buffer->size] = '\0';
  return (Text){buffer->bytes, buffer->size};
}

bool mt_buffer_hand_over(Buffer *buffer, mt_bytes *bytes) {
  if (buffer->failed || buffer->size == 0) return false;
  void *data = mt_memory_resize(buffer->memory, buffer->bytes, buffer->capacity, buffer->size);
  if (!data) return false;
  *bytes = (mt_bytes){data, buffer->size, buffer->memory->allocator};
  buffer->memory->used -= buffer->size;
  *buffer = (Buffer){.memory = buffer->memory};
  return true;
}

void mt_buffer_free(Buffer *buffer) {
  memory_give(buffer->memory, buffer->bytes, buffer->capacity);
  *buffer = (Buffer){.memory = buffer->memory};
}
