#include "profile/name_sort.h"

#include "common/name.h"
#include "support/memory.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

/* The bytes of a key, below those of text. A key ends in a word of END. */
enum { END, PART, MEASURED, MIDDLE = 128 };
enum { WORD = sizeof(uint64_t), FEW = 48 };

struct entry {
  uint64_t word; /* the part of the key that is being sorted by */
  const unsigned char *key;
  struct record *record;
};

static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static bool is_alphanumeric(char c) { return is_digit(c) || ((c | 32) >= 'a' && (c | 32) <= 'z'); }

/* A number is `0`, its signed length and its digits, which run backwards below zero. */
static unsigned char *add_component(unsigned char *out, const char *start, const char *end) {
  for (const char *next = start; next < end;) {
    bool negative =
        *next == '-' && is_digit(next[1]) && (next == start || !is_alphanumeric(next[-1]));
    if (!negative && !is_digit(*next)) {
      *out++ = (unsigned char)*next++;
      continue;
    }
    next += negative;
    while (*next == '0')
      next++;
    *out++ = '0';
    unsigned char *length = out++;
    for (; is_digit(*next); next++)
      *out++ = (unsigned char)(negative ? '0' + '9' - *next : *next);
    ptrdiff_t digits = out - length < MIDDLE - 1 ? out - length : MIDDLE - 1;
    *length = (unsigned char)(negative ? MIDDLE - digits : MIDDLE + digits);
  }
  return out;
}

/* `out` has room for three times the name, and two words. Returns the key's size. */
static size_t make_key(unsigned char *out, const struct record *record) {
  unsigned char *start = out;
  struct tally_name_walk walk = tally_name_walk(record->name, record->name_length);
  *out++ = record->kind == KIND_TIMER ? MEASURED : PART;
  for (size_t from = 0;;) {
    size_t end = tally_name_next_separator(&walk);
    out = add_component(out, record->name + from, record->name + end);
    if (end == record->name_length)
      break;
    *out++ = record->name[end] == '/' ? PART : MEASURED;
    from = end + 1;
  }
  memset(out, END, WORD);
  return (size_t)(out - start) + WORD;
}

static void sort_by_word(struct entry *entries, struct entry *scratch, size_t count) {
  uint64_t varying = 0;
  for (size_t i = 1; i < count; i++)
    varying |= entries[i].word ^ entries[0].word;
  if (!varying)
    return;
  if (count <= FEW) {
    for (size_t i = 1; i < count; i++) {
      struct entry moved = entries[i];
      size_t j = i;
      for (; j > 0 && entries[j - 1].word > moved.word; j--)
        entries[j] = entries[j - 1];
      entries[j] = moved;
    }
    return;
  }
  int shift = (63 - __builtin_clzll(varying)) & ~7; /* of the first byte that differs */
  size_t ends[UINT8_MAX + 2] = {0};
  for (size_t i = 0; i < count; i++)
    ends[(uint8_t)(entries[i].word >> shift) + 1]++;
  for (size_t byte = 0; byte <= UINT8_MAX; byte++)
    ends[byte + 1] += ends[byte];
  for (size_t i = 0; i < count; i++)
    scratch[ends[(uint8_t)(entries[i].word >> shift)]++] = entries[i];
  memcpy(entries, scratch, count * sizeof *entries);
  for (size_t byte = 0, first = 0; byte <= UINT8_MAX; first = ends[byte++])
    sort_by_word(entries + first, scratch, ends[byte] - first);
}

struct sort {
  struct record **records;
  struct entry *entries, *scratch;
  int (*compare)(const void *, const void *);
};

/* Sorts the entries whose keys agree before `offset` into the same places among the records. */
static void sort_from(const struct sort *sort, size_t first, size_t end, size_t offset) {
  enum { LONGEST_KEY = 1024, PREFETCH_DISTANCE = 16 }; /* the first bounds the recursion */
  struct entry *entries = sort->entries;
  for (size_t i = first; i < end; i++) {
    if (i + PREFETCH_DISTANCE < end)
      __builtin_prefetch(entries[i + PREFETCH_DISTANCE].key + offset);
    memcpy(&entries[i].word, entries[i].key + offset, WORD);
    entries[i].word = be64toh(entries[i].word);
  }
  sort_by_word(entries + first, sort->scratch, end - first);
  for (size_t next = first; first < end; first = next) {
    while (next < end && entries[next].word == entries[first].word)
      next++;
    if (next - first > 1 && (uint8_t)entries[first].word != END && offset < LONGEST_KEY) {
      sort_from(sort, first, next, offset + WORD);
      continue;
    }
    for (size_t i = first; i < next; i++)
      sort->records[i] = entries[i].record;
    if (next - first > 1)
      qsort(sort->records + first, next - first, sizeof(struct record *), sort->compare);
  }
}

void name_sort(struct record **records, size_t count, int (*compare)(const void *, const void *)) {
  struct sort sort = {.records = records,
                      .entries = memory_new(count, sizeof(struct entry)),
                      .scratch = memory_new(count, sizeof(struct entry)),
                      .compare = compare};
  struct pool keys = {0};
  unsigned char *key = NULL;
  size_t capacity = 0;
  for (size_t i = 0; i < count; i++) {
    key = memory_reserve(key, &capacity, 3 * (size_t)records[i]->name_length + 2 * (size_t)WORD, 1);
    size_t size = make_key(key, records[i]);
    sort.entries[i] =
        (struct entry){.key = memcpy(pool_new(&keys, size), key, size), .record = records[i]};
  }
  sort_from(&sort, 0, count, 0);
  free(key);
  pool_free(&keys);
  free(sort.entries);
  free(sort.scratch);
}
