#include "common/bytes.h"

#include "os/compat/multiply.h"

#include <endian.h>

typedef uint64_t any_word __attribute__((may_alias, aligned(1)));

enum { CHUNK = sizeof(tally_chunk) };

/* A word's lowest zero byte is the lowest whose top bit is set in this. */
static uint64_t mark_zeros(uint64_t word) {
  return (word - UINT64_C(0x0101010101010101)) & ~word & UINT64_C(0x8080808080808080);
}

/* Reads whole aligned words and chunks, which may go beyond the text but never into another page.
 */
__attribute__((no_sanitize("address", "thread"))) size_t tally_bytes_length(const char *text) {
  size_t before = (uintptr_t)text % 8;
  const char *at = text - before;
  uint64_t zeros = mark_zeros(le64toh(*(const any_word *)at) | ((UINT64_C(1) << 8 * before) - 1));
  while (!zeros) {
    at += 8;
    while ((uintptr_t)at % CHUNK == 0 && tally_chunk_is_zero(*(const tally_chunk *)at == 0))
      at += CHUNK;
    zeros = mark_zeros(le64toh(*(const any_word *)at));
  }
  return (size_t)(at + __builtin_ctzll(zeros) / 8 - text);
}

/* In these two, the last word overlaps the one before. */

void tally_bytes_copy(void *to, const void *from, size_t size) {
  char *out = to;
  const char *in = from;
  if (size < 8) {
    while (size--)
      *out++ = *in++;
    return;
  }
  for (; size > CHUNK; size -= CHUNK, in += CHUNK, out += CHUNK)
    *(tally_chunk *)out = *(const tally_chunk *)in;
  if (size > 8)
    *(any_word *)out = *(const any_word *)in;
  *(any_word *)(out + size - 8) = *(const any_word *)(in + size - 8);
}

bool tally_bytes_equal(const void *a, const void *b, size_t size) {
  const char *left = a, *right = b;
  if (size < 8) {
    while (size--)
      if (*left++ != *right++)
        return false;
    return true;
  }
  for (; size > 8; size -= 8, left += 8, right += 8)
    if (*(const any_word *)left != *(const any_word *)right)
      return false;
  return *(const any_word *)(left + size - 8) == *(const any_word *)(right + size - 8);
}

static uint64_t mix_pair(uint64_t hash, uint64_t first, uint64_t second) {
  first ^= hash;
  second ^= UINT64_C(0xe7037ed1a0b428db);
  struct tally_product product = tally_multiply(first, second);
  return product.low ^ product.high;
}

uint64_t tally_bytes_hash(uint64_t seed, const void *bytes, size_t size) {
  const unsigned char *in = bytes, *end = in + size;
  uint64_t hash = tally_bytes_mix(seed, size), first = 0, last = 0;
  for (; end - in > CHUNK; in += CHUNK)
    hash = mix_pair(hash, *(const any_word *)in, *(const any_word *)(in + 8));
  if (size >= 8) {
    first = *(const any_word *)(size >= CHUNK ? end - CHUNK : in);
    last = *(const any_word *)(end - 8);
  }
  for (; size < 8 && in < end; in++)
    first = first << 8 | *in;
  return tally_bytes_mix(mix_pair(hash, first, last), 0);
}

const char *tally_bytes_after(const char *text, const char *prefix) {
  while (*prefix)
    if (*text++ != *prefix++)
      return NULL;
  return text;
}

bool tally_bytes_same(const char *a, const char *b) {
  const char *rest = a == b ? "" : tally_bytes_after(a, b);
  return rest && !*rest;
}

const char *tally_bytes_find(const char *text, const char *part) {
  for (; *text; text++) {
    const char *rest = *text == *part ? tally_bytes_after(text, part) : NULL;
    if (rest)
      return rest;
  }
  return NULL;
}

const char *tally_bytes_find_char(const char *text, char byte) {
  while (*text && *text != byte)
    text++;
  return *text == byte ? text : NULL;
}

bool tally_bytes_contain(const char *bytes, size_t size, char byte) {
  while (size > 0 && bytes[size - 1] != byte)
    size--;
  return size > 0;
}

uint64_t tally_bytes_decimal(const char *text) {
  uint64_t number = 0;
  for (; *text >= '0' && *text <= '9'; text++)
    number = number * 10 + (uint64_t)(*text - '0');
  return number;
}
