/* Histogram buckets. Each power of two is split into `split` ranges, the narrower first, or into
 * single values where it has fewer than that. Negative values mirror positive ones. */
#ifndef TALLY_COMMON_BUCKETS_H
#define TALLY_COMMON_BUCKETS_H

#include <stdint.h>

enum { TALLY_DEFAULT_SPLIT = 2, TALLY_MAX_SPLIT = 64 };

struct tally_bucket_range {
  int64_t low, high; /* inclusive */
};

/* Buckets are numbered upwards from the one for 0, then downwards from the one for -1. Where
 * `split` is 2^g, a value v >= 0 is in bucket s * split + (v >> s), with s = floor(log2(v | split))
 * - g; inline code relies on that. */
uint32_t tally_bucket_of(int64_t value, uint32_t split);
uint32_t tally_bucket_count(uint32_t split);
struct tally_bucket_range tally_bucket_range(uint32_t bucket, uint32_t split);

/* The split that histograms of splits `a` and `b` merge into; 0 if neither divides the other. Every
 * bucket of either lies within one bucket of the result. */
uint32_t tally_merged_split(uint32_t a, uint32_t b);

#endif
