/* Atomic updates of the groups of cells that tally_abi.h describes. */
#ifndef TALLY_RECORDS_CELLS_H
#define TALLY_RECORDS_CELLS_H

#include "common/atomics.h"
#include "common/buckets.h"
#include "image/layout.h"

static inline void tally_cells_add(uint64_t *sum, int64_t value) {
  int64_t before = (int64_t)__atomic_fetch_add(&sum[TALLY_SUM_LOW], value, __ATOMIC_RELAXED), after;
  if (__builtin_add_overflow(before, value, &after))
    TALLY_ADD(sum[TALLY_SUM_CARRY], value < 0 ? UINT64_MAX : 1);
}

static inline void tally_cells_raise(uint64_t *cell, uint64_t key) {
  for (uint64_t seen = TALLY_LOAD(*cell); seen < key && !TALLY_REPLACE(*cell, seen, key);)
    ;
}

/* `extremes` is a MIN, with its MAX after it. */
static inline void tally_cells_widen(uint64_t *extremes, uint64_t key) {
  tally_cells_raise(&extremes[0], ~key);
  tally_cells_raise(&extremes[1], key);
}

static inline void tally_cells_sample(uint64_t *hist, uint32_t split, int64_t value) {
  tally_cells_widen(&hist[TALLY_HIST_MIN], (uint64_t)value ^ TALLY_SIGN_BIT);
  tally_cells_add(hist, value);
  TALLY_ADD(hist[TALLY_HIST_BUCKETS + tally_bucket_of(value, split)], 1);
}

#endif
