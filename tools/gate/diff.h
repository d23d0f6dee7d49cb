/* Compares two profiles' means per run, and judges the changes against a gate. */
#ifndef TALLY_GATE_DIFF_H
#define TALLY_GATE_DIFF_H

#include "gate/noise.h"
#include "gate/pairing.h"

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
  struct row row;
  double amount; /* the mean after, less the one before */
  enum evidence evidence;
  bool gated; /* the gate covers it */
  bool past_threshold, fails;
};

struct diff {
  int64_t runs[SIDES];
  /* Counts come before times. In each, those that fail are first and the noisy ones last, and
   * otherwise the largest leads. */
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
