/* Tells a real change from noise. A few runs say little about one row's noise, so every row of a
 * comparison is observed first, and each is then judged in the light of all. */
#ifndef TALLY_GATE_NOISE_H
#define TALLY_GATE_NOISE_H

#include "gate/statistics.h"

/* One number of one record, on both sides. */
struct row {
  struct estimate sides[SIDES];
  double step; /* see common_step */
  bool is_time;
  bool differs; /* exactly, though the means may be rounded alike */
};

struct row row_of(const struct total totals[SIDES], const int64_t runs[SIDES], bool is_time);

enum { NOISE_LEVELS = 64 };

/* Starts as {0}. */
struct noise {
  double rows_at_risk; /* those that vary or differ, and so could fail by chance */
  /* The rows that vary from run to run: counts, then times. */
  struct varying_rows {
    double count;
    double log_ratio_sum; /* of the new variance over the old, where both are known */
    /* Where one side has no spread: the rows that fell, and the sum of the logarithms of that
     * side's variance over the other's, as their falls suggest it. */
    double fall_count, fall_log_sum;
    /* Level N has the rows whose spread is about 2^(-N/2) of their size. */
    struct {
      double count, greatest_step;
    } levels[NOISE_LEVELS];
  } varying[2];
};

void noise_observe(struct noise *noise, const struct row *row);

/* Could the row's change be noise? One of its deviations must be known. */
bool noise_explains(const struct noise *noise, const struct row *row);

/* Is something that has this chance in one row too unlikely to have happened in any? */
bool noise_rules_out(const struct noise *noise, double chance);

#endif
