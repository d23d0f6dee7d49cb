/* Compares two profiles' means per run, and judges the changes against a gate. */
#ifndef TALLY_GATE_DIFF_H
#define TALLY_GATE_DIFF_H

#include "gate/change.h"

struct diff_options {
  const struct tally_pattern *match;
  int64_t min_count; /* records that are hit less often per run on both sides are left out */
  bool gate;         /* there is a threshold for the records that `limits` does not select */
  double threshold;  /* 0.05 for 5% */
  struct limits limits;
  bool allow_missing, follow_renames, totals, event_sums;
  const struct tally_pattern *removed; /* source files; may be NULL */
};

/* A plain gate fails when any record vanishes. Any other looks for lost instrumentation itself. */
static inline bool diff_guards_instrumentation(const struct diff_options *options) {
  return options->limits.count || (options->gate && (options->allow_missing || options->totals));
}

struct diff {
  const struct profile *profiles[SIDES];
  int64_t runs[SIDES];
  /* Totals come before records, and counts before times. In each, those that fail are first and
   * the noisy ones last, and otherwise the largest leads. */
  struct change **changes;
  size_t change_count;
  struct pairing pairing;
  struct pair *pairs; /* those that --match selects, changed or not; a timer after its parent */
  size_t pair_count;
  struct rename **renames; /* in the names of the pairs that were hit; the uncertain first */
  size_t rename_count;
  size_t compared; /* numbers, changed or not */
  size_t failures; /* changes that fail */
  bool gated;
  /* Sentences: why the gate fails whatever the numbers are, and what else a reader should know. */
  struct remarks losses, notes;

  /* The rest is private. */
  size_t capacity, rename_capacity;
  struct pool pool;
};

/* It points into the profiles and the options. */
struct diff diff_profiles(const struct profile *before, const struct profile *after,
                          const struct diff_options *options);
void diff_free(struct diff *diff);

static inline bool diff_failed(const struct diff *diff) {
  return diff->failures || diff->losses.count;
}

#endif
