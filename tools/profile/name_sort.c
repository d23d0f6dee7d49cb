#include "profile/name_sort.h"

#include "common/name.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

/* In a sort key, PART and MEASURED stand for `/` and `:`, and sort before any text. A number's
 * length is stored as its distance from MIDDLE. */
enum { PART = 1, MEASURED, MIDDLE = 128 };
struct entry {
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
  int order = strcmp(a->key, b->key);
  return order ? order : (*compare)(&a->record, &b->record);
}

void name_sort(struct record **records, size_t count, int (*compare)(const void *, const void *)) {
  struct entry *entries = memory_new(count, sizeof *entries);
  struct pool keys = {0};
  unsigned char *key = NULL;
  size_t capacity = 0;
  for (size_t i = 0; i < count; i++) {
    key = memory_reserve(key, &capacity, 3 * (size_t)records[i]->name_length + 2, 1);
    entries[i] =
        (struct entry){pool_copy_text(&keys, (char *)key, make_key(key, records[i])), records[i]};
  }
  qsort_r(entries, count, sizeof *entries, compare_entries, (void *)&compare);
  for (size_t i = 0; i < count; i++)
    records[i] = entries[i].record;
  free(key);
  pool_free(&keys);
  free(entries);
}
