/* Means per run, and the chance that two of them differ by noise alone. docs/commands/diff.md
 * explains the method. */
#ifndef TALLY_GATE_STATISTICS_H
#define TALLY_GATE_STATISTICS_H

#include "profile/record.h"

enum side { BEFORE, AFTER, SIDES };

/* What one side's runs say about one number. */
struct estimate {
  double mean;
  double deviation; /* from run to run; negative if unknown */
  double runs;      /* a profile that has no whole run counts as one */
};

struct estimate estimate_of(const struct total *total, int64_t runs);

/* Is it certain that no run had 0? */
bool in_every_run(const struct total *total, int64_t runs);

/* The number that all the runs' values seem to be multiples of, such as a block size; at least 1.
 */
double common_step(const struct total totals[SIDES]);

/* What a test must allow for, beyond the spread that the runs show. */
struct allowance {
  double step;          /* the values are rounded to multiples of this, which hides some spread */
  double ratios[SIDES]; /* each side's variance may be up to so many times the other's */
  double most_degrees;  /* fewer degrees of freedom allow for more outliers */
};

/* The chance of a difference this large, in its direction, if the true means are equal. At least
 * one deviation must be known. */
double chance_of_difference(const struct estimate sides[SIDES], const struct allowance *allowance);

/* The upper tail of Student's distribution. */
double student_tail(double t, double degrees);

#endif
