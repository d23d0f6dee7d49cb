#include "common/buckets.h"

static uint32_t floor_log2(uint64_t value) { return 63 - (uint32_t)__builtin_clzll(value); }

/* Magnitudes below this power of two have a bucket each. */
static uint32_t first_split_power(uint32_t split) { return floor_log2(split) + 1; }

static uint32_t bucket_of_magnitude(uint64_t magnitude, uint32_t split) {
  uint32_t first = first_split_power(split);
  if (magnitude >> first == 0)
    return (uint32_t)magnitude;
  uint32_t power = floor_log2(magnitude);
  uint64_t base = UINT64_C(1) << power, offset = magnitude - base;
  uint64_t width = base / split, narrow = split - base % split;
  uint64_t part = offset < narrow * width ? offset / width : (offset + narrow) / (width + 1);
  return (1U << first) + (power - first) * split + (uint32_t)part;
}

static uint64_t least_magnitude(uint32_t bucket, uint32_t split) {
  uint32_t first = first_split_power(split);
  if (bucket >> first == 0)
    return bucket;
  uint32_t rest = bucket - (1U << first);
  uint64_t base = UINT64_C(1) << (first + rest / split), part = rest % split;
  uint64_t narrow = split - base % split;
  return base + part * (base / split) + (part > narrow ? part - narrow : 0);
}

static uint32_t non_negative_buckets(uint32_t split) {
  uint32_t first = first_split_power(split);
  return (1U << first) + (63 - first) * split;
}

uint32_t tally_bucket_of(int64_t value, uint32_t split) {
  if (value >= 0)
    return bucket_of_magnitude((uint64_t)value, split);
  return non_negative_buckets(split) + bucket_of_magnitude(-(uint64_t)value, split) - 1;
}

/* No negative bucket mirrors 0, and INT64_MIN has one to itself. */
uint32_t tally_bucket_count(uint32_t split) { return 2 * non_negative_buckets(split); }

struct tally_bucket_range tally_bucket_range(uint32_t bucket, uint32_t split) {
  uint32_t half = non_negative_buckets(split);
  if (bucket == 2 * half - 1)
    return (struct tally_bucket_range){INT64_MIN, INT64_MIN};
  uint32_t mirrored = bucket < half ? bucket : bucket - half + 1;
  int64_t low = (int64_t)least_magnitude(mirrored, split);
  int64_t high = (int64_t)(least_magnitude(mirrored + 1, split) - 1);
  return bucket < half ? (struct tally_bucket_range){low, high}
                       : (struct tally_bucket_range){-high, -low};
}

/* Where a power of two does not divide evenly, the remainders put the bounds of a finer split
 * beside those of a coarser one. Only the powers of two themselves are bounds of both. */
uint32_t tally_merged_split(uint32_t a, uint32_t b) {
  uint32_t coarse = a < b ? a : b, fine = a < b ? b : a;
  if (fine % coarse != 0)
    return 0;
  return fine == coarse || (fine & (fine - 1)) == 0 ? coarse : 1;
}
