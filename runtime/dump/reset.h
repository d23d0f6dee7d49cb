/* Counting from zero again. Other threads update cells without a lock, so a reset never zeroes a
 * total: it keeps a baseline, which readers subtract. */
#ifndef TALLY_DUMP_RESET_H
#define TALLY_DUMP_RESET_H

#include "dump/snapshot.h"

/* A live file's reader needs one baseline to stay whole while a reset writes the next. */
struct tally_resets {
  struct tally_kept_baseline baselines[2];
};

/* Makes `snapshot` the baseline, less the totals that are not subtracted. Needs TALLY_LOCK_OUTPUT,
 * and returns 0 or an errno. */
int tally_reset_counts(struct tally_resets *resets, struct tally_snapshot *snapshot);

#endif
