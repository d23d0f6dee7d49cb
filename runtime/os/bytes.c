#include "os/bytes.h"

typedef uint64_t any_word __attribute__((may_alias, aligned(1)));

size_t tally_bytes_length(const char *text) {
  size_t length = 0;
  while (text[length])
    length++;
  return length;
}

void tally_bytes_copy(void *to, const void *from, size_t size) {
  char *out = to;
  const char *in = from;
  for (; size >= 8; size -= 8, in += 8, out += 8)
    *(any_word *)out = *(const any_word *)in;
  while (size--)
    *out++ = *in++;
}

bool tally_bytes_equal(const void *a, const void *b, size_t size) {
  const char *left = a, *right = b;
  for (; size >= 8; size -= 8, left += 8, right += 8)
    if (*(const any_word *)left != *(const any_word *)right)
      return false;
  while (size--)
    if (*left++ != *right++)
      return false;
  return true;
}

uint64_t tally_bytes_hash(uint64_t seed, const void *bytes, size_t size) {
  const unsigned char *in = bytes;
  uint64_t hash = tally_bytes_mix(seed, size), rest = 0;
  for (; size >= 8; size -= 8, in += 8)
    hash = tally_bytes_mix(hash, *(const any_word *)in);
  while (size--)
    rest = rest << 8 | *in++;
  return tally_bytes_mix(tally_bytes_mix(hash, rest), 0);
}

const char *tally_bytes_after(const char *text, const char *prefix) {
  while (*prefix)
    if (*text++ != *prefix++)
      return NULL;
  return text;
}

const char *tally_bytes_find(const char *text, const char *part) {
  for (; *text; text++) {
    const char *rest = *text == *part ? tally_bytes_after(text, part) : NULL;
    if (rest)
      return rest;
  }
  return NULL;
}

uint64_t tally_bytes_decimal(const char *text) {
  uint64_t number = 0;
  for (; *text >= '0' && *text <= '9'; text++)
    number = number * 10 + (uint64_t)(*text - '0');
  return number;
}
