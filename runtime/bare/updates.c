#include "bare/updates.h"

#include "common/name.h"

static uint32_t bucket_of_magnitude(uint64_t magnitude, uint32_t split) {
  uint32_t bucket = 0;
  for (; magnitude / 2 >= split; magnitude /= 2)
    bucket += split;
  return bucket + (uint32_t)magnitude;
}

uint32_t tally_bare_bucket_of(int64_t value, uint32_t split) {
  uint32_t bucket = bucket_of_magnitude(value < 0 ? -(uint64_t)value : (uint64_t)value, split);
  return value < 0 ? bucket + bucket_of_magnitude(INT64_MAX, split) : bucket;
}

int64_t tally_bare_bucket_low(uint32_t bucket, uint32_t split) {
  uint32_t last_positive = bucket_of_magnitude(INT64_MAX, split);
  bool negative = bucket > last_positive;
  /* A negative bucket starts just above where the next magnitude does. */
  if (negative)
    bucket -= last_positive - 1;
  uint32_t first = bucket;
  while (first >= 2 * split)
    first -= split;
  uint64_t magnitude = first;
  for (; first < bucket; first += split)
    magnitude *= 2;
  if (!negative)
    return (int64_t)magnitude;
  return magnitude - 1 > INT64_MAX ? INT64_MIN : (int64_t)(1 - magnitude);
}

uint64_t tally_bare_multiply(uint64_t number, uint64_t factor) {
  uint64_t product = 0;
  for (; factor; factor /= 2, number *= 2)
    product += factor % 2 ? number : 0;
  return product;
}

void __tally_bare_sum(uint64_t *cells, int64_t delta) {
  int64_t before = (int64_t)tally_bare_add(cells + TALLY_SUM_LOW, (uint64_t)delta), after;
  if (__builtin_add_overflow(before, delta, &after))
    tally_bare_add(cells + TALLY_SUM_CARRY, delta < 0 ? UINT64_MAX : 1);
}

/* The bucket comes last, so that a dump finds no sample outside the extremes. */
void __tally_bare_sample(const struct tally_bare_record *hist, int64_t value) {
  uint64_t *cells = hist->cells + TALLY_BARE_VALUES, key = (uint64_t)value ^ TALLY_BARE_SIGN;
  tally_bare_raise(cells + TALLY_HIST_MIN, ~key);
  tally_bare_raise(cells + TALLY_HIST_MAX, key);
  __tally_bare_sum(cells, value);
  __tally_bare_hit(cells + TALLY_HIST_BUCKETS + tally_bare_bucket_of(value, hist->split));
}

void __tally_bare_gauge(const struct tally_bare_record *gauge, int64_t delta) {
  uint64_t level = tally_bare_add(gauge->cells + TALLY_BARE_LEVEL, (uint64_t)delta) + delta;
  if ((int64_t)level > 0)
    tally_bare_raise(gauge->cells + TALLY_BARE_PEAK, level);
}

void __tally_bare_capacity(const struct tally_bare_record *gauge, int64_t capacity) {
  tally_bare_set(gauge->cells + TALLY_BARE_CAPACITY, capacity > 0 ? (uint64_t)capacity : 0);
}

/* A limit is at most TALLY_MAX_TEXT, so a word holds it. */
int64_t __tally_text_equal(const char *a, uint64_t a_limit, const char *b, uint64_t b_limit) {
  for (size_t i = 0;; i++) {
    int left = i < (size_t)a_limit ? a[i] : 0, right = i < (size_t)b_limit ? b[i] : 0;
    if (left != right || left == 0)
      return left == right;
  }
}

void __tally_text_copy(char *copy, const char *text, uint64_t limit) {
  size_t length = 0;
  for (; length < (size_t)limit && text[length]; length++)
    copy[length] = text[length];
  if (length < TALLY_MAX_TEXT)
    copy[length] = '\0';
}
