#include "profile/name_sort.h"

#include "common/name.h"
#include "support/memory.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

/* In a sort key, PART and MEASURED stand for `/` and `:`, and sort before any text. A number's
 * length is stored as its distance from MIDDLE. */
enum { PART = 1, MEASURED, MIDDLE = 128 };
enum { WORD = sizeof(uint64_t), FEW = 32, LONGEST_SHARED = 1024 };

struct entry {
  uint64_t word; /* the part of the key that it is being sorted by */
  const char *key;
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

/* `out` has room for three times the name, and 2 bytes more. Returns the key's size. */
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
  return (size_t)(out - start);
}

static int compare_entries(const void *left, const void *right, void *state) {
  const struct entry *a = left, *b = right;
  int (**compare)(const void *, const void *) = state;
  int order = a->word != b->word ? (a->word < b->word ? -1 : 1) : strcmp(a->key, b->key);
  return order ? order : (*compare)(&a->record, &b->record);
}

struct sort {
  struct entry *spare;
  int (*compare)(const void *, const void *);
};

static uint64_t word_at(const char *key) {
  uint64_t word = 0;
  memcpy(&word, key, WORD);
  return be64toh(word);
}

/* A radix sort of entries whose keys are alike before `offset`, and whose words are from there. It
 * reads a key only once for each word, where a comparison would wait for memory every time. */
static void sort_entries(struct sort *sort, struct entry *entries, size_t count, size_t offset) {
  uint64_t varying = 0;
  for (size_t i = 1; i < count; i++)
    varying |= entries[i].word ^ entries[0].word;
  if (count <= FEW || offset > LONGEST_SHARED || (!varying && !(uint8_t)entries->word)) {
    qsort_r(entries, count, sizeof *entries, compare_entries, (void *)&sort->compare);
  } else if (!varying) {
    for (size_t i = 0; i < count; i++)
      entries[i].word = word_at(entries[i].key + offset + WORD);
    sort_entries(sort, entries, count, offset + WORD);
  } else {
    int shift = (63 - __builtin_clzll(varying)) & ~7; /* of the first byte that differs */
    uint32_t ends[UINT8_MAX + 2] = {0};
    for (size_t i = 0; i < count; i++)
      ends[(uint8_t)(entries[i].word >> shift) + 1]++;
    for (size_t byte = 0; byte <= UINT8_MAX; byte++)
      ends[byte + 1] += ends[byte];
    for (size_t i = 0; i < count; i++)
      sort->spare[ends[(uint8_t)(entries[i].word >> shift)]++] = entries[i];
    memcpy(entries, sort->spare, count * sizeof *entries);
    for (size_t byte = 0, first = 0; byte <= UINT8_MAX; first = ends[byte++])
      if (ends[byte] - first > 1)
        sort_entries(sort, entries + first, ends[byte] - first, offset);
  }
}

void name_sort(struct record **records, size_t count, int (*compare)(const void *, const void *)) {
  struct entry *entries = memory_new(2 * count, sizeof *entries);
  struct pool keys = {0};
  unsigned char *key = NULL;
  size_t capacity = 0;
  for (size_t i = 0; i < count; i++) {
    key = memory_reserve(key, &capacity, 3 * (size_t)records[i]->name_length + 2, 1);
    size_t size = make_key(key, records[i]);
    const char *kept = memcpy(pool_new(&keys, size + WORD), key, size); /* a word of 0 ends it */
    entries[i] = (struct entry){word_at(kept), kept, records[i]};
  }
  sort_entries(&(struct sort){entries + count, compare}, entries, count, 0);
  for (size_t i = 0; i < count; i++)
    records[i] = entries[i].record;
  free(key);
  pool_free(&keys);
  free(entries);
}
