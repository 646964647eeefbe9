#include "base/utf8.h"

static size_t encoded_size(uint32_t code) {
  return code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
}

static bool starts_with_character(const char *bytes, size_t left) {
  size_t size = utf8_size(bytes[0]);
  if (size > left || utf8_is_continuation(bytes[0]) || (uint8_t)bytes[0] > 0xf4) return false;
  for (size_t i = 1; i < size; i++) {
    if (!utf8_is_continuation(bytes[i])) return false;
  }
  uint32_t code = mt_utf8_decode(bytes);
  return is_code_point(code) && encoded_size(code) == size;
}

static bool starts_with_ascii_word(const char *bytes) {
  uint64_t word;
  memcpy(&word, bytes, sizeof word);
  return (word & 0x8080808080808080U) == 0;
}

size_t mt_utf8_valid_size(Text text) {
  size_t at = 0;
  while (at < text.size) {
    if (text.size - at >= 8 && starts_with_ascii_word(text.bytes + at)) {
      at += 8;
    } else if (starts_with_character(text.bytes + at, text.size - at)) {
      at += utf8_size(text.bytes[at]);
    } else {
      break;
    }
  }
  return at;
}

size_t mt_utf8_length(Text text) {
  size_t length = 0;
  while (length + 8 <= text.size && starts_with_ascii_word(text.bytes + length)) length += 8;
  for (size_t i = length; i < text.size; i++) length += !utf8_is_continuation(text.bytes[i]);
  return length;
}

uint32_t mt_utf8_decode(const char *bytes) {
  size_t size = utf8_size(bytes[0]);
  if (size == 1) return (uint8_t)bytes[0];
  uint32_t code = (uint8_t)bytes[0] & (0x7fU >> size);
  for (size_t i = 1; i < size; i++) code = code << 6 | ((uint8_t)bytes[i] & 0x3f);
  return code;
}

size_t mt_utf8_encode(uint32_t code, char bytes[UTF8_MAX_SIZE]) {
  static const uint8_t prefixes[] = {0, 0, 0xc0, 0xe0, 0xf0};
  size_t size = encoded_size(code);
  for (size_t i = size - 1; i > 0; i--, code >>= 6) bytes[i] = (char)(0x80 | (code & 0x3f));
  bytes[0] = (char)(prefixes[size] | code);
  return size;
}

bool mt_is_space(uint32_t code) {
  return (code >= '\t' && code <= '\r') || code == ' ' || code == 0x85 || code == 0xa0 ||
         code == 0x1680 || (code >= 0x2000 && code <= 0x200a) || code == 0x2028 || code == 0x2029 ||
         code == 0x202f || code == 0x205f || code == 0x3000 || code == 0xfeff;
}

Text mt_utf8_trim(Text text) {
  while (text.size > 0 && mt_is_space(mt_utf8_decode(text.bytes))) {
    size_t size = utf8_size(text.bytes[0]);
    text = (Text){text.bytes + size, text.size - size};
  }
  while (text.size > 0) {
    size_t last = text.size - 1;
    while (utf8_is_continuation(text.bytes[last])) last--;
    if (!mt_is_space(mt_utf8_decode(text.bytes + last))) break;
    text.size = last;
  }
  return text;
}
