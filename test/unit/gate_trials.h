/* Seeded trials of `tally diff --fail-above` on simulated runs, for gate_test.c and for the
 * benchmark's tables. */
#ifndef TALLY_TEST_GATE_TRIALS_H
#define TALLY_TEST_GATE_TRIALS_H

#include <stdbool.h>

/* How the rows vary from run to run. gate_trials.c defines each. */
enum noise_model {
  NORMAL,
  UNIFORM,
  NOISIER_OLD,
  NOISIER_NEW,
  SMALL_COUNTS,
  RARE_KEYS,
  BLOCKS,
  SKEWED_TIMES,
  NOISE_MODELS
};

extern const char *const noise_model_names[NOISE_MODELS];

struct trial {
  enum noise_model model;
  int old_runs, new_runs, rows;
  /* If `growth` is 0, both sides have the same means. Otherwise the first row grows by that share,
   * and with `steady` it is a count of exactly 100 in each old run. */
  double growth;
  bool steady;
};

/* In how many of so many trials the gate fails at a threshold of 0. With `growth`, only a failure
 * of the row that grew is counted. */
int gate_failures(const struct trial *trial, int times);

#endif
