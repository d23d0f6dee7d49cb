/* Sums, histograms and gauges. */
#ifndef TALLY_BARE_UPDATES_H
#define TALLY_BARE_UPDATES_H

#include "bare/cells.h"

#define TALLY_BARE_SIGN (UINT64_C(1) << 63)

/* The buckets of common/buckets.h, for a split that is a power of two. Many small processors would
 * need a library to divide 64 bits, or even to shift them by a variable. */
uint32_t tally_bare_bucket_of(int64_t value, uint32_t split);
/* The least value in the bucket. */
int64_t tally_bare_bucket_low(uint32_t bucket, uint32_t split);

/* A Cortex-M0 would need a library for this too. */
uint64_t tally_bare_multiply(uint64_t number, uint64_t factor);

#endif
