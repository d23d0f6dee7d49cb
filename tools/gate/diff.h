/* Compares two profiles' means per run, and judges the changes against a gate. */
#ifndef TALLY_GATE_DIFF_H
#define TALLY_GATE_DIFF_H

#include "gate/pairing.h"
#include "gate/statistics.h"

struct diff_options {
  const struct tally_pattern *match;
  int64_t min_count; /* records that are hit less often per run on both sides are left out */
  bool gate;
  double threshold; /* 0.05 for 5% */
};

enum evidence {
  EVIDENCE_CLEAR,     /* outside the run-to-run spread */
  EVIDENCE_NO_SPREAD, /* no spread is known */
  EVIDENCE_OVERFLOW,  /* a total is saturated, so the change is unknown */
  EVIDENCE_NOISY,
};

/* One number of one record. */
struct change {
  struct pair pair;
  const char *field; /* NULL for a counter's value */
  struct estimate estimates[SIDES];
  double amount; /* the mean after, less the one before */
  enum evidence evidence;
  bool is_time;
  bool gated;          /* the gate covers it */
  bool always_present; /* in every run before */
  bool past_threshold, fails;
};

struct diff {
  int64_t runs[SIDES];
  /* Counts before times; then those that fail, the other real ones, the noisy; the largest first.
   */
  struct change **changes;
  size_t change_count;
  size_t selected; /* records that --match selects */
  size_t compared; /* numbers, changed or not */
  size_t failures;
  size_t capacity;
  struct pool pool;
};

/* It points into the profiles. */
struct diff diff_profiles(const struct profile *before, const struct profile *after,
                          const struct diff_options *options);
void diff_free(struct diff *diff);

/* The record after, or else the one before. */
const struct record *change_record(const struct change *change);

#endif
