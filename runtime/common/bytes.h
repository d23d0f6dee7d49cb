/* What the runtime uses in place of <string.h>. A program may define those functions itself, even
 * with probes in them, and sanitizers' versions of them cannot see the runtime's synchronisation.
 */
#ifndef TALLY_COMMON_BYTES_H
#define TALLY_COMMON_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Sixteen bytes at any address. Text is handled in these, as C++ names can run to megabytes. */
typedef signed char tally_chunk __attribute__((vector_size(16), may_alias, aligned(1)));

static inline bool tally_chunk_is_zero(tally_chunk chunk) {
  typedef uint64_t halves __attribute__((vector_size(16)));
  return (((halves)chunk)[0] | ((halves)chunk)[1]) == 0;
}

size_t tally_bytes_length(const char *text);
void tally_bytes_copy(void *to, const void *from, size_t size);
bool tally_bytes_equal(const void *a, const void *b, size_t size);
uint64_t tally_bytes_hash(uint64_t seed, const void *bytes, size_t size);

bool tally_bytes_same(const char *a, const char *b);
/* What follows `prefix` in `text`, or NULL if `text` does not start with it. */
const char *tally_bytes_after(const char *text, const char *prefix);
/* What follows the first `part` in `text`, or NULL. */
const char *tally_bytes_find(const char *text, const char *part);
/* As strchr: the first `byte` in `text`, whose NUL counts as a part of it, or NULL. */
const char *tally_bytes_find_char(const char *text, char byte);
/* Whether `byte` is among the first `size` bytes. */
bool tally_bytes_contain(const char *bytes, size_t size, char byte);
/* The number that the leading digits spell. */
uint64_t tally_bytes_decimal(const char *text);

static inline uint64_t tally_bytes_mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
  return hash ^ hash >> 32;
}

#endif
