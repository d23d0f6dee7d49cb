/* Means per run, and whether two of them differ by more than chance. docs/commands/diff.md explains
 * the method. */
#ifndef TALLY_GATE_STATISTICS_H
#define TALLY_GATE_STATISTICS_H

#include "profile/record.h"

struct estimate {
  double mean;
  double deviation; /* from run to run; negative if unknown */
};

/* A profile of no whole run counts as one. */
struct estimate estimate_of(const struct total *total, int64_t runs);

/* Is it certain that no run had 0? */
bool in_every_run(const struct total *total, int64_t runs);

struct sample {
  struct estimate estimate;
  int64_t runs;
};

/* The chance of a difference this large, in its direction, if the true means are equal. At least
 * one deviation must be known. No variance is taken to be less than `least_variance`. */
double chance_of_difference(struct sample before, struct sample after, double least_variance);

/* The upper tail of Student's distribution, for t >= 0. */
double student_tail(double t, double degrees);

#endif
